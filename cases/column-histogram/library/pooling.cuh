// Atomics on one cell take turns, and in real data neighbours often share a bin. The lanes that do
// can add their weights together first.
#pragma once

#include "casebook/gpu/launch.cuh"

namespace casebook::column_histogram {

// For an element that is left out.
template <class Cell>
inline constexpr Cell no_cell = ~Cell{0};

// All of `lanes` call it. It gives the cell to which this lane must still add `weight`, if any.
template <class Cell>
__device__ Cell pooled(u32 lanes, Cell cell, float& weight) {
  // Finding the equals is slow where there are none, so a look at the neighbours comes first.
  constexpr int least_equal_lanes = 4;
  const bool counts = cell != no_cell<Cell>;
  const auto low_bits = static_cast<u32>(cell);
  const bool is_like_neighbour = low_bits == __shfl_xor_sync(lanes, low_bits, 1);
  if (__popc(__ballot_sync(lanes, counts && is_like_neighbour)) < least_equal_lanes) {
    return cell;
  }

  // Each lane points to its next equal. Every round doubles the stretch that it has summed.
  const u32 equals = __match_any_sync(lanes, cell);
  int next = counts ? __ffs(static_cast<int>(equals & ~1U << lane_in_warp())) - 1 : -1;
  while (__any_sync(lanes, next >= 0)) {
    const int source = next >= 0 ? next : static_cast<int>(lane_in_warp());
    const float more = __shfl_sync(lanes, weight, source);
    weight += next >= 0 ? more : 0;
    next = __shfl_sync(lanes, next, source);
  }
  const bool is_first = (equals & ~(~0U << lane_in_warp())) == 0;
  return is_first ? cell : no_cell<Cell>;
}

}  // namespace casebook::column_histogram
