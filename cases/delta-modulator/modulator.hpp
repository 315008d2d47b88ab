// The curve and the modulator, as every rung computes them.
#pragma once

#include <cmath>

#include "case.hpp"
#include "casebook/gpu/intrinsics.hpp"

namespace casebook::delta_modulator {

CASEBOOK_INLINE float to_knot(float input) {
  return multiply_rounded(knot_scale, input - knot_bias);
}

CASEBOOK_INLINE u32 to_target(float height) {
  return floor_saturated(height + 0.5F);
}

struct Segment {
  float start;
  float slope;

  CASEBOOK_INLINE Segment(float from, float to)
      : start(from), slope(multiply_rounded(to - from, 1.0F / segment_samples)) {}

  [[nodiscard]] CASEBOOK_INLINE float height(float sample) const {
    return fmaf(sample, slope, start);
  }
  [[nodiscard]] CASEBOOK_INLINE u32 target(float sample) const { return to_target(height(sample)); }
};

class Modulator {
 public:
  CASEBOOK_INLINE explicit Modulator(const Segment& first)
      : level_(first.target(0)), rate_(static_cast<i32>(2 * (first.target(1) - level_))) {}
  CASEBOOK_INLINE Modulator(u32 level, i32 rate, bool stepped_up)
      : level_(level), rate_(rate), stepped_up_(stepped_up) {}

  [[nodiscard]] CASEBOOK_INLINE u32 level() const { return level_; }
  [[nodiscard]] CASEBOOK_INLINE i32 rate() const { return rate_; }
  [[nodiscard]] CASEBOOK_INLINE bool stepped_up() const { return stepped_up_; }

  // [advance]
  // Takes one sample and returns its output bit.
  CASEBOOK_INLINE bool advance(u32 target) {
    level_ += rate_ >> 1;
    stepped_up_ = (rate_ <= rate_limit) & ((target < level_) | ((target == level_) & stepped_up_));
    // Through u32, where wrapping is defined.
    rate_ = static_cast<i32>(static_cast<u32>(rate_) + (stepped_up_ ? 1U : ~0U));
    return stepped_up_;
  }
  // [/advance]

 private:
  u32 level_;
  i32 rate_;
  bool stepped_up_ = false;
};

// Stands in for a faster modulator, on the rare curves that one cannot take.
struct PlainModulator {
  Modulator modulator;

  CASEBOOK_INLINE bool advance(u32 target, int /*place*/) { return modulator.advance(target); }
};

// Byte n of a column comes from sample n + 1. So 256 bytes in a row take samples 1 to 255 of one
// segment and close with sample 0 of the next.
struct Stretch {
  Segment segment;
  float closing_height;

  // The last stretch closes with a sample that does not exist. Its byte is never stored.
  CASEBOOK_INLINE Stretch(float from, float to, float after)
      : segment(from, to), closing_height(Segment(to, after).height(0)) {}

  CASEBOOK_INLINE Stretch(const float* knots, int index)
      : Stretch(knots[index], knots[index + 1], knots[index + 1 < segments ? index + 2 : index]) {}

  // The target behind byte `first + place`, whose number in the segment is `sample`. With `first` a
  // multiple of `Group` and `place` a constant, only a group's last byte pays for the test.
  template <int Group>
  [[nodiscard]] CASEBOOK_INLINE u32 target(int first, int place, float sample) const {
    const bool closes = place == Group - 1 && first == segment_samples - Group;
    return to_target(closes ? closing_height : segment.height(sample));
  }
};

// A result is one bit, so a word can hold 32 until they are stored, in pieces of 16 bytes.
inline constexpr int packed_samples = 32;
inline constexpr int stretch_words = segment_samples / packed_samples;
inline constexpr int piece_bytes = 16;

// The four output bytes that start at `first + place`, as one word.
template <int Group>
CASEBOOK_INLINE u32 next_word(Modulator& modulator, const Stretch& stretch, int first, int place) {
  u32 word = 0;
  CASEBOOK_UNROLL
  for (int byte = 0; byte < 4; ++byte) {
    const float sample = static_cast<float>(first) + static_cast<float>(place + byte + 1);
    if (modulator.advance(stretch.target<Group>(first, place + byte, sample))) {
      word |= 1U << (8 * byte);
    }
  }
  return word;
}

}  // namespace casebook::delta_modulator
