// The online softmax of 16 queries, in a warp's registers. A lane has parts of two of their rows,
// one in each half of a fragment, and shares each row with three neighbours.
#pragma once

#include <numbers>

#include "casebook/gpu/intrinsics.hpp"
#include "tile.cuh"

namespace casebook::attention_scores {

inline constexpr unsigned strip_rows = 16;
// The GPU's exponential is a power of 2. One factor changes the base and scales the score.
inline constexpr float to_exponent = std::numbers::log2e_v<float> / 8;
static_assert(posted_head_size == 8 * 8);
// An exponent may pass its row's peak by so much, since 16 bits still hold a weight of 2^8.
inline constexpr float headroom = 8;

// Of a strip's queries with `Keys` keys, before scaling.
template <unsigned Keys>
struct StripScores {
  Sums eights[Keys / 8]{};

  // The strip's first query comes `lead` tokens after the first key.
  __device__ void hide_later_keys(int lead) {
    const int lane = lane_in_warp();
    const int last_seen = lead + lane / 4 - lane % 4 * 2;
    CASEBOOK_UNROLL
    for (int key = 0; key < Keys; key += 8) {
      for (int half = 0; half < 2; ++half) {
        for (int side = 0; side < 2; ++side) {
          float& score = eights[key / 8].at[half][side];
          score = key + side - 8 * half > last_seen ? -INFINITY : score;
        }
      }
    }
  }

  // Among this lane's scores only.
  [[nodiscard]] __device__ float highest_exponent(int half) const {
    float highest = fmaxf(eights[0].at[half][0], eights[0].at[half][1]);
    CASEBOOK_UNROLL
    for (unsigned eight = 1; eight < Keys / 8; ++eight) {
      highest = fmaxf(highest, fmaxf(eights[eight].at[half][0], eights[eight].at[half][1]));
    }
    return highest * to_exponent;
  }
};

struct Strip {
  Left queries[row_slices];
  Sums sums[row_pieces]{};
  // Every column of it holds the row's total weight.
  Sums totals{};
  float peaks[2]{-INFINITY, -INFINITY};

  template <unsigned Keys>
  [[nodiscard]] __device__ bool is_outgrown_by(const StripScores<Keys>& scores) const {
    return fmaxf(scores.highest_exponent(0) - peaks[0], scores.highest_exponent(1) - peaks[1]) >
           headroom;
  }

  // The whole warp must call it.
  template <unsigned Keys>
  __device__ void raise_peaks(const StripScores<Keys>& scores) {
    CASEBOOK_UNROLL
    for (int half = 0; half < 2; ++half) {
      float peak = fmaxf(peaks[half], scores.highest_exponent(half));
      peak = fmaxf(peak, __shfl_xor_sync(whole_warp, peak, 1));
      peak = fmaxf(peak, __shfl_xor_sync(whole_warp, peak, 2));
      const float shrink = power_of_2(peaks[half] - peak);
      peaks[half] = peak;
      for (int side = 0; side < 2; ++side) {
        totals.at[half][side] *= shrink;
        CASEBOOK_UNROLL
        for (Sums& piece : sums) {
          piece.at[half][side] *= shrink;
        }
      }
    }
  }

  // For 16 of the keys. Two fragments of sums lie in the lanes just as one left factor must, so
  // no score leaves its lane. A product with ones adds up the weights.
  // [weigh]
  template <unsigned Keys>
  __device__ Left weigh(const StripScores<Keys>& scores, unsigned first_key) {
    Left weights{};
    CASEBOOK_UNROLL
    for (unsigned pair = 0; pair < 4; ++pair) {
      const float* two = scores.eights[first_key / 8 + pair / 2].at[pair % 2];
      weights.pairs[pair] = pair_of(power_of_2(two[0] * to_exponent - peaks[pair % 2]),
                                    power_of_2(two[1] * to_exponent - peaks[pair % 2]));
    }
    constexpr u32 two_ones = 0x3c00'3c00;
    multiply_add(totals, weights, {{two_ones, two_ones}});
    return weights;
  }
  // [/weigh]

  template <unsigned Rows>
  __device__ void put_means(Tile<Rows>& tile, unsigned top) const {
    const unsigned lane = lane_in_warp();
    CASEBOOK_UNROLL
    for (unsigned half = 0; half < 2; ++half) {
      const float share = __fdividef(1, totals.at[half][0]);
      CASEBOOK_UNROLL
      for (unsigned piece = 0; piece < row_pieces; ++piece) {
        const float* two = sums[piece].at[half];
        auto* pairs = reinterpret_cast<u32*>(&tile.at(top + 8 * half, lane / 4, piece));
        pairs[lane % 4] = pair_of(two[0] * share, two[1] * share);
      }
    }
  }
};

}  // namespace casebook::attention_scores
