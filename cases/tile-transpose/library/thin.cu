// A matrix of few rows or few columns would leave most of a square tile empty. Here a tile spans
// the whole short side, and is as long as it takes to give every thread its share.
#include <algorithm>

#include "casebook/gpu/small_divisor.hpp"
#include "tuned.hpp"

namespace casebook::tile_transpose {
namespace {

constexpr unsigned block_threads = 256;
constexpr unsigned steps = 8;

// A tile's cell, by its place along the long side and across the short one.
struct Cell {
  unsigned along;
  unsigned across;
};

struct ThinTile {
  SmallDivisor length;
  SmallDivisor breadth;

  // Cell `index`, in the order of the matrix whose rows are short, or of the other one.
  template <bool ShortRows>
  [[nodiscard]] __device__ Cell cell(unsigned index) const {
    return ShortRows ? Cell{breadth.quotient(index), breadth.remainder(index)}
                     : Cell{length.remainder(index), length.quotient(index)};
  }
  // An odd pitch spreads the long side over the banks.
  [[nodiscard]] __device__ unsigned word(Cell at) const {
    return at.along * (breadth.value() | 1) + at.across;
  }
};

template <bool ShortRows>
__device__ size_t offset_of(Cell at, size_t pitch) {
  return ShortRows ? at.along * pitch + at.across : at.across * pitch + at.along;
}

template <bool FewColumns>
__global__ void transpose_thin(Input input, Output output, ThinTile shape) {
  // The least breadth has the most padding.
  __shared__ float tile[steps * block_threads * (narrow_limit + 2) / (narrow_limit + 1)];
  const size_t start = size_t{blockIdx.x} * shape.length.value();
  const size_t long_side = FewColumns ? input.rows() : input.columns();
  const unsigned length = min(size_t{shape.length.value()}, long_side - start);
  const auto inside = [&](Cell at) {
    return at.along < length && at.across < shape.breadth.value();
  };
  const float* from = input.data() + start * (FewColumns ? input.pitch() : 1);
  float* to = output.data() + start * (FewColumns ? 1 : output.pitch());

  float loaded[steps];
  CASEBOOK_UNROLL
  for (unsigned step = 0; step < steps; ++step) {
    const Cell at = shape.cell<FewColumns>(threadIdx.x + step * block_threads);
    loaded[step] = inside(at) ? __ldg(from + offset_of<FewColumns>(at, input.pitch())) : 0;
  }
  // Without this, the compiler waits for the first loads before it starts the last.
  __syncwarp();
  CASEBOOK_UNROLL
  for (unsigned step = 0; step < steps; ++step) {
    if (const Cell at = shape.cell<FewColumns>(threadIdx.x + step * block_threads); inside(at)) {
      tile[shape.word(at)] = loaded[step];
    }
  }
  __syncthreads();

  CASEBOOK_UNROLL
  for (unsigned step = 0; step < steps; ++step) {
    if (const Cell at = shape.cell<!FewColumns>(threadIdx.x + step * block_threads); inside(at)) {
      to[offset_of<!FewColumns>(at, output.pitch())] = tile[shape.word(at)];
    }
  }
}

}  // namespace

void launch_thin(Input input, Output output, cudaStream_t stream) {
  static_assert(steps * block_threads >= thin_limit * warp_size);
  const auto [breadth, long_side] = std::minmax({input.rows(), input.columns()});
  const unsigned length = steps * block_threads / breadth / warp_size * warp_size;
  const auto kernel = input.columns() == breadth ? transpose_thin<true> : transpose_thin<false>;
  kernel<<<blocks_for(long_side, length), block_threads, 0, stream>>>(
      input, output, {SmallDivisor(length), SmallDivisor(breadth)});
}

}  // namespace casebook::tile_transpose
