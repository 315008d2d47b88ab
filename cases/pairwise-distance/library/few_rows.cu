// One matrix has few rows, as when queries meet a database. They wait in shared memory, and the
// other matrix streams past them from DRAM straight into registers.
#include <algorithm>

#include "fours.cuh"
#include "sides.cuh"

namespace casebook::pairwise_distance {
namespace {

constexpr unsigned thread_pairs = 32;
template <unsigned Few>
constexpr unsigned block_threads = 16 * Few;

// Adds up each of `sums` over a row's lanes, and deals the totals out among them in order, into the
// front of the array. Each step halves what a lane keeps, so it takes about one shuffle per sum.
template <unsigned Lanes, unsigned Count>
__device__ void share_out_totals(float* sums) {
  if constexpr (Lanes > 1) {
    const bool keeps_back = (threadIdx.x & Lanes / 2) != 0;
    CASEBOOK_UNROLL
    for (unsigned i = 0; i < Count / 2; ++i) {
      const float kept = keeps_back ? sums[i + Count / 2] : sums[i];
      const float given = keeps_back ? sums[i] : sums[i + Count / 2];
      sums[i] = kept + __shfl_xor_sync(whole_warp, given, Lanes / 2);
    }
    share_out_totals<Lanes / 2, Count / 2>(sums);
  }
}

// A block takes `Few` of the few rows, and a team of `Lanes` lanes shares some of the many.
template <bool Quads, unsigned Few, unsigned Lanes>
__global__ void __launch_bounds__(block_threads<Few>, Few == 8 ? 5 : 3)
    distance_to_few_rows(Sides sides, unsigned groups) {
  constexpr unsigned owned = thread_pairs / Few;
  constexpr unsigned threads = block_threads<Few>;
  constexpr unsigned step_depth = 4 * Lanes;
  constexpr unsigned stretch_depth = 16 * step_depth;
  constexpr unsigned warp_teams = warp_size / Lanes;
  constexpr unsigned dealt = thread_pairs / Lanes;
  __shared__ float4 stretch[Few][stretch_depth / 4];

  const auto [few, many, depth, distances] = sides;
  const unsigned first_few = blockIdx.x % groups * Few;
  const unsigned warp = blockIdx.x / groups * (threads / warp_size) + threadIdx.x / warp_size;
  const unsigned first_own = warp * warp_teams * owned + lane_in_warp() / Lanes;
  const unsigned lane = threadIdx.x % Lanes;
  const float* rows[owned];
  float4 next[owned];
  for (unsigned own = 0; own < owned; ++own) {
    rows[own] = many.row(first_own + own * warp_teams);
    next[own] = load_four<Quads>(rows[own], 4 * lane, depth);
  }

  float totals[dealt]{};
  for (unsigned start = 0; start < depth; start += stretch_depth) {
    const unsigned end = min(start + stretch_depth, depth);
    __syncthreads();
#pragma unroll 4
    for (unsigned quad = threadIdx.x; quad < Few * stretch_depth / 4; quad += threads) {
      const unsigned row = quad / (stretch_depth / 4);
      const unsigned place = quad % (stretch_depth / 4);
      stretch[row][place] = load_four<Quads>(few.row(first_few + row), start + 4 * place, end);
    }
    __syncthreads();

    float sums[thread_pairs]{};
#pragma unroll 2
    for (unsigned k = start; k < end; k += step_depth) {
      float4 held[owned];
      for (unsigned own = 0; own < owned; ++own) {
        held[own] = next[own];
        next[own] = load_four<Quads>(rows[own], k + step_depth + 4 * lane, depth);
      }
      CASEBOOK_UNROLL
      for (unsigned row = 0; row < Few; ++row) {
        const float4 other = stretch[row][(k - start) / 4 + lane];
        for (unsigned own = 0; own < owned; ++own) {
          sums[row * owned + own] =
              plus_squares(sums[row * owned + own], difference(held[own], other));
        }
      }
    }
    share_out_totals<Lanes, thread_pairs>(sums);
    for (unsigned i = 0; i < dealt; ++i) {
      totals[i] += sums[i];
    }
  }

  CASEBOOK_UNROLL
  for (unsigned i = 0; i < dealt; ++i) {
    const unsigned of_few = first_few + (lane * dealt + i) / owned;
    const unsigned of_many = first_own + (lane * dealt + i) % owned * warp_teams;
    sides.store(of_few, of_many, totals[i]);
  }
}

template <unsigned Few, unsigned Lanes>
void launch_blocks(const Matrices& matrices, cudaStream_t stream) {
  const Sides sides = sides_of(matrices);
  const auto kernel = has_rows_of_quads(matrices) ? distance_to_few_rows<true, Few, Lanes>
                                                  : distance_to_few_rows<false, Few, Lanes>;
  // Neighbouring blocks take the same of the many rows, so DRAM gives them only once.
  const unsigned groups = blocks_for(sides.few.rows, Few);
  const unsigned block_rows = block_threads<Few> / Lanes * thread_pairs / Few;
  const unsigned blocks = blocks_for(sides.many.rows, block_rows) * groups;
  kernel<<<blocks, block_threads<Few>, 0, stream>>>(sides, groups);
}

}  // namespace

void launch_few_rows(const Matrices& matrices, cudaStream_t stream) {
  const auto [few, many] = std::minmax(matrices.a_rows, matrices.b_rows);
  const bool sixteens_fit = blocks_for(few, 8) % 2 == 0;
  // Eight lanes read whole lines of the cache and make more blocks, but take longer to add up.
  if (matrices.depth > 192 || many < 32'768) {
    (sixteens_fit ? launch_blocks<16, 8> : launch_blocks<8, 8>)(matrices, stream);
  } else {
    (sixteens_fit ? launch_blocks<16, 4> : launch_blocks<8, 4>)(matrices, stream);
  }
  check_launch("distance_to_few_rows");
}

}  // namespace casebook::pairwise_distance
