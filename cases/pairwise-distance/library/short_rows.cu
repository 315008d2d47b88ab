// Rows of a few floats, such as points in space. A thread keeps two rows of B in registers, so that
// each load from A's tile serves two pairs, and a warp stores neighbouring cells.
#include <algorithm>
#include <bit>

#include "casebook/gpu/intrinsics.hpp"
#include "casebook/gpu/small_divisor.hpp"
#include "tuned.hpp"

namespace casebook::pairwise_distance {
namespace {

constexpr unsigned block_threads = 256;
constexpr unsigned held_rows = 2;

// It lives in shared memory, padded with zeros to `Depth`.
template <unsigned Rows, unsigned Depth>
struct alignas(16) ShortRows {
  // An odd number of quads keeps neighbouring rows in different banks.
  float values[Rows][Depth | 4];

  __device__ void load(const float* first, size_t pitch, unsigned rows, unsigned depth) {
    static_assert(Rows * Depth % block_threads == 0);
    CASEBOOK_UNROLL
    for (unsigned start = 0; start < Rows * Depth; start += block_threads) {
      const unsigned row = (start + threadIdx.x) / Depth;
      const unsigned k = (start + threadIdx.x) % Depth;
      values[row][k] = row < rows && k < depth ? __ldg(first + row * pitch + k) : 0;
    }
  }
};

// A tile has `Height` rows of A and `Breadth` of B. The threads lie `width` to a row of distances.
template <unsigned Depth, unsigned Height, unsigned Breadth>
__global__ void distance_of_short_rows(Matrices matrices, unsigned across, SmallDivisor width) {
  __shared__ ShortRows<Height, Depth> a;
  __shared__ ShortRows<Breadth, Depth> b;
  const unsigned top = blockIdx.x / across * Height;
  const unsigned left = blockIdx.x % across * Breadth;
  const unsigned rows = min(Height, matrices.a_rows - top);
  const unsigned columns = min(Breadth, matrices.b_rows - left);
  a.load(matrices.a_row(top), matrices.a_pitch, rows, matrices.depth);
  b.load(matrices.b_row(left), matrices.b_pitch, columns, matrices.depth);
  __syncthreads();

  const unsigned column = width.remainder(threadIdx.x);
  const unsigned rows_at_once = width.quotient(block_threads);
  unsigned row = width.quotient(threadIdx.x);
  if (column >= columns || row >= rows_at_once) {
    return;
  }
  float to[held_rows][Depth];
  for (unsigned held = 0; held < held_rows; ++held) {
    for (unsigned k = 0; k < Depth; ++k) {
      to[held][k] = b.values[column + held * width.value()][k];
    }
  }
  float* cell = matrices.cell(top + row, left + column);
  for (; row < rows; row += rows_at_once, cell += rows_at_once * matrices.distances_pitch) {
    float sums[held_rows]{};
    for (unsigned k = 0; k < Depth; ++k) {
      for (unsigned held = 0; held < held_rows; ++held) {
        sums[held] += (a.values[row][k] - to[held][k]) * (a.values[row][k] - to[held][k]);
      }
    }
    for (unsigned held = 0; held < held_rows; ++held) {
      if (column + held * width.value() < columns) {
        cell[held * width.value()] = approximate_sqrt(sums[held]);
      }
    }
  }
}

template <unsigned Height, unsigned Breadth, unsigned Depth = 4>
void launch_tiles(const Matrices& matrices, cudaStream_t stream) {
  if (matrices.depth <= Depth) {
    const unsigned needed = blocks_for(std::min(matrices.b_rows, Breadth), held_rows);
    // On the shortest rows the stores take the time, so idle lanes cost less than ragged stores.
    const SmallDivisor width(Depth == 4 && needed > 12 ? std::bit_ceil(needed) : needed);
    const unsigned across = blocks_for(matrices.b_rows, Breadth);
    const unsigned blocks = blocks_for(matrices.a_rows, Height) * across;
    distance_of_short_rows<Depth, Height, Breadth>
        <<<blocks, block_threads, 0, stream>>>(matrices, across, width);
  } else if constexpr (Depth < most_short_depth) {
    launch_tiles<Height, Breadth, Depth + 4>(matrices, stream);
  }
}

}  // namespace

void launch_short_rows(const Matrices& matrices, cudaStream_t stream) {
  // A tall tile gives a block enough work when B has few rows.
  const bool is_tall =
      matrices.a_rows >= 32'768 && matrices.b_rows <= (matrices.depth > 8 ? 64 : 24);
  (is_tall ? launch_tiles<128, 64> : launch_tiles<64, 128>)(matrices, stream);
  check_launch("distance_of_short_rows");
}

}  // namespace casebook::pairwise_distance
