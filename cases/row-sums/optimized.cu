// As many lanes share a row as suits its length. Each asks for several 16-byte pieces before it
// adds any, so that enough bytes are in flight to keep DRAM busy.
#include "casebook/gpu/dependent_launch.cuh"
#include "casebook/gpu/warp_sum.cuh"
#include "row_cut.hpp"
#include "tuned.hpp"

namespace casebook::row_sums {
namespace {

constexpr int block_threads = 256;
constexpr int block_warps = block_threads / warp_size;
constexpr int quads_in_flight = 4;
constexpr unsigned most_edge_floats = 2 * (quad_floats - 1);

// [lane]
template <int Lanes>
__device__ float lane_sum(const float* row, size_t columns, unsigned lane) {
  const RowCut cut = cut_row(row, columns);
  const auto* quads = reinterpret_cast<const float4*>(row + cut.head);
  // Loaded first and added last, so that the quads' loads do not wait for these.
  float edges[ceil_div(most_edge_floats, Lanes)];
  for (unsigned step = 0; step < ceil_div(most_edge_floats, Lanes); ++step) {
    const unsigned edge = lane + step * Lanes;
    const size_t column = edge < cut.head ? edge : edge + cut.quads * quad_floats;
    edges[step] = edge < cut.head + cut.tail ? __ldg(row + column) : 0;
  }
  float sum = 0;
  for (size_t first = lane; first < cut.quads; first += Lanes * quads_in_flight) {
    float4 loaded[quads_in_flight];
    for (int step = 0; step < quads_in_flight; ++step) {
      const size_t quad = first + step * Lanes;
      loaded[step] = quad < cut.quads ? __ldg(quads + quad) : float4{};
    }
    for (const float4& quad : loaded) {
      sum += (quad.x + quad.y) + (quad.z + quad.w);
    }
  }
  for (const float edge : edges) {
    sum += edge;
  }
  return sum;
}
// [/lane]

// [kernel]
template <int Lanes>
__global__ void sum_short_rows(Matrix matrix, float* sums) {
  const size_t row = global_thread() / Lanes;
  const size_t lane = global_thread() % Lanes;
  const bool inside = row < matrix.rows();
  const float* start = matrix.data() + row * matrix.pitch();
  // Lanes past the last row stay, for the shuffles.
  const float sum = warp_sum<Lanes>(inside ? lane_sum<Lanes>(start, matrix.columns(), lane) : 0);
  if (inside && lane == 0) {
    sums[row] = sum;
  }
}
// [/kernel]

__device__ void store_block_sum(float own, float* target) {
  __shared__ float of_warp[block_warps];
  own = warp_sum(own);
  if (lane_in_warp() == 0) {
    of_warp[threadIdx.x / warp_size] = own;
  }
  __syncthreads();
  const float sum = warp_sum<block_warps>(of_warp[threadIdx.x % block_warps]);
  if (threadIdx.x == 0) {
    *target = sum;
  }
}

__global__ void sum_long_rows(Matrix matrix, float* sums) {
  const float* start = matrix.data() + blockIdx.x * matrix.pitch();
  store_block_sum(lane_sum<block_threads>(start, matrix.columns(), threadIdx.x), sums + blockIdx.x);
}

__global__ void sum_pieces(Matrix matrix, RowPieces pieces, float* partials) {
  let_next_kernel_start();
  const float* start = matrix.data() + blockIdx.y * matrix.pitch() + blockIdx.x * pieces.length;
  const size_t length = pieces.length_of(blockIdx.x, matrix.columns());
  store_block_sum(lane_sum<block_threads>(start, length, threadIdx.x),
                  partials + blockIdx.y * pieces.count + blockIdx.x);
}

__global__ void add_partials(const float* partials, unsigned count, float* sums) {
  wait_for_previous_kernel();
  float own = 0;
  for (unsigned first = 0; first < most_row_pieces; first += block_threads) {
    const unsigned piece = first + threadIdx.x;
    own += piece < count ? __ldcg(partials + blockIdx.x * count + piece) : 0;
  }
  store_block_sum(own, sums + blockIdx.x);
}

}  // namespace

// [launch]
void launch_optimized(Matrix matrix, float* sums, float* partials, cudaStream_t stream) {
  const size_t rows = matrix.rows();
  const size_t columns = matrix.columns();
  const auto launch = [&](void (*kernel)(Matrix, float*), int lanes) {
    kernel<<<blocks_for(rows, block_threads / lanes), block_threads, 0, stream>>>(matrix, sums);
  };
  if (columns <= 20) {
    launch(sum_short_rows<1>, 1);
  } else if (columns <= 64) {
    launch(sum_short_rows<4>, 4);
  } else if (columns <= 256) {
    launch(sum_short_rows<8>, 8);
  } else if (columns <= (rows < 1024 ? 512 : 2048)) {
    launch(sum_short_rows<warp_size>, warp_size);
  } else if (const RowPieces pieces = row_pieces(rows, columns); pieces.count == 1) {
    launch(sum_long_rows, block_threads);
  } else {
    sum_pieces<<<dim3(pieces.count, rows), block_threads, 0, stream>>>(matrix, pieces, partials);
    launch_dependent(add_partials, rows, block_threads, stream, partials, pieces.count, sums);
  }
  check_launch("the row sums");
}
// [/launch]

}  // namespace casebook::row_sums
