// The two matrices by their sizes, for kernels to which it does not matter which one is A.
#pragma once

#include "casebook/gpu/intrinsics.hpp"
#include "tuned.hpp"

namespace casebook::pairwise_distance {

struct Side {
  const float* values;
  size_t pitch;
  unsigned rows;
  // In the distances, from one of these rows to the next.
  size_t stride;

  // The last row stands in for those past it, whose distances are not stored.
  [[nodiscard]] __device__ const float* row(unsigned index) const {
    return values + min(index, rows - 1) * pitch;
  }
};

struct Sides {
  Side few;
  Side many;
  unsigned depth;
  float* distances;

  __device__ void store(unsigned of_few, unsigned of_many, float square) const {
    if (of_few < few.rows && of_many < many.rows) {
      distances[of_few * few.stride + of_many * many.stride] = approximate_sqrt(square);
    }
  }
};

inline Sides sides_of(const Matrices& matrices) {
  const Side a{matrices.a, matrices.a_pitch, matrices.a_rows, matrices.distances_pitch};
  const Side b{matrices.b, matrices.b_pitch, matrices.b_rows, 1};
  return a.rows <= b.rows ? Sides{a, b, matrices.depth, matrices.distances}
                          : Sides{b, a, matrices.depth, matrices.distances};
}

}  // namespace casebook::pairwise_distance
