// The point that every row is taken relative to. That changes no distance. Near the rows' mean it
// makes their norms and dot products small, and with them the errors of both.
#pragma once

#include <cmath>

#include "tuned.hpp"

namespace casebook::pairwise_distance {

inline constexpr unsigned sampled_rows = 16;

// An odd step meets every kind of row where two or four kinds alternate.
CASEBOOK_INLINE unsigned sample_step(unsigned rows) {
  const unsigned share = rows / sampled_rows;
  return share == 0 ? 0 : (share - 1) | 1;
}

// The mean of column `k` in a sample of B's rows, without the least value and the greatest. So one
// wild row cannot draw it away from the others. It is always finite.
CASEBOOK_INLINE float centre_of_column(const Matrices& matrices, unsigned k) {
  const size_t step = sample_step(matrices.b_rows) * matrices.b_pitch;
  float values[sampled_rows];
  const float* next = matrices.b + k;
  CASEBOOK_UNROLL
  for (float& value : values) {
    value = *next;
    next += step;
  }

  float least = fminf(values[0], values[1]);
  float greatest = fmaxf(values[0], values[1]);
  // Of a new value and those two, it gives the middle one and keeps the others.
  const auto middle_with = [&](float value) {
    const float middle = fminf(fmaxf(value, least), greatest);
    least = fminf(least, value);
    greatest = fmaxf(greatest, value);
    return middle;
  };
  // Summed relative to one of them, equal values have exactly that value as their mean.
  const float origin = middle_with(values[2]);
  float sum = 0;
  CASEBOOK_UNROLL
  for (unsigned row = 3; row < sampled_rows; ++row) {
    sum += middle_with(values[row]) - origin;
  }
  const float mean = origin + sum * (1.0F / (sampled_rows - 2));
  return std::isfinite(mean) ? mean : 0;
}

}  // namespace casebook::pairwise_distance
