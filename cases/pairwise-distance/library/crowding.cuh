// Where near pairs are common, as among a photograph's patches, the guard would mark nearly every
// tile, and the products of halves would be wasted. A small sample tells. Only speed rests on it.
#pragma once

#include "centre.hpp"
#include "fours.cuh"
#include "split.hpp"

namespace casebook::pairwise_distance {

// A block calls it, with a thread for each pair of the sampled rows.
template <bool Quads>
__device__ void judge_crowding(const Matrices& matrices, Crowding& crowding) {
  constexpr unsigned quads = 32;
  // Of 256. The guard starts to mark tiles at about 2. Direct sums cost more, so they need more.
  constexpr int least_near_pairs = 2;
  constexpr int least_equal_pairs = 6;
  // An odd pitch keeps neighbouring rows in different banks.
  __shared__ float4 from[sampled_rows][quads + 1];
  __shared__ float4 to[sampled_rows][quads + 1];
  __shared__ __align__(16) float centre[4 * quads];

  const unsigned row = threadIdx.x / sampled_rows;
  const unsigned lane = threadIdx.x % sampled_rows;
  // A and B may be one matrix, so A's sample lies between the rows of B's.
  const unsigned a_step = sample_step(matrices.a_rows);
  const float* a_row = matrices.a_row(row * a_step + a_step / 2);
  const float* b_row = matrices.b_row(row * sample_step(matrices.b_rows));
  CASEBOOK_UNROLL
  for (unsigned first = 0; first < quads; first += sampled_rows) {
    const unsigned quad = first + lane;
    from[row][quad] = load_four<Quads>(a_row, 4 * quad, matrices.depth);
    to[row][quad] = load_four<Quads>(b_row, 4 * quad, matrices.depth);
  }
  if (const unsigned k = threadIdx.x; k < 4 * quads) {
    centre[k] = k < matrices.depth ? centre_of_column(matrices, k) : 0;
  }
  __syncthreads();

  float square = 0;
  float norms = 0;
#pragma unroll 2
  for (unsigned quad = 0; quad < quads; ++quad) {
    const float4 middle = reinterpret_cast<const float4*>(centre)[quad];
    square = plus_squares(square, difference(from[row][quad], to[lane][quad]));
    norms = plus_squares(norms, difference(from[row][quad], middle));
  }
  // Near rows have about the same norm.
  const int near_pairs = __syncthreads_count(square < least_share * 2 * norms);
  const int equal_pairs = __syncthreads_count(square <= least_share_in_doubles * 2 * norms);
  if (threadIdx.x == 0) {
    const Crowding of_near = near_pairs >= least_near_pairs ? Crowding::near : Crowding::sparse;
    crowding = equal_pairs >= least_equal_pairs ? Crowding::equal : of_near;
  }
}

}  // namespace casebook::pairwise_distance
