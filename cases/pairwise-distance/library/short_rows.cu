// Rows of a few floats, such as points in space. A thread keeps two rows of B in registers, so that
// each load from A's tile serves two pairs, and a warp stores neighbouring cells.
#include <algorithm>
#include <array>

#include "casebook/gpu/intrinsics.hpp"
#include "tuned.hpp"

namespace casebook::pairwise_distance {
namespace {

constexpr unsigned block_threads = 256;
constexpr unsigned a_tile_rows = 64;
constexpr unsigned b_tile_rows = 128;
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

// The threads lie 2^width_bits to a row of distances.
template <unsigned Depth>
__global__ void distance_of_short_rows(Matrices matrices, unsigned across, unsigned width_bits) {
  __shared__ ShortRows<a_tile_rows, Depth> a;
  __shared__ ShortRows<b_tile_rows, Depth> b;
  const unsigned top = blockIdx.x / across * a_tile_rows;
  const unsigned left = blockIdx.x % across * b_tile_rows;
  const unsigned rows = min(a_tile_rows, matrices.a_rows - top);
  const unsigned columns = min(b_tile_rows, matrices.b_rows - left);
  a.load(matrices.a_row(top), matrices.a_pitch, rows, matrices.depth);
  b.load(matrices.b_row(left), matrices.b_pitch, columns, matrices.depth);
  __syncthreads();

  const unsigned column = threadIdx.x & ((1U << width_bits) - 1);
  if (column >= columns) {
    return;
  }
  float to[held_rows][Depth];
  for (unsigned held = 0; held < held_rows; ++held) {
    for (unsigned k = 0; k < Depth; ++k) {
      to[held][k] = b.values[column + (held << width_bits)][k];
    }
  }
  const unsigned rows_at_once = block_threads >> width_bits;
  unsigned row = threadIdx.x >> width_bits;
  float* cell = matrices.cell(top + row, left + column);
  for (; row < rows; row += rows_at_once, cell += rows_at_once * matrices.distances_pitch) {
    float sums[held_rows]{};
    for (unsigned k = 0; k < Depth; ++k) {
      for (unsigned held = 0; held < held_rows; ++held) {
        sums[held] += (a.values[row][k] - to[held][k]) * (a.values[row][k] - to[held][k]);
      }
    }
    for (unsigned held = 0; held < held_rows; ++held) {
      if (column + (held << width_bits) < columns) {
        cell[held << width_bits] = approximate_sqrt(sums[held]);
      }
    }
  }
}

}  // namespace

void launch_short_rows(const Matrices& matrices, cudaStream_t stream) {
  // The first also takes rows with no values.
  const std::array kernels{distance_of_short_rows<4>,  distance_of_short_rows<8>,
                           distance_of_short_rows<12>, distance_of_short_rows<16>,
                           distance_of_short_rows<20>, distance_of_short_rows<24>,
                           distance_of_short_rows<28>, distance_of_short_rows<most_short_depth>};
  const auto kernel = kernels.at((std::max(matrices.depth, 1U) - 1) / 4);
  unsigned width_bits = 0;
  while ((held_rows << width_bits) < std::min(matrices.b_rows, b_tile_rows)) {
    ++width_bits;
  }
  const unsigned across = blocks_for(matrices.b_rows, b_tile_rows);
  const unsigned blocks = blocks_for(matrices.a_rows, a_tile_rows) * across;
  kernel<<<blocks, block_threads, 0, stream>>>(matrices, across, width_bits);
  check_launch("distance_of_short_rows");
}

}  // namespace casebook::pairwise_distance
