// A few neighbouring pixels, four to a word.
#pragma once

#include "case.hpp"
#include "casebook/gpu/intrinsics.hpp"

namespace casebook::sobel_pow {

template <int Words>
struct alignas(4 * Words) Bytes {
  u32 words[Words];
};

// With the pixel on either side. Only the low byte of `after` counts.
template <int Words>
struct Stretch {
  Bytes<Words> own;
  u32 before;
  u32 after;
};

// Bit i is set when pixel i of a stretch is the first of an image's row, and so is cut off from
// pixel i - 1.
struct RowStarts {
  u32 bits = 0;

  // The low half is all ones if `pixel` starts a row, and the high half if `pixel` + 2 does.
  [[nodiscard]] CASEBOOK_INLINE u32 pair_mask(int pixel) const {
    const u32 twice = (bits & 0xffff) | (bits >> 2 << 16);
    // The shift makes each bit the sign of its byte, and the permutation spreads that sign.
    return permute_bytes(twice << (7 - pixel % 8), 0, pixel < 8 ? 0xaa88 : 0xbb99);
  }
};

}  // namespace casebook::sobel_pow
