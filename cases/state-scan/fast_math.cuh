// The two functions of a token's step, as the posted project's -use_fast_math compiles them.
#pragma once

#include <numbers>

#include "casebook/gpu/intrinsics.hpp"

namespace casebook::state_scan {

// Two instructions. Without that flag, even __expf spends three more on subnormal results.
__device__ __forceinline__ float fast_exp(float value) {
  return power_of_2(value * std::numbers::log2e_v<float>);
}

// Above 20 it equals its argument, and the exp would soon overflow.
__device__ __forceinline__ float softplus(float value) {
  return value <= 20 ? log1pf(fast_exp(value)) : value;
}

}  // namespace casebook::state_scan
