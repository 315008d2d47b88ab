#pragma once

#include <bit>

#include "casebook/gpu/launch.cuh"

namespace casebook {

// The sum over each aligned group of `Lanes` lanes, in all of them. The whole warp must call it.
// [warp]
template <int Lanes = warp_size>
__device__ __forceinline__ float warp_sum(float value) {
  CASEBOOK_UNROLL
  for (int distance = Lanes / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(whole_warp, value, distance);
  }
  return value;
}
// [/warp]

// Outside the function, which could call std::bit_ceil only with --expt-relaxed-constexpr.
template <unsigned Values>
inline constexpr int lanes_for = std::bit_ceil(Values);

// The sum over a block of `Threads` threads, in all of them. The whole block must call it, and pass
// a barrier before it calls it again.
template <int Threads>
__device__ __forceinline__ float block_sum(float value) {
  constexpr int warps = Threads / warp_size;
  __shared__ float of_warp[warps];
  value = warp_sum(value);
  if (lane_in_warp() == 0) {
    of_warp[threadIdx.x / warp_size] = value;
  }
  __syncthreads();
  constexpr int lanes = lanes_for<warps>;
  const unsigned warp = threadIdx.x % lanes;
  return warp_sum<lanes>(warp < warps ? of_warp[warp] : 0);
}

}  // namespace casebook
