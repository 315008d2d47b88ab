// Four neighbouring values of a row, in one load or store where the matrices allow it.
#pragma once

#include "tuned.hpp"

namespace casebook::pairwise_distance {

inline bool has_rows_of_quads(const Matrices& matrices) {
  return is_aligned(matrices.a, sizeof(float4)) && is_aligned(matrices.b, sizeof(float4)) &&
         (matrices.a_pitch | matrices.b_pitch | matrices.depth) % 4 == 0;
}

// Values k to k + 3 of a row, with zeros past its end. With `Quads` they are one aligned load.
template <bool Quads>
__device__ float4 load_four(const float* row, unsigned k, unsigned depth) {
  if constexpr (Quads) {
    return k < depth ? __ldg(reinterpret_cast<const float4*>(row + k)) : float4{};
  } else {
    const auto at = [&](unsigned index) { return index < depth ? __ldg(row + index) : 0; };
    return {at(k), at(k + 1), at(k + 2), at(k + 3)};
  }
}

// Those of the four distances that lie inside the output. The column is a multiple of 4.
__device__ inline void store_four(const Matrices& matrices, unsigned row, unsigned column,
                                  const float (&four)[4]) {
  const bool in_quads = is_aligned(matrices.distances, sizeof(float4)) &&
                        (matrices.distances_pitch | matrices.b_rows) % 4 == 0;
  float* cells = matrices.cell(row, column);
  const unsigned end = row < matrices.a_rows ? matrices.b_rows : 0;
  if (in_quads && column < end) {
    // A streaming store leaves L2 to the rows.
    __stcs(reinterpret_cast<float4*>(cells), {four[0], four[1], four[2], four[3]});
  }
  CASEBOOK_UNROLL
  for (unsigned place = 0; place < 4; ++place) {
    if (!in_quads && column + place < end) {
      cells[place] = four[place];
    }
  }
}

__device__ inline float4 difference(float4 one, float4 other) {
  return {one.x - other.x, one.y - other.y, one.z - other.z, one.w - other.w};
}

__device__ inline float plus_squares(float sum, float4 four) {
  return sum + four.x * four.x + four.y * four.y + four.z * four.z + four.w * four.w;
}

__device__ inline float squared_norm(float4 four) {
  return plus_squares(-0.0F, four);
}

}  // namespace casebook::pairwise_distance
