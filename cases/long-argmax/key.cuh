// A value and its column as one integer, so that the best of several is simply the largest.
#pragma once

#include <cmath>

#include "case.hpp"

namespace casebook::long_argmax {

// [key]
// The type that atomicMax takes. No value's key is as low as 0.
using Key = unsigned long long;

__device__ __forceinline__ Key key_of(float value, u32 column) {
  // Adding 0 turns -0 into +0, so that the two tie.
  const u32 bits = __float_as_uint(value + 0.0F);
  const u32 ordered = (bits & 0x80000000U) != 0 ? ~bits : bits | 0x80000000U;
  // Every NaN is above infinity, whatever its sign.
  return Key{isnan(value) ? ~0U : ordered} << 32 | ~column;
}

__device__ __forceinline__ int column_of(Key key) {
  return static_cast<int>(~static_cast<u32>(key));
}
// [/key]

inline constexpr unsigned loads_in_flight = 16;

// Whether a value takes the place of an earlier one. NaN beats every number, and nothing beats it.
__device__ __forceinline__ bool beats(float value, float best) {
  const bool larger_or_nan = !(value <= best);
  const bool can_be_beaten = best <= INFINITY;
  return larger_or_nan && can_be_beaten;
}

// This thread's best in one piece of a row. A piece has `loads_in_flight` values for each thread.
template <unsigned Threads>
__device__ __forceinline__ Key best_in_thread(const float* row, u32 columns, u32 piece) {
  const u32 first = piece * Threads * loads_in_flight + threadIdx.x;
  float values[loads_in_flight];
  for (unsigned step = 0; step < loads_in_flight; ++step) {
    // A load past the end repeats the last value, and loses the tie with it.
    values[step] = __ldg(row + min(first + step * Threads, columns - 1));
  }
  float best = -INFINITY;
  unsigned best_step = 0;
  for (unsigned step = 0; step < loads_in_flight; ++step) {
    if (beats(values[step], best)) {
      best = values[step];
      best_step = step;
    }
  }
  return key_of(best, first + best_step * Threads);
}

// This lane's best among the columns from `first` up to `end`, of which it takes every `Lanes`th.
template <unsigned Lanes, unsigned Loads>
__device__ Key best_in_lane(const float* row, u32 first, u32 end) {
  float best = -INFINITY;
  // If nothing beats minus infinity, the row's first column has the largest of these keys.
  u32 best_column = first;
  for (; first < end; first += Lanes * Loads) {
    const float* start = row + first;
    float values[Loads];
    for (unsigned step = 0; step < Loads; ++step) {
      values[step] = step * Lanes < end - first ? __ldg(start + step * Lanes) : -INFINITY;
    }
    for (unsigned step = 0; step < Loads; ++step) {
      if (beats(values[step], best)) {
        best = values[step];
        best_column = first + step * Lanes;
      }
    }
  }
  return key_of(best, best_column);
}

template <unsigned Lanes>
__device__ __forceinline__ Key best_in_lanes(Key key) {
  CASEBOOK_UNROLL
  for (int distance = Lanes / 2; distance > 0; distance /= 2) {
    key = max(key, __shfl_xor_sync(whole_warp, key, distance));
  }
  return key;
}

// The whole block must call it, and only once.
template <unsigned Threads>
__device__ __forceinline__ Key best_in_block(Key key) {
  key = best_in_lanes<warp_size>(key);
  if constexpr (constexpr unsigned warps = Threads / warp_size; warps > 1) {
    __shared__ Key of_warp[warps];
    if (lane_in_warp() == 0) {
      of_warp[threadIdx.x / warp_size] = key;
    }
    __syncthreads();
    key = best_in_lanes<warps>(of_warp[threadIdx.x % warps]);
  }
  return key;
}

template <unsigned Threads>
u32 pieces_of_row(size_t columns) {
  return blocks_for(columns, Threads * loads_in_flight);
}

}  // namespace casebook::long_argmax
