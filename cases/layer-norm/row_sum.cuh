#pragma once

#include "casebook/gpu/launch.cuh"
#include "casebook/gpu/warp_sum.cuh"

namespace casebook::layer_norm {

// The sum over a row's `Lanes` threads, in all of them. They lie in one warp or are the whole
// block.
template <int Lanes>
__device__ float row_sum(float own) {
  if constexpr (Lanes <= warp_size) {
    return warp_sum<Lanes>(own);
  } else {
    constexpr int warps = Lanes / warp_size;
    __shared__ float of_warp[warps];
    own = warp_sum(own);
    if (lane_in_warp() == 0) {
      of_warp[threadIdx.x / warp_size] = own;
    }
    __syncthreads();
    const float sum = warp_sum<warps>(of_warp[threadIdx.x % warps]);
    // The next call writes there again.
    __syncthreads();
    return sum;
  }
}

}  // namespace casebook::layer_norm
