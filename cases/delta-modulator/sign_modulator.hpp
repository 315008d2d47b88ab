// The modulator with no comparisons. A comparison's result takes long to reach the instruction that
// it guards, and the sign bit of a difference says the same.
#pragma once

#include "modulator.hpp"

namespace casebook::delta_modulator {

// One instruction. Left to itself, the compiler gathers the constants of several sums, and takes
// two.
CASEBOOK_INLINE u32 add_three(u32 first, u32 second, u32 third) {
#ifdef __CUDA_ARCH__
  asm("{ .reg .u32 sum; add.u32 sum, %0, %2; add.u32 %0, sum, %1; }"
      : "+r"(first)
      : "r"(second), "r"(third));
  return first;
#else
  return first + second + third;
#endif
}

// Stays a multiplication. As a shift and an or, it would crowd the unit that the modulator needs.
CASEBOOK_INLINE u32 multiply_add(u32 value, u32 factor, u32 sum) {
#ifdef __CUDA_ARCH__
  asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(value), "r"(factor));
  return sum;
#else
  return value * factor + sum;
#endif
}

class SignModulator {
 public:
  // The rate must be even, as it is at the start of every stretch.
  CASEBOOK_INLINE explicit SignModulator(const Modulator& plain)
      : level_(plain.level()),
        excess_((plain.rate() >> 1) - too_fast),
        up_(plain.stepped_up() ? 1 : 0) {}

  // No target may have its sign bit set, and the rate may not wrap. A segment is straight, so its
  // highest target is at one end.
  static CASEBOOK_INLINE bool can_take(const Modulator& plain, const Stretch& stretch) {
    const u32 ends = stretch.segment.target(1) | stretch.segment.target(segment_samples - 1) |
                     to_target(stretch.closing_height);
    return ends <= INT32_MAX && plain.rate() >= INT32_MIN + segment_samples;
  }

  // [signs]
  CASEBOOK_INLINE u32 advance(u32 target, int place) {
    const u32 odd = place % 2;
    level_ = add_three(level_, excess_, too_fast - odd);
    const u32 gap = target - level_ - up_;
    up_ = ((gap | level_) & excess_) >> 31;
    excess_ += up_ - odd;
    return up_;
  }
  // [/signs]

  // After an even number of samples.
  [[nodiscard]] CASEBOOK_INLINE Modulator plain() const {
    return {level_, static_cast<i32>(2 * (excess_ + too_fast)), up_ != 0};
  }

 private:
  // Half of the first even rate that is over the limit.
  static constexpr u32 too_fast = rate_limit / 2 + 1;

  u32 level_;
  // Half the rate, rounded up, less `too_fast`. It is negative while the rate is within its limit.
  u32 excess_;
  u32 up_;
};

}  // namespace casebook::delta_modulator
