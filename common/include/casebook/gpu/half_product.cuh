// The tensor cores' product, with the registers that hold its factors and sums. In each 8 by 8
// matrix of a fragment, a lane holds two neighbours of row lane / 4, from column lane % 4 * 2.
#pragma once

#include <cuda_fp16.h>

#include "casebook/gpu/portable.hpp"

namespace casebook {

// The left factor, 16 by 16: the upper and lower halves of its first 8 columns, then of the rest.
struct Left {
  u32 pairs[4];
};

// The right factor, 16 by 8. It is held transposed.
struct Right {
  u32 pairs[2];
};

// 16 by 8 floats: the lane's two in the upper half, and its two in the lower.
struct Sums {
  float at[2][2];
};

__device__ __forceinline__ void multiply_add(Sums& sums, const Left& left, const Right& right) {
  float* upper = sums.at[0];
  float* lower = sums.at[1];
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
      : "r"(left.pairs[0]), "r"(left.pairs[1]), "r"(left.pairs[2]), "r"(left.pairs[3]),
        "r"(right.pairs[0]), "r"(right.pairs[1]));
#else
  CASEBOOK_UNROLL
  for (int part = 0; part < 2; ++part) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
        : "r"(left.pairs[2 * part]), "r"(left.pairs[2 * part + 1]), "r"(right.pairs[part]));
  }
#endif
}

// Two floats, rounded to 16 bits each, in one register.
__device__ __forceinline__ u32 pair_of(float first, float second) {
  const __half2_raw pair = __floats2half2_rn(first, second);
  u32 bits = 0;
  memcpy(&bits, &pair, sizeof bits);
  return bits;
}

}  // namespace casebook
