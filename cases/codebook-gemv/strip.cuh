// In warp_per_row.cu, a strip is as much of the vector as a warp covers in one step, with a run for
// each lane.
#pragma once

#include "case.hpp"

namespace casebook::codebook_gemv {

inline constexpr int strip_columns = warp_size * run_weights;
// The block's size. It also gives each entry of the codebook a thread to copy it.
inline constexpr int strip_threads = codebook_entries;

// The extra column puts the lanes' runs in different banks.
using Strip = float[warp_size][run_weights + 1];

// The whole block must call it. Columns past the vector's end are 0.
__device__ __forceinline__ void load_strip(Strip& strip, const float* vector, int first,
                                           int columns) {
  __syncthreads();
  CASEBOOK_UNROLL
  for (int step = 0; step < strip_columns / strip_threads; ++step) {
    const unsigned place = step * strip_threads + threadIdx.x;
    const int column = first + place;
    strip[place / run_weights][place % run_weights] = column < columns ? __ldg(vector + column) : 0;
  }
  __syncthreads();
}

}  // namespace casebook::codebook_gemv
