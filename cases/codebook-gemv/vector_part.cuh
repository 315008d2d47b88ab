// The 256 values of a vector that go with one pack, as right factors for the tensor cores.
//
// A team of four lanes takes four runs of a row at a time. Each run has two of the factor's eight
// columns, and is zero in the others. One holds its values rounded to halves, and the other what
// that rounding lost. A lane's two sums are then those of its own run.
#pragma once

#include "case.hpp"
#include "casebook/gpu/half_product.cuh"

namespace casebook::codebook_gemv {

inline constexpr int team_lanes = 4;
inline constexpr int lane_runs = pack_runs / team_lanes;

__device__ inline int team() {
  return static_cast<int>(lane_in_warp() / team_lanes);
}

__device__ inline int place_in_team() {
  return static_cast<int>(lane_in_warp() % team_lanes);
}

__device__ inline int own_run(int turn) {
  return turn * team_lanes + place_in_team();
}

struct VectorPart {
  // Each lane's group, rounded and then what was lost. The extra one spreads them over the banks.
  using Exchange = uint4[2][warp_size + 1];

  Right factors[lane_runs][run_groups][2];
  // What a 1 stands for in each of the lane's runs.
  float units[lane_runs];

  // The whole warp calls it. Columns past the vector's end are 0.
  __device__ void load(const float* vector, int first, int columns, Exchange& exchange) {
    float values[group_weights];
    float largest = 0;
    for (int place = 0; place < group_weights; ++place) {
      const int column = first + static_cast<int>(lane_in_warp()) * group_weights + place;
      values[place] = column < columns ? __ldg(vector + column) : 0;
      largest = fmaxf(largest, fabsf(values[place]));
    }
    for (int distance = 1; distance < run_groups; distance *= 2) {
      largest = fmaxf(largest, __shfl_xor_sync(whole_warp, largest, distance));
    }
    // A power of two brings the run's largest value just under 2^15, since a half ends at 2^16.
    const u32 exponent = max(__float_as_uint(largest) >> 23, 15U) - 14;
    const float scale = __uint_as_float((254 - exponent) << 23);

    u32 high[4];
    u32 low[4];
    for (int pair = 0; pair < 4; ++pair) {
      const float one = values[2 * pair] * scale;
      const float other = values[2 * pair + 1] * scale;
      high[pair] = pair_of(one, other);
      low[pair] = pair_of(one - __half2float(__ushort_as_half(high[pair])),
                          other - __half2float(__ushort_as_half(high[pair] >> 16)));
    }
    __syncwarp();
    exchange[0][lane_in_warp()] = {high[0], high[1], high[2], high[3]};
    exchange[1][lane_in_warp()] = {low[0], low[1], low[2], low[3]};
    __syncwarp();

    // A team holds one column of the factor.
    const bool is_own_column = team() / 2 == place_in_team();
    CASEBOOK_UNROLL
    for (int turn = 0; turn < lane_runs; ++turn) {
      const int first_group = own_run(turn) * run_groups;
      units[turn] = __uint_as_float(__shfl_sync(whole_warp, exponent, first_group) << 23);
      CASEBOOK_UNROLL
      for (int group = 0; group < run_groups; ++group) {
        const uint4 eight = is_own_column ? exchange[team() % 2][first_group + group] : uint4{};
        factors[turn][group][0] = {{eight.x, eight.y}};
        factors[turn][group][1] = {{eight.z, eight.w}};
      }
    }
  }
};

}  // namespace casebook::codebook_gemv
