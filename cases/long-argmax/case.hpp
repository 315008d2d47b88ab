// The column of the largest float in each row. Of equal values the first wins, and NaN counts as
// the largest of all.
#pragma once

#include "casebook/kernel.hpp"

namespace casebook::long_argmax {

enum class Peak : u8 {
  // One value is larger than all the rest.
  anywhere,
  first,
  last,
  // Zeros of both signs tie for the largest, among negative values.
  tied,
  // Every value is minus infinity.
  none,
  // Numbers and infinities come first, and then NaNs of both signs are mixed in with them.
  nans,
};

// The defaults are the longest of the posted sizes.
struct Problem {
  size_t rows = 1;
  size_t columns = 1'215'488;
  Peak peak = Peak::anywhere;
};

struct Arguments {
  const float* matrix;
  int* winners;
  size_t rows;
  size_t columns;
};

void launch_original(const Arguments& arguments, cudaStream_t stream);
void launch_unrolled(const Arguments& arguments, cudaStream_t stream);
size_t two_passes_scratch_bytes(const Arguments& arguments);
void launch_two_passes(const Arguments& arguments, void* scratch, cudaStream_t stream);
Launch bind_cub(const Arguments& arguments, Bench& bench);

// In reference.cu.
void generate_input(const Problem& problem, float* matrix);
void compute_reference(const Problem& problem, const float* matrix, int* answer);

Ladder<Problem, Arguments> definition();
void add_claims(Ladder<Problem, Arguments>& subject);

}  // namespace casebook::long_argmax
