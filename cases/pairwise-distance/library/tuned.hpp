// The kernels behind `optimized` and the library's pairwise_distances.
#pragma once

#include "casebook/kernel.hpp"

namespace casebook::pairwise_distance {

// A and B each have at least one row. A pitch counts the floats from one row to the next.
struct Matrices {
  const float* a;
  const float* b;
  float* distances;
  unsigned a_rows;
  unsigned b_rows;
  unsigned depth;
  size_t a_pitch;
  size_t b_pitch;
  size_t distances_pitch;

  [[nodiscard]] CASEBOOK_HD const float* a_row(size_t row) const { return a + row * a_pitch; }
  [[nodiscard]] CASEBOOK_HD const float* b_row(size_t row) const { return b + row * b_pitch; }
  [[nodiscard]] CASEBOOK_HD float* cell(size_t row, size_t column) const {
    return distances + row * distances_pitch + column;
  }
};

// Only launch_on_tensor_cores needs scratch memory.
bool uses_tensor_cores(size_t a_rows, size_t b_rows, size_t depth);

// The scratch is aligned to 16 bytes. Nothing in it lasts from one launch to the next.
size_t scratch_bytes(const Matrices& matrices);
void launch_optimized(const Matrices& matrices, void* scratch, cudaStream_t stream);

// What it chooses from.
inline constexpr unsigned deep_for_teams = 128;
void launch_teams(const Matrices& matrices, cudaStream_t stream);
inline constexpr unsigned most_short_depth = 32;
void launch_short_rows(const Matrices& matrices, cudaStream_t stream);
void launch_few_rows(const Matrices& matrices, cudaStream_t stream);
void launch_on_tensor_cores(const Matrices& matrices, void* scratch, cudaStream_t stream);
// The same without Hopper's own instructions, as it runs on every other GPU.
void launch_on_any_tensor_cores(const Matrices& matrices, void* scratch, cudaStream_t stream);

}  // namespace casebook::pairwise_distance
