// The arithmetic that every one-dimensional launch repeats.
#pragma once

#include <cuda_runtime.h>

#include "casebook/gpu/error.hpp"
#include "casebook/gpu/portable.hpp"

namespace casebook {

__device__ __forceinline__ size_t global_thread() {
  return size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ unsigned lane_in_warp() {
  return threadIdx.x % warp_size;
}

inline unsigned blocks_for(size_t items, size_t items_per_block) {
  return static_cast<unsigned>(ceil_div(items, items_per_block));
}

// Of the code that the GPU will run, which may have been built for an older one.
template <class... Parameters>
cudaFuncAttributes loaded_code(void (*kernel)(Parameters...)) {
  cudaFuncAttributes loaded{};
  check(cudaFuncGetAttributes(&loaded, kernel), "read a kernel's attributes");
  return loaded;
}

}  // namespace casebook
