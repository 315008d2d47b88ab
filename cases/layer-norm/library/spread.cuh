// How the means and variances of a long row's parts are joined, and then applied.
#pragma once

#include "../row_sum.cuh"
#include "tuned.hpp"

namespace casebook::layer_norm {

// A row's values are summed relative to one of them, its origin. A constant row is then exactly
// zero, and a row far from zero loses none of its spread to rounding.
class Origin {
 public:
  // This starts the loads, and only `value` waits for them.
  __device__ Origin(const float* row, size_t columns)
      : first_(__ldg(row)), second_(__ldg(row + columns / 2)), third_(__ldg(row + columns - 1)) {}

  // An outlier would make a poor origin, and the median of three values is seldom one.
  [[nodiscard]] __device__ float value() const {
    return fmaxf(fminf(first_, second_), fminf(fmaxf(first_, second_), third_));
  }

 private:
  float first_;
  float second_;
  float third_;
};

// It takes no difference of large squares, so values far from zero keep their variance.
__device__ inline Spread joined(Spread one, Spread other) {
  const float count = one.count + other.count;
  const float gap = other.mean - one.mean;
  const float shift = gap * __fdividef(other.count, count);
  return {count, one.mean + shift, one.squares + other.squares + shift * one.count * gap};
}

template <int Threads>
__device__ Spread joined_over_block(Spread own, float count) {
  const float mean = row_sum<Threads>(own.count * own.mean) / count;
  const float gap = own.mean - mean;
  return {count, mean, row_sum<Threads>(own.squares + own.count * gap * gap)};
}

// Of a row's `count` pieces, which an earlier kernel has measured.
template <int Threads>
__device__ Spread joined_pieces(const Spread* pieces, unsigned count, size_t columns) {
  Spread own{};
#pragma unroll 4
  for (unsigned piece = threadIdx.x % Threads; piece < count; piece += Threads) {
    const Spread& stored = pieces[piece];
    own = joined(own, {__ldcg(&stored.count), __ldcg(&stored.mean), __ldcg(&stored.squares)});
  }
  return joined_over_block<Threads>(own, columns);
}

struct RowScale {
  float origin;
  float mean;
  float scale;

  [[nodiscard]] __device__ float of(float value, float weight, float bias) const {
    return (value - origin - mean) * scale * weight + bias;
  }
};

__device__ inline RowScale scale_of_row(float origin, Spread whole, float epsilon) {
  return {origin, whole.mean, rsqrtf(whole.squares / whole.count + epsilon)};
}

}  // namespace casebook::layer_norm
