// |a - b|^2 = |a|^2 + |b|^2 - 2 a.b. Where that subtraction cancels too many bits, the pair is
// summed again directly.
#pragma once

#include "casebook/gpu/intrinsics.hpp"
#include "casebook/gpu/warp_sum.cuh"
#include "split.hpp"

namespace casebook::pairwise_distance {

struct Pair {
  unsigned row;
  unsigned column;
};

// It watches over the 64 pairs of one thread.
class Guard {
 public:
  // Call it for each of the pairs in turn, with `index` from 0 to 63.
  __device__ float distance(unsigned index, float dot, RowFacts from, RowFacts to) {
    const float norms = from.squared_norm + to.squared_norm;
    return root(index, fmaf(dot * to.unit, -2 * from.unit, norms), norms, least_share);
  }

  // The same for a square that is known, and can be trusted down to a `share` of the norms.
  __device__ float root(unsigned index, float square, float norms, float share) {
    // Negative when the square can be trusted. A NaN that the GPU computes has no sign.
    const float doubt = fmaf(share, norms, -square);
    // One instruction shifts that sign into a word of them.
    trusted_[index / 32] = __funnelshift_l(__float_as_uint(doubt), trusted_[index / 32], 1);
    return approximate_sqrt(square);
  }

  // The whole warp calls it, once the distances are stored. `pair_at` says which pair an index is.
  // A thread's pairs must lie in one tile of `tiles`, or first in one and then in another.
  template <class PairAt>
  __device__ void settle(const Matrices& matrices, const TileMarks& tiles, PairAt pair_at) const {
    u64 doubtful = ~__brevll(u64{trusted_[0]} << 32 | trusted_[1]);
    if (!__any_sync(whole_warp, doubtful != 0)) {
      return;
    }
    const auto first_pair = [&] { return pair_at(__ffsll(static_cast<long long>(doubtful)) - 1); };
    // Here and in `redo`, a vote shows the compiler that the lanes agree. That saves registers.
    const float count = warp_sum(static_cast<float>(__popcll(doubtful)));
    if (__any_sync(whole_warp, count > most_redone_singly)) {
      if (doubtful != 0) {
        const Pair first = first_pair();
        const Pair last = pair_at(63 - __clzll(static_cast<long long>(doubtful)));
        tiles.mark(first.row, first.column);
        tiles.mark(last.row, last.column);
      }
      return;
    }
    while (const u32 lanes = __ballot_sync(whole_warp, doubtful != 0)) {
      const int owner = __ffs(static_cast<int>(lanes)) - 1;
      const Pair own = first_pair();
      redo(matrices, __shfl_sync(whole_warp, own.row, owner),
           __shfl_sync(whole_warp, own.column, owner));
      if (static_cast<int>(lane_in_warp()) == owner) {
        doubtful &= doubtful - 1;
      }
    }
  }

 private:
  // With more doubtful pairs than this in one warp, their whole tiles are marked instead.
  static constexpr float most_redone_singly = 16;

  // The whole warp sums one pair.
  __device__ static void redo(const Matrices& matrices, unsigned row, unsigned column) {
    if (__any_sync(whole_warp, row >= matrices.a_rows || column >= matrices.b_rows)) {
      return;
    }
    const float* from = matrices.a_row(row);
    const float* to = matrices.b_row(column);
    float sum = 0;
    for (unsigned k = lane_in_warp(); k < matrices.depth; k += warp_size) {
      sum += (from[k] - to[k]) * (from[k] - to[k]);
    }
    sum = warp_sum(sum);
    // Another lane may have stored the doubtful distance, and this store must follow that one.
    __syncwarp();
    if (lane_in_warp() == 0) {
      *matrices.cell(row, column) = sqrtf(sum);
    }
  }

  u32 trusted_[2]{};
};

}  // namespace casebook::pairwise_distance
