// As many lanes share a row as suits its length. A long row gets a block, or several if rows are
// few.
#include "../lane_sum.cuh"
#include "casebook/gpu/dependent_launch.cuh"
#include "casebook/gpu/narrow_rows.cuh"
#include "casebook/gpu/warp_sum.cuh"
#include "tuned.hpp"

namespace casebook::row_sums {
namespace {

constexpr int block_threads = 256;

// So few floats are not worth cutting into quads.
template <unsigned MostColumns, unsigned Rows>
__global__ void sum_narrow_rows(Matrix matrix, float* sums) {
  const size_t first = size_t{blockIdx.x} * block_threads * Rows + threadIdx.x;
  float values[Rows][MostColumns];
  load_narrow_rows<block_threads>(matrix, first, values);
  for (unsigned step = 0; step < Rows; ++step) {
    float sum = 0;
    for (const float value : values[step]) {
      sum += value;
    }
    if (const size_t row = first + step * block_threads; row < matrix.rows()) {
      sums[row] = sum;
    }
  }
}

template <unsigned MostColumns, unsigned Rows>
void launch_narrow_rows(Matrix matrix, float* sums, cudaStream_t stream) {
  const unsigned blocks = blocks_for(matrix.rows(), block_threads * Rows);
  sum_narrow_rows<MostColumns, Rows><<<blocks, block_threads, 0, stream>>>(matrix, sums);
}

__device__ void store_block_sum(float own, float* target) {
  const float sum = block_sum<block_threads>(own);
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

// A warp's batch of quads is 512 floats. Rows that fill only part of a first or second waste a
// wait.
bool suits_one_batch(size_t rows, size_t columns) {
  const bool is_small = rows * columns <= size_t{1} << 22;
  return columns <= most_batch_columns && (is_small || (columns > 256 && columns <= 896));
}

}  // namespace

void launch_optimized(Matrix matrix, float* sums, float* partials, cudaStream_t stream) {
  const size_t rows = matrix.rows();
  const size_t columns = matrix.columns();
  if (columns <= 4) {
    launch_narrow_rows<4, 4>(matrix, sums, stream);
  } else if (columns <= 9) {
    launch_narrow_rows<9, 1>(matrix, sums, stream);
  } else if (suits_one_batch(rows, columns)) {
    launch_one_batch(matrix, sums, stream);
  } else if (columns <= 20) {
    launch_short_rows<1>(matrix, sums, stream);
  } else if (columns <= 64) {
    launch_short_rows<4>(matrix, sums, stream);
  } else if (columns <= 256) {
    launch_short_rows<8>(matrix, sums, stream);
  } else if (columns <= 2048) {
    launch_short_rows<warp_size>(matrix, sums, stream);
  } else if (const RowPieces pieces = row_pieces(rows, columns); pieces.count == 1) {
    sum_long_rows<<<blocks_for(rows, 1), block_threads, 0, stream>>>(matrix, sums);
  } else {
    sum_pieces<<<dim3(pieces.count, rows), block_threads, 0, stream>>>(matrix, pieces, partials);
    launch_dependent(add_partials, rows, block_threads, stream, partials, pieces.count, sums);
  }
  check_launch("the row sums");
}

}  // namespace casebook::row_sums
