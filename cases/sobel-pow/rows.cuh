// The filter on a few neighbouring pixels at once. It adds two pixels at a time as half-precision
// floats, which hold every whole number up to 2048 exactly.
#pragma once

#include <cuda_fp16.h>

#include "casebook/gpu/intrinsics.hpp"
#include "grey_level.hpp"
#include "pixels.hpp"

namespace casebook::sobel_pow {

// A byte in a half's low bits is that many grey units, so it needs no conversion.
__device__ inline __half2 as_halves(u32 bits) {
  __half2 halves;
  memcpy(static_cast<void*>(&halves), &bits, sizeof bits);
  return halves;
}

__device__ inline u32 bits_of(__half2 halves) {
  u32 bits = 0;
  memcpy(&bits, static_cast<const void*>(&halves), sizeof bits);
  return bits;
}

// Of each word, `even` holds pixels 0 and 2, and `odd` pixels 1 and 3.
template <int Words>
struct Row {
  __half2 even[Words];
  __half2 odd[Words];
  // The pixel after the row, then the one before it.
  __half2 ends;

  [[nodiscard]] __device__ __half2 left_of_even(int word) const {
    return __halves2half2(__high2half(word == 0 ? ends : odd[word - 1]), __low2half(odd[word]));
  }
  [[nodiscard]] __device__ __half2 right_of_odd(int word) const {
    const __half2 next = word + 1 == Words ? ends : even[word + 1];
    return __halves2half2(__high2half(even[word]), __low2half(next));
  }
};

template <int Words>
__device__ Row<Words> row_of(const Stretch<Words>& pixels) {
  Row<Words> row;
  for (int word = 0; word < Words; ++word) {
    row.even[word] = as_halves(permute_bytes(pixels.own.words[word], 0, 0x4240));
    row.odd[word] = as_halves(permute_bytes(pixels.own.words[word], 0, 0x4341));
  }
  row.ends = as_halves(permute_bytes(pixels.after, pixels.before, 0x5450));
  return row;
}

template <int Words, class Combine>
__device__ Row<Words> combined(const Row<Words>& above, const Row<Words>& middle,
                               const Row<Words>& below, Combine combine) {
  Row<Words> row;
  for (int word = 0; word < Words; ++word) {
    row.even[word] = combine(above.even[word], middle.even[word], below.even[word]);
    row.odd[word] = combine(above.odd[word], middle.odd[word], below.odd[word]);
  }
  row.ends = combine(above.ends, middle.ends, below.ends);
  return row;
}

// [filters]
__device__ inline __half2 smooth(__half2 before, __half2 middle, __half2 after) {
  return __hfma2(__float2half2_rn(2), middle, __hadd2(before, after));
}

__device__ inline __half2 slope(__half2 before, __half2 /*middle*/, __half2 after) {
  return __hsub2(after, before);
}

// The two pixels' levels, in bytes 0 and 2.
__device__ inline u32 levels(__half2 across, __half2 down) {
  const auto level = [](float x, float y) {
    return __float_as_uint(with_level_in_low_byte(approximate_sqrt(x * x + y * y)));
  };
  return permute_bytes(level(__low2float(across), __low2float(down)),
                       level(__high2float(across), __high2float(down)), 0x0400);
}
// [/filters]

// A pair's neighbours on one side, but for a pixel that is cut off from its own, which repeats.
__device__ inline __half2 unless_cut(u32 cut, __half2 neighbours, __half2 own) {
  return as_halves((bits_of(neighbours) & ~cut) | (bits_of(own) & cut));
}

struct EvenAndOdd {
  __half2 even;
  __half2 odd;
};

// Combines the even and the odd pixels of a word, each with its left and right neighbours.
template <int Words, class Combine>
__device__ EvenAndOdd combined_along(const Row<Words>& row, int word, RowStarts starts,
                                     Combine combine) {
  const u32 before = starts.pair_mask(4 * word);
  const u32 between = starts.pair_mask(4 * word + 1);
  const u32 after = starts.pair_mask(4 * word + 2);
  const __half2 even = row.even[word];
  const __half2 odd = row.odd[word];
  return {
      combine(unless_cut(before, row.left_of_even(word), even), even,
              unless_cut(between, odd, even)),
      combine(unless_cut(between, even, odd), odd, unless_cut(after, row.right_of_odd(word), odd))};
}

// [edges]
template <int Words>
__device__ Bytes<Words> edges_of(const Row<Words>& above, const Row<Words>& middle,
                                 const Row<Words>& below, RowStarts starts = {}) {
  const Row<Words> sums = combined(above, middle, below, smooth);
  const Row<Words> rises = combined(above, middle, below, slope);
  Bytes<Words> edges;
  CASEBOOK_UNROLL
  for (int word = 0; word < Words; ++word) {
    const auto [across_even, across_odd] = combined_along(sums, word, starts, slope);
    const auto [down_even, down_odd] = combined_along(rises, word, starts, smooth);
    edges.words[word] =
        permute_bytes(levels(across_even, down_even), levels(across_odd, down_odd), 0x6240);
  }
  return edges;
}
// [/edges]

}  // namespace casebook::sobel_pow
