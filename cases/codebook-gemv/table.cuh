// The codebook in shared memory, and how a group of eight weights is decoded through it.
#pragma once

#include "case.hpp"
#include "casebook/gpu/shared_address.cuh"

namespace casebook::codebook_gemv {

// A half whose exponent is zero holds its low byte exactly, in these units.
inline constexpr float magnitude_unit = 0x1p-24F;

// [table]
struct alignas(16) Table {
  // Only two lanes of a warp read any one copy, so no more than two can meet in a bank.
  static constexpr unsigned copies = warp_size / 2;

  u32 entries[codebook_entries][copies];

  // A block calls it, with a thread for each entry. They start at different copies, to spread over
  // the banks.
  __device__ void fill(const Codebook& codebook) {
    const u8* bytes = codebook.entries[threadIdx.x];
    const u32 entry = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | u32{bytes[3]} << 24;
    auto* fours = reinterpret_cast<uint4*>(entries[threadIdx.x]);
    for (unsigned four = 0; four < copies / 4; ++four) {
      fours[(threadIdx.x + four) % (copies / 4)] = {entry, entry, entry, entry};
    }
  }

  // For one of the four indices in a word. A dot product of bytes gives own + 64 * index in one
  // instruction.
  [[nodiscard]] __device__ u32 look_up(u32 indices, unsigned which) const {
    const u32 own = shared_address(&entries[0][threadIdx.x % copies]);
    const u32 address = __dp4a(indices, u32{sizeof entries[0]} << 8 * which, own);
    return *static_cast<const u32*>(__cvta_shared_to_generic(address));
  }
};
// [/table]

// [group]
// Eight weights without their scale, as halves, two to a register.
struct Group {
  u32 pairs[group_weights / 2];
};

__device__ inline Group decode_group(const Table& table, u32 indices, u32 seven_signs) {
  // Each product moves four of the signs to the top bits of four bytes.
  constexpr u32 top_bits = 0x80808080;
  const u32 first_signs = (seven_signs * 0x10204080) & top_bits;
  const u32 last_signs =
      (seven_signs * 0x00020408 + (static_cast<u32>(__popc(seven_signs)) << 31)) & top_bits;
  const u32 first = table.look_up(indices, 0);
  const u32 last = table.look_up(indices, 1);
  // Each half gets a magnitude as its low byte, and a sign as its high byte.
  return {{__byte_perm(first, first_signs, 0x5140), __byte_perm(first, first_signs, 0x7362),
           __byte_perm(last, last_signs, 0x5140), __byte_perm(last, last_signs, 0x7362)}};
}
// [/group]

}  // namespace casebook::codebook_gemv
