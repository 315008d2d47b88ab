// Layer normalization. Each row is shifted to a mean of 0 and scaled to a variance of 1, and then
// each column is multiplied by its weight and has its bias added.
#pragma once

#include "casebook/kernel.hpp"

namespace casebook::layer_norm {

// Added to the variance, so that a constant row does not divide by zero.
inline constexpr float epsilon = 1e-5F;

// The defaults are the posted size.
struct Problem {
  size_t rows = 8192;
  size_t columns = 768;
  // Added to every input. A large one shows up a careless formula for the variance.
  float offset = 0;

  [[nodiscard]] size_t elements() const { return rows * columns; }
  // The mean's rounding grows with the offset. Leaving one of 768 values out of it costs 0.002.
  [[nodiscard]] double tolerance() const { return 1e-4 + 1e-5 * offset; }
};

struct Arguments {
  const float* input;
  const float* weights;
  const float* biases;
  float* output;
  // Scratch memory, of a float for each row.
  float* means;
  float* scales;
  size_t rows;
  size_t columns;
};

void launch_original(const Arguments& arguments, cudaStream_t stream);
void launch_original_statistics(const Arguments& arguments, cudaStream_t stream);
void launch_original_last_pass(const Arguments& arguments, cudaStream_t stream);
void launch_fused(const Arguments& arguments, cudaStream_t stream);

// In reference.cu.
struct Moments {
  double mean;
  double variance;
};
void generate_input(const Problem& problem, float* input);
void compute_reference(const Arguments& arguments, Moments* of_row, float* answer);

Ladder<Problem, Arguments> definition();
void add_claims(Ladder<Problem, Arguments>& subject);

}  // namespace casebook::layer_norm
