// A small problem, or one with hardly any rows on one side, has nothing to gain from shared memory.
// A team of lanes takes a few pairs and loads their rows straight into registers, so it waits for
// memory only once or twice, and for no barrier.
#include <algorithm>

#include "casebook/gpu/warp_sum.cuh"
#include "fours.cuh"
#include "sides.cuh"

namespace casebook::pairwise_distance {
namespace {

constexpr unsigned block_threads = 128;

// A lane's four of the `4 * Lanes` values from `start`, with zeros past the row's end.
template <bool Quads, unsigned Lanes>
__device__ float4 own_four(const float* row, unsigned start, unsigned depth) {
  const unsigned first = start + threadIdx.x % Lanes * (Quads ? 4 : 1);
  const float* own = row + first;
  if constexpr (Quads) {
    return first < depth ? __ldg(reinterpret_cast<const float4*>(own)) : float4{};
  } else {
    const auto at = [&](unsigned k) { return first + k < depth ? __ldg(own + k) : 0; };
    return {at(0), at(Lanes), at(2 * Lanes), at(3 * Lanes)};
  }
}

// A team takes `Few` by `Many` pairs, and each of its lanes loads `Steps` fours of a row at once.
template <bool Quads, unsigned Lanes, unsigned Few, unsigned Many, unsigned Steps>
__global__ void distance_by_teams(Sides sides) {
  const unsigned first_few = blockIdx.y * Few;
  const unsigned first_many = (blockIdx.x * (block_threads / Lanes) + threadIdx.x / Lanes) * Many;
  const float* rows[Many + Few];
  for (unsigned row = 0; row < Many + Few; ++row) {
    rows[row] =
        row < Many ? sides.many.row(first_many + row) : sides.few.row(first_few + row - Many);
  }

  float totals[Few * Many]{};
#pragma unroll 1
  for (unsigned start = 0; start < sides.depth; start += Steps * 4 * Lanes) {
    float4 fours[Many + Few][Steps];
    CASEBOOK_UNROLL
    for (unsigned row = 0; row < Many + Few; ++row) {
      for (unsigned step = 0; step < Steps; ++step) {
        fours[row][step] = own_four<Quads, Lanes>(rows[row], start + step * 4 * Lanes, sides.depth);
      }
    }
    // Without this, the compiler waits for the first loads before it starts the last.
    __syncwarp();
    CASEBOOK_UNROLL
    for (unsigned pair = 0; pair < Few * Many; ++pair) {
      const auto& from = fours[pair % Many];
      const auto& to = fours[Many + pair / Many];
      float sum = 0;
      for (unsigned step = 0; step < Steps; ++step) {
        sum = plus_squares(sum, difference(from[step], to[step]));
      }
      totals[pair] += sum;
    }
  }

  for (float& total : totals) {
    total = warp_sum<Lanes>(total);
  }
  if (threadIdx.x % Lanes == 0) {
    CASEBOOK_UNROLL
    for (unsigned pair = 0; pair < Few * Many; ++pair) {
      sides.store(first_few + pair / Many, first_many + pair % Many, totals[pair]);
    }
  }
}

// With the fewest lanes that cover a row in `turns` turns, and a warp at most.
template <unsigned Few, unsigned Many, unsigned Steps, unsigned Lanes = 1>
void launch_teams_of(const Matrices& matrices, unsigned turns, cudaStream_t stream) {
  if (matrices.depth <= turns * Steps * 4 * Lanes || Lanes == warp_size) {
    const Sides sides = sides_of(matrices);
    const auto kernel = has_rows_of_quads(matrices)
                            ? distance_by_teams<true, Lanes, Few, Many, Steps>
                            : distance_by_teams<false, Lanes, Few, Many, Steps>;
    const dim3 blocks(blocks_for(sides.many.rows, block_threads / Lanes * Many),
                      blocks_for(sides.few.rows, Few));
    kernel<<<blocks, block_threads, 0, stream>>>(sides);
  } else if constexpr (Lanes < warp_size) {
    launch_teams_of<Few, Many, Steps, 2 * Lanes>(matrices, turns, stream);
  }
}

}  // namespace

// The fewer the pairs, the more lanes each needs if the SMs are to have work. With more, a team
// takes several, so that a value that it loads serves them all.
void launch_teams(const Matrices& matrices, cudaStream_t stream) {
  const size_t pairs = size_t{matrices.a_rows} * matrices.b_rows;
  const unsigned few = std::min(matrices.a_rows, matrices.b_rows);
  const bool is_deep = matrices.depth > deep_for_teams;
  const unsigned turns = pairs <= 32'768 || matrices.depth > 2 * deep_for_teams ? 1 : 2;
  if (few == 1 || pairs <= 8192) {
    (is_deep ? launch_teams_of<1, 1, 4, 16> : launch_teams_of<1, 1, 2>)(matrices, 1, stream);
  } else if (few == 2 || pairs * matrices.depth <= size_t{1} << 20) {
    launch_teams_of<2, 1, 1>(matrices, turns, stream);
  } else if (pairs > size_t{1} << 17 && matrices.depth > most_short_depth) {
    launch_teams_of<4, 2, 2, 4>(matrices, matrices.depth <= 64 ? 2 : 4, stream);
  } else {
    (is_deep ? launch_teams_of<4, 2, 2, 16> : launch_teams_of<4, 1, 1>)(matrices, turns, stream);
  }
  check_launch("distance_by_teams");
}

}  // namespace casebook::pairwise_distance
