// Several matrices of compressed weights, each times a vector of its own.
#pragma once

#include <cmath>

#include "casebook/kernel.hpp"
#include "format.hpp"

namespace casebook::codebook_gemv {

// The weights lie in whole, aligned pieces of this size.
inline constexpr u32 piece_bytes = 16;

// The defaults are the posted size.
struct Problem {
  int matrices = 8;
  int rows = 6144;
  int columns = 2048;
  // The indices are drawn from so many of the codebook's entries.
  int entries_used = codebook_entries;
  // Whether a rung may round the weights and the vectors to half precision.
  bool halves_allowed = false;

  [[nodiscard]] size_t outputs() const { return static_cast<size_t>(matrices) * rows; }
  [[nodiscard]] size_t weight_bytes() const {
    return ceil_div(outputs() * row_bytes(columns), piece_bytes) * piece_bytes;
  }
  // The terms are below 2 and have random signs, so even a running sum errs by only about
  // columns * 2^-27. Leaving a term out costs about 0.2. Rounding to halves changes each term by
  // about 2^-13, and those errors add up as a random walk.
  [[nodiscard]] double tolerance() const {
    return halves_allowed ? std::sqrt(columns) * 0x1p-10 : (columns + 8) * 0x1p-23;
  }
};

struct Arguments {
  const u8* weights;
  const Codebook* codebook;
  const float* vectors;
  float* products;
  int matrices;
  int rows;
  int columns;
  int multiprocessors;
};

void launch_original(const Arguments& arguments, cudaStream_t stream);
void launch_warp_per_row(const Arguments& arguments, cudaStream_t stream);
void launch_shared_table(const Arguments& arguments, cudaStream_t stream);
void launch_optimized(const Arguments& arguments, cudaStream_t stream);
Launch bind_cublas(const Arguments& arguments, Bench& bench);
Launch bind_cublas_half(const Arguments& arguments, Bench& bench);

// In reference.cu.
void generate_input(const Problem& problem, u8* weights, float* vectors);
void compute_reference(const Arguments& arguments, double* answer);
void expand_weights(const Arguments& arguments, float* expanded);

Ladder<Problem, Arguments> definition();
void add_claims(Ladder<Problem, Arguments>& subject);

}  // namespace casebook::codebook_gemv
