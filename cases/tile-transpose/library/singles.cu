// The wide tile for rows that start anywhere, moved a float at a time.
//
// A straight edge between two tiles would cut a sector of each output row in two, and a sector
// that is written in parts costs more than a whole one. So each output row moves its edges back to
// a sector's start, and a tile loads the few input rows above it that this brings in.
#include "tuned.hpp"

namespace casebook::tile_transpose {
namespace {

constexpr unsigned sector_floats = sector_bytes / sizeof(float);

// Stores start on multiples of `Grain` floats. With 1, the edges are straight.
template <unsigned Height, unsigned Width, unsigned Warps, unsigned Grain, bool DownFirst>
__global__ void __launch_bounds__(Warps* warp_size)
    transpose_singles(Input input, Output output, unsigned tiles_in_line) {
  constexpr unsigned above = Grain == 1 ? 0 : Grain;
  constexpr unsigned steps = (above + Height) / Warps;
  constexpr unsigned stripes = Width / warp_size;
  static_assert(steps * Warps == above + Height && Width % Warps == 0 && Height % Grain == 0);
  __shared__ float tile[above + Height][Width + 1];
  const unsigned line_of_tiles = blockIdx.x / tiles_in_line;
  const unsigned place_in_line = blockIdx.x % tiles_in_line;
  // Above the matrix a row's number wraps around, and so fails the same test as one below it.
  const size_t top = size_t{DownFirst ? place_in_line : line_of_tiles} * Height - above;
  const size_t left = size_t{DownFirst ? line_of_tiles : place_in_line} * Width;
  const unsigned width = min(size_t{Width}, input.columns() - left);

  float loaded[steps][stripes];
  size_t from = (top + threadIdx.y) * input.pitch() + left + threadIdx.x;
  CASEBOOK_UNROLL
  for (unsigned step = 0; step < steps; ++step, from += Warps * input.pitch()) {
    const bool has_row = top + threadIdx.y + step * Warps < input.rows();
    for (unsigned stripe = 0; stripe < stripes; ++stripe) {
      const bool inside = has_row && threadIdx.x + stripe * warp_size < width;
      loaded[step][stripe] = inside ? __ldg(input.data() + from + stripe * warp_size) : 0;
    }
  }
  CASEBOOK_UNROLL
  for (unsigned step = 0; step < steps; ++step) {
    for (unsigned stripe = 0; stripe < stripes; ++stripe) {
      tile[threadIdx.y + step * Warps][threadIdx.x + stripe * warp_size] = loaded[step][stripe];
    }
  }
  __syncthreads();

  float* line = output.data() + (left + threadIdx.y) * output.pitch();
  CASEBOOK_UNROLL
  for (unsigned step = 0; step < Width / Warps; ++step, line += Warps * output.pitch()) {
    const unsigned x = threadIdx.y + step * Warps;
    const unsigned moved_back = reinterpret_cast<std::uintptr_t>(line) / sizeof(float) % Grain;
    const unsigned first = above - moved_back + threadIdx.x;
    for (unsigned down = 0; down < Height; down += warp_size) {
      const float value = tile[first + down][x];
      if (const size_t row = top + first + down; x < width && row < input.rows()) {
        line[row] = value;
      }
    }
  }
}

template <unsigned Height, unsigned Width, unsigned Warps, unsigned Grain, bool DownFirst>
void launch_tiles(Input input, Output output, cudaStream_t stream) {
  const unsigned down = blocks_for(input.rows() + Grain - 1, Height);
  const unsigned across = blocks_for(input.columns(), Width);
  transpose_singles<Height, Width, Warps, Grain, DownFirst>
      <<<down * across, dim3(warp_size, Warps), 0, stream>>>(input, output,
                                                             DownFirst ? down : across);
}

}  // namespace

void launch_singles(Input input, Output output, cudaStream_t stream) {
  launch_tiles<32, 32, 8, 1, true>(input, output, stream);
}

void launch_whole_sectors(Input input, Output output, cudaStream_t stream) {
  if (goes_down_first(input)) {
    launch_tiles<32, 64, 8, sector_floats, true>(input, output, stream);
  } else {
    launch_tiles<64, 32, 8, sector_floats, false>(input, output, stream);
  }
}

}  // namespace casebook::tile_transpose
