// GPU instructions under plain names, each with a host path that keeps the same promise.
#pragma once

#include <cmath>

#include "casebook/gpu/portable.hpp"

namespace casebook {

// Each low nibble of `selector` picks one of the eight bytes of high:low.
// Adding 8 to a nibble fills the byte with the sign of the one picked.
CASEBOOK_INLINE u32 permute_bytes(u32 low, u32 high, u32 selector) {
  u32 result = 0;
#ifdef __CUDA_ARCH__
  // __byte_perm masks off the sign bit of each nibble.
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
#else
  const u64 pool = (u64{high} << 32) | low;
  for (int position = 0; position < 4; ++position) {
    const u32 nibble = (selector >> (4 * position)) & 0xf;
    const auto picked = static_cast<u8>(pool >> (8 * (nibble & 7)));
    const u32 sign = picked >= 0x80 ? 0xff : 0;
    result |= (nibble >= 8 ? sign : picked) << (8 * position);
  }
#endif
  return result;
}

// The low word of high:low shifted right by `bits` modulo 32.
CASEBOOK_INLINE u32 funnel_shift_right(u32 low, u32 high, u32 bits) {
#ifdef __CUDA_ARCH__
  return __funnelshift_r(low, high, bits);
#else
  return static_cast<u32>(((u64{high} << 32) | low) >> (bits & 31));
#endif
}

// The low word of the product of two signed 24-bit values.
CASEBOOK_INLINE u32 multiply_24(u32 left, u32 right) {
#ifdef __CUDA_ARCH__
  return __mul24(static_cast<i32>(left), static_cast<i32>(right));
#else
  const auto extend = [](u32 value) { return static_cast<u32>(static_cast<i32>(value << 8) >> 8); };
  return extend(left) * extend(right);
#endif
}

// A product that the compiler may not fuse into a later addition.
CASEBOOK_INLINE float multiply_rounded(float left, float right) {
#ifdef __CUDA_ARCH__
  return __fmul_rn(left, right);
#else
  return left * right;
#endif
}

// One instruction, as with --use_fast_math. exp2f adds three, for results below 2^-126.
CASEBOOK_INLINE float power_of_2(float exponent) {
#ifdef __CUDA_ARCH__
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(exponent));
  return exponent;
#else
  return std::exp2(exponent);
#endif
}

// Off by a last bit or two, and 0 for a subnormal. One instruction, where sqrtf takes about eight.
CASEBOOK_INLINE float approximate_sqrt(float value) {
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return std::sqrt(value);
#endif
}

// One predicated addition. Left to itself, the compiler adds and then selects.
CASEBOOK_INLINE i32 add_if(bool condition, i32 value, i32 amount) {
#ifdef __CUDA_ARCH__
  asm("{ .reg .pred p; setp.ne.s32 p, %1, 0; @p add.s32 %0, %0, %2; }"
      : "+r"(value)
      : "r"(static_cast<i32>(condition)), "r"(amount));
  return value;
#else
  return condition ? value + amount : value;
#endif
}

// Rounds down and clamps to the range of u32. NaN gives 0.
CASEBOOK_INLINE u32 floor_saturated(float value) {
#ifdef __CUDA_ARCH__
  return __float2uint_rd(value);
#else
  if (value >= 0x1p32F) {
    return UINT32_MAX;
  }
  return value > 0 ? static_cast<u32>(value) : 0;
#endif
}

}  // namespace casebook
