#pragma once

#include "casebook/gpu/portable.hpp"

namespace casebook {

// Divides an index by one multiplication. The two numbers' product must be under 2^31.
class SmallDivisor {
 public:
  explicit SmallDivisor(unsigned value) : value_(value), inverse_((1U << 31) / value + 1) {}

  [[nodiscard]] CASEBOOK_HD unsigned value() const { return value_; }
  [[nodiscard]] CASEBOOK_HD unsigned quotient(unsigned index) const {
    return static_cast<unsigned>(u64{2 * index} * inverse_ >> 32);
  }
  [[nodiscard]] CASEBOOK_HD unsigned remainder(unsigned index) const {
    return index - quotient(index) * value_;
  }

 private:
  unsigned value_;
  unsigned inverse_;
};

}  // namespace casebook
