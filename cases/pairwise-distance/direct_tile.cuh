// One block's square of distances, summed directly. The rows pass through shared memory a slab at
// a time, and each thread takes `Own` rows of each matrix through its registers.
#pragma once

#include <cfloat>

#include "library/fours.cuh"

namespace casebook::pairwise_distance {

inline constexpr unsigned direct_side = 16;
inline constexpr unsigned direct_threads = direct_side * direct_side;

// A thread's sums, for the library. In one running sum the error would grow with the row's length,
// so the squares go to `recent`, which is carried over into `total` after every few slabs.
template <unsigned Own>
struct CarriedSums {
  static constexpr unsigned depth = 2 * direct_side;

  float recent[Own][Own]{};
  float total[Own][Own]{};

  __device__ void add(const float (&squares)[Own][Own]) {
    for (unsigned i = 0; i < Own; ++i) {
      for (unsigned j = 0; j < Own; ++j) {
        recent[i][j] += squares[i][j];
      }
    }
  }

  __device__ void carry() {
    for (unsigned i = 0; i < Own; ++i) {
      for (unsigned j = 0; j < Own; ++j) {
        const float sum = total[i][j] + recent[i][j];
        // What that addition lost stays behind. The maximum keeps an infinite sum from making NaN.
        recent[i][j] = fmaxf(recent[i][j] - (sum - total[i][j]), -FLT_MAX);
        total[i][j] = sum;
      }
    }
  }
};

// It lives in shared memory.
template <unsigned Own>
class alignas(16) DirectTile {
 public:
  static constexpr unsigned rows = direct_side * Own;

  static dim3 grid_for(const Matrices& matrices) {
    return {blocks_for(matrices.b_rows, rows), blocks_for(matrices.a_rows, rows)};
  }

  // [tile]
  // The whole block calls it.
  __device__ void store(const Matrices& matrices, unsigned top, unsigned left) {
    float sums[Own][Own]{};
    for (unsigned k = 0; k < matrices.depth; k += direct_side) {
      load_slab(matrices, top, left, k);
      __syncthreads();
      add_slab(sums);
      __syncthreads();
    }
    store_roots(matrices, top, left, sums);
  }
  // [/tile]

  __device__ static void store_roots(const Matrices& matrices, unsigned top, unsigned left,
                                     const float (&sums)[Own][Own]) {
    for (unsigned i = 0; i < Own; ++i) {
      for (unsigned j = 0; j < Own; ++j) {
        const size_t row = top + own_y() * Own + i;
        const size_t column = left + own_x() * Own + j;
        if (row < matrices.a_rows && column < matrices.b_rows) {
          *matrices.cell(row, column) = sqrtf(sums[i][j]);
        }
      }
    }
  }

  // The same as `store`, but as accurate on long rows as on short ones.
  __device__ void store_with_carries(const Matrices& matrices, unsigned top, unsigned left) {
    CarriedSums<Own> sums;
    for (unsigned k = 0; k < matrices.depth; sums.carry()) {
      const unsigned end = min(k + CarriedSums<Own>::depth, matrices.depth);
#pragma unroll 1
      for (; k < end; k += direct_side) {
        load_slab(matrices, top, left, k);
        __syncthreads();
        add_slab(sums.recent);
        __syncthreads();
      }
    }
    CASEBOOK_UNROLL
    for (unsigned first = 0; first < Own * Own; first += 4) {
      const float* four = &sums.total[first / Own][first % Own];
      store_four(matrices, top + own_y() * Own + first / Own, left + own_x() * Own + first % Own,
                 {sqrtf(four[0]), sqrtf(four[1]), sqrtf(four[2]), sqrtf(four[3])});
    }
  }

  __device__ void load_slab(const Matrices& matrices, unsigned top, unsigned left, unsigned k) {
    load(a_, matrices.a, matrices.a_pitch, top, matrices.a_rows, k, matrices.depth);
    load(b_, matrices.b, matrices.b_pitch, left, matrices.b_rows, k, matrices.depth);
  }

  // [reuse]
  __device__ void add_slab(float (&sums)[Own][Own]) const {
    CASEBOOK_UNROLL
    for (unsigned k = 0; k < direct_side; ++k) {
      const float* from = &a_[k][own_y() * Own];
      const float* to = &b_[k][own_x() * Own];
      for (unsigned i = 0; i < Own; ++i) {
        for (unsigned j = 0; j < Own; ++j) {
          sums[i][j] += (from[i] - to[j]) * (from[i] - to[j]);
        }
      }
    }
  }
  // [/reuse]

 private:
  // Indexed by depth first, so that a thread reads its rows' values at once.
  using Slab = float[direct_side][rows + Own];

  __device__ static unsigned own_x() { return threadIdx.x % direct_side; }
  __device__ static unsigned own_y() { return threadIdx.x / direct_side; }

  __device__ static void load(Slab& slab, const float* matrix, size_t pitch, unsigned first_row,
                              unsigned matrix_rows, unsigned first_k, unsigned depth) {
    const unsigned k = first_k + own_x();
    const float* value = matrix + (first_row + own_y()) * pitch + k;
    for (unsigned step = 0; step < Own; ++step, value += direct_side * pitch) {
      const unsigned place = step * direct_side + own_y();
      slab[own_x()][place] = first_row + place < matrix_rows && k < depth ? *value : 0;
    }
  }

  Slab a_;
  Slab b_;
};

using WideTile = DirectTile<4>;

}  // namespace casebook::pairwise_distance
