// The wide tile, moved in quads of 16 bytes. A quarter as many loads and stores are left, and each
// thread has 32 bytes in flight.
#include <algorithm>
#include <climits>

#include "tuned.hpp"

namespace casebook::tile_transpose {
namespace {

constexpr unsigned wide_side = 32;
constexpr unsigned large_side = 64;
// A grid's second dimension holds 65,535 tiles.
constexpr size_t longest_side = size_t{65'535} * wide_side;
// Up to this, small tiles are needed to give every SM work.
constexpr size_t small_bytes = size_t{2} << 20;
// Past about this, the output leaves L2 while the kernel runs.
constexpr size_t large_bytes = size_t{20} << 20;

// [kernel]
constexpr unsigned quad = 4;
constexpr unsigned steps = 2;

// With `DownFirst`, the blocks that run together write the same rows of the output.
template <unsigned Side, bool DownFirst>
__global__ void transpose_quads(const float* input, float* output, unsigned rows, unsigned columns,
                                unsigned input_pitch, unsigned output_pitch) {
  constexpr unsigned block_rows = Side / steps;
  constexpr unsigned pitch = Side + 1;
  __shared__ float tile[Side * pitch];
  const unsigned top = (DownFirst ? blockIdx.x : blockIdx.y) * Side;
  const unsigned left = (DownFirst ? blockIdx.y : blockIdx.x) * Side;
  const unsigned x = threadIdx.x * quad;

  float4 loaded[steps];
  for (unsigned step = 0; step < steps; ++step) {
    // Past the matrix's edge this loads its last quads again, and those are never stored.
    const size_t row = min(top + threadIdx.y + step * block_rows, rows - 1);
    const float* from = input + row * input_pitch + min(left + x, columns - quad);
    loaded[step] = __ldg(reinterpret_cast<const float4*>(from));
  }
  for (unsigned step = 0; step < steps; ++step) {
    float* cells = &tile[(threadIdx.y + step * block_rows) * pitch + x];
    cells[0] = loaded[step].x;
    cells[1] = loaded[step].y;
    cells[2] = loaded[step].z;
    cells[3] = loaded[step].w;
  }
  __syncthreads();

  for (unsigned step = 0; step < steps; ++step) {
    const unsigned y = threadIdx.y + step * block_rows;
    const float4 turned{tile[x * pitch + y], tile[(x + 1) * pitch + y], tile[(x + 2) * pitch + y],
                        tile[(x + 3) * pitch + y]};
    if (left + y < columns && top + x < rows) {
      *reinterpret_cast<float4*>(output + size_t{left + y} * output_pitch + (top + x)) = turned;
    }
  }
}
// [/kernel]

template <unsigned Side>
void launch_quads(Input input, Output output, cudaStream_t stream) {
  const unsigned down = blocks_for(input.rows(), Side);
  const unsigned across = blocks_for(input.columns(), Side);
  const bool down_first = goes_down_first(input);
  const auto kernel = down_first ? transpose_quads<Side, true> : transpose_quads<Side, false>;
  const dim3 blocks = down_first ? dim3(down, across) : dim3(across, down);
  kernel<<<blocks, dim3(Side / quad, Side / steps), 0, stream>>>(
      input.data(), output.data(), input.rows(), input.columns(), input.pitch(), output.pitch());
}

bool rows_start_on(Input matrix, size_t bytes) {
  return is_aligned(matrix.data(), bytes) && matrix.pitch() * sizeof(float) % bytes == 0;
}

bool suits_quads(Input matrix) {
  return rows_start_on(matrix, sizeof(float4)) && matrix.columns() % quad == 0 &&
         matrix.columns() <= longest_side && matrix.pitch() <= UINT_MAX;
}

}  // namespace

// [launch]
void launch_optimized(Input input, Output output, cudaStream_t stream) {
  const size_t bytes = input.rows() * input.columns() * sizeof(float);
  const auto [shorter, longer] = std::minmax({input.rows(), input.columns()});
  const bool is_large = bytes > large_bytes;
  const bool fills_tiles = shorter >= wide_side / 2 || longer <= 4096;
  // Then no edge between two tiles crosses a row of the output.
  const bool is_one_tile_high = input.rows() <= wide_side;
  const bool cuts_sectors = !is_one_tile_high && !rows_start_on(output, sector_bytes);
  const bool in_quads =
      suits_quads(input) && suits_quads(output) && fills_tiles && !(is_large && cuts_sectors);
  if (in_quads && is_large && shorter >= large_side) {
    launch_quads<large_side>(input, output, stream);
  } else if (in_quads) {
    launch_quads<wide_side>(input, output, stream);
  } else if ((bytes <= small_bytes && fills_tiles) || (is_one_tile_high && shorter >= 20)) {
    launch_singles(input, output, stream);
  } else if (shorter <= thin_limit) {
    launch_thin(input, output, stream);
  } else {
    launch_whole_sectors(input, output, stream);
  }
  check_launch("the transpose");
}
// [/launch]

}  // namespace casebook::tile_transpose
