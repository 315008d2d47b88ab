// How the fragments of a product are loaded from shared memory.
#pragma once

#include "casebook/gpu/half_product.cuh"
#include "casebook/kernel.hpp"

namespace casebook::attention_scores {

// Four 8 by 8 matrices from shared memory. Each lane gives the address of one of their 32 rows.
template <bool transposed>
__device__ __forceinline__ void load_matrices(u32& first, u32& second, u32& third, u32& fourth,
                                              u32 row_address) {
  if constexpr (transposed) {  // NOLINT(bugprone-branch-clone): the instructions differ.
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(first), "=r"(second), "=r"(third), "=r"(fourth)
                 : "r"(row_address)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(first), "=r"(second), "=r"(third), "=r"(fourth)
                 : "r"(row_address)
                 : "memory");
  }
}

}  // namespace casebook::attention_scores
