// The distances come from dot products, on Hopper's tensor cores, of rows that split.cu has cut
// into halves. One block stays on each SM and takes tile after tile. Its three warpgroups multiply
// with wgmma, which reads A from their registers and B from shared memory.
#include <cuda_bf16.h>

#include "casebook/gpu/dependent_launch.cuh"
#include "casebook/gpu/multiprocessors.hpp"
#include "library/guard.cuh"
#include "library/tile_walk.hpp"
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#include "library/ring.cuh"
#endif

namespace casebook::pairwise_distance {
namespace {

constexpr unsigned warp_rows = 16;
constexpr unsigned tile_warps = TileWalk::rows / warp_rows;
// A fourth warpgroup loads, and gives most of its registers to the three that multiply.
constexpr unsigned block_threads = (tile_warps + 4) * warp_size;

// Where the output's rows do not start on sectors, half of a warp's rows pass through this at a
// time.
struct alignas(16) Strip {
  // The padding keeps two rows' quads in different banks.
  float cells[warp_rows / 2][TileWalk::columns + 16];
};

// A row is deep when its chunks do not all fit in the registers. A warp then needs a strip for its
// sums too, and the ring gives up a stage so that L1 keeps its size.
template <bool Deep>
constexpr unsigned ring_stages = Deep ? 4 : 5;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

// A thread's share of one chunk of its warp's rows of A.
class HeldChunk {
 public:
  static constexpr unsigned slabs = Chunk::depth / slab_depth;

  __device__ void load(const SplitRows& a, unsigned top, unsigned index) {
    const Chunk& chunk = a.chunk(top, index);
    CASEBOOK_UNROLL
    for (unsigned part = 0; part < 2; ++part) {
      const auto* eights = chunk.pieces[part] + top % Chunk::rows / 8;
      CASEBOOK_UNROLL
      for (unsigned i = 0; i < 4 * slabs; ++i) {
        const auto* pairs = reinterpret_cast<const u32*>(eights[i % 2][i / 2]);
        pairs_[part][i / 4][i % 4] = __ldcg(pairs + lane_in_warp());
      }
    }
  }

  __device__ void start_small_products(const Chunk& b, Dots& dots, unsigned used = slabs) const {
    CASEBOOK_UNROLL
    for (unsigned slab = 0; slab < used; ++slab) {
      start_product(dots, pairs_[low_part][slab], b, high_part, slab);
      start_product(dots, pairs_[high_part][slab], b, low_part, slab);
    }
  }

  __device__ void start_large_products(const Chunk& b, Dots& dots, unsigned used = slabs) const {
    CASEBOOK_UNROLL
    for (unsigned slab = 0; slab < used; ++slab) {
      start_product(dots, pairs_[high_part][slab], b, high_part, slab);
    }
  }

  // The small products go first, while the sums are small enough to keep their last bits.
  template <unsigned Used = slabs>
  __device__ void multiply(const Chunk& b, Dots& dots) const {
    begin_products(dots);
    start_small_products(b, dots, Used);
    start_large_products(b, dots, Used);
    wait_for_products(dots);
  }

  // For a chunk from whose start the row has `depth` values left. It leaves out slabs of padding.
  template <unsigned Used = slabs>
  __device__ void multiply_up_to(unsigned depth, const Chunk& b, Dots& dots) const {
    if (Used == 1 || depth > (Used - 1) * slab_depth) {
      multiply<Used>(b, dots);
    } else if constexpr (Used > 1) {
      multiply_up_to<Used - 1>(depth, b, dots);
    }
  }

 private:
  u32 pairs_[2][slabs][4]{};
};

// Tensor cores round each sum towards zero, by an amount that grows with the sum, and over a deep
// row that would add up. So the leading bits of a thread's dots wait in its warp's strip, and the
// tensor cores add to the small remainder.
class LeadingBits {
 public:
  __device__ explicit LeadingBits(Strip& strip)
      : own_(reinterpret_cast<Eight*>(&strip) + lane_in_warp()) {}

  __device__ void take_from(Dots& dots) const {
    CASEBOOK_UNROLL
    for (unsigned eight = 0; eight < eights; ++eight) {
      Eight leading;
      CASEBOOK_UNROLL
      for (unsigned pair = 0; pair < 4; ++pair) {
        float* two = &dots[8 * eight + 2 * pair];
        leading.pairs[pair] = __floats2bfloat162_rn(two[0], two[1]);
        two[0] -= __low2float(leading.pairs[pair]);
        two[1] -= __high2float(leading.pairs[pair]);
      }
      own_[eight * warp_size] = leading;
    }
  }

  __device__ void give_back_to(Dots& dots) const {
    CASEBOOK_UNROLL
    for (unsigned eight = 0; eight < eights; ++eight) {
      const Eight leading = own_[eight * warp_size];
      CASEBOOK_UNROLL
      for (unsigned pair = 0; pair < 4; ++pair) {
        dots[8 * eight + 2 * pair] += __low2float(leading.pairs[pair]);
        dots[8 * eight + 2 * pair + 1] += __high2float(leading.pairs[pair]);
      }
    }
  }

 private:
  struct alignas(16) Eight {
    __nv_bfloat162 pairs[4];
  };
  static constexpr unsigned eights = sizeof(Dots) / sizeof(float) / 8;
  static_assert(eights * warp_size * sizeof(Eight) <= sizeof(Strip));

  Eight* own_;
};

constexpr unsigned sixteens = TileWalk::columns / 16;

// A thread has two of its warp's rows, and in each of them four of every 16 columns. Its pair
// `index` is in the row `index / 4 % 2`.
__device__ Pair own_pair(unsigned index) {
  return {row_at_place(lane_in_warp() / 4) + index / 4 % 2 * row_at_place(8),
          index / 8 * 16 + lane_in_warp() % 4 * 4 + index % 4};
}

// Pairs `first` to `first + 3`, which are neighbours.
__device__ float4 four_distances(Guard& guard, const Dots& dots, unsigned first, RowFacts from,
                                 const RowFacts* to) {
  const float* own = &dots[first / 8 * 8 + first / 4 % 2 * 2];
  return {guard.distance(first, own[0], from, to[0]),
          guard.distance(first + 1, own[1], from, to[1]),
          guard.distance(first + 2, own[4], from, to[2]),
          guard.distance(first + 3, own[5], from, to[3])};
}

// The lanes store the row's cells in order of their addresses, from the start of a line of the
// cache. So only the sectors at its two ends are filled in part.
__device__ void store_row(float* cells, const float* distances, unsigned columns) {
  const unsigned shift = reinterpret_cast<std::uintptr_t>(cells) / sizeof(float) % warp_size;
  const int first = static_cast<int>(lane_in_warp() - shift);
  float* to = cells + first;
  const float* from = distances + first;
  const int room = static_cast<int>(columns) - first;
  // The lanes that would lie before the first cell take the last ones.
  const int wrapped = first < 0 ? TileWalk::columns : 0;
  CASEBOOK_UNROLL
  for (const int step : {wrapped, warp_size, 2 * warp_size, 3 * warp_size}) {
    store_if(step < room, to + step, from[step]);
  }
}

// The strip holds each thread's first row, or each thread's second.
__device__ void store_strip(const Matrices& matrices, Pair corner, const Strip& strip,
                            unsigned own_row) {
  const unsigned columns = min(matrices.b_rows - corner.column, TileWalk::columns);
  const unsigned rows = matrices.a_rows - corner.row;
  __syncwarp();
#pragma unroll 2
  for (unsigned place = 0; place < 8; ++place) {
    const unsigned row = row_at_place(8 * own_row + place);
    store_row(matrices.cell(corner.row + row, corner.column), strip.cells[place],
              row < rows ? columns : 0);
  }
  __syncwarp();
}

__device__ float4& own_quad(Strip& strip, unsigned sixteen) {
  return reinterpret_cast<float4&>(strip.cells[lane_in_warp() / 4][own_pair(8 * sixteen).column]);
}

// The warp's 16 by 128 distances, from `corner` on. With `Quads`, a thread stores four at once.
template <bool Quads>
__device__ void store_distances(const Matrices& matrices, const TileMarks& tiles, Pair corner,
                                const Dots& dots, const RowFacts (&from)[2],
                                const RowFacts* b_facts, Strip& strip) {
  const auto pair_at = [corner](unsigned index) {
    const Pair own = own_pair(index);
    return Pair{corner.row + own.row, corner.column + own.column};
  };
  float* const starts[]{matrices.cell(pair_at(0).row, pair_at(0).column),
                        matrices.cell(pair_at(4).row, pair_at(4).column)};
  Guard guard;
  float4 second_row[sixteens];
  CASEBOOK_UNROLL
  for (unsigned sixteen = 0; sixteen < sixteens; ++sixteen) {
    struct alignas(16) Four {
      RowFacts facts[4];
    };
    const Four to = *reinterpret_cast<const Four*>(b_facts + own_pair(8 * sixteen).column);
    CASEBOOK_UNROLL
    for (unsigned row = 0; row < 2; ++row) {
      const unsigned first = 8 * sixteen + 4 * row;
      const float4 four = four_distances(guard, dots, first, from[row], to.facts);
      if constexpr (!Quads) {
        (row == 0 ? own_quad(strip, sixteen) : second_row[sixteen]) = four;
      } else if (pair_at(first).row < matrices.a_rows && pair_at(first).column < matrices.b_rows) {
        // A streaming store leaves L2 to the split rows.
        __stcs(reinterpret_cast<float4*>(starts[row] + 16 * sixteen), four);
      }
    }
  }
  if constexpr (!Quads) {
    store_strip(matrices, corner, strip, 0);
    CASEBOOK_UNROLL
    for (unsigned sixteen = 0; sixteen < sixteens; ++sixteen) {
      own_quad(strip, sixteen) = second_row[sixteen];
    }
    store_strip(matrices, corner, strip, 1);
  }
  guard.settle(matrices, tiles, pair_at);
}

// A warp's rows of A, two chunks at a time.
class HeldRows {
 public:
  __device__ void load(const SplitRows& a, unsigned top) {
    even_.load(a, top, 0);
    if (a.chunks_deep > 1) {
      odd_.load(a, top, 1);
    }
  }

  // For rows that are all held. The small products of both chunks go before any large one.
  __device__ void multiply_whole(const SplitRows& a, Ring<ring_stages<false>>& ring,
                                 Dots& dots) const {
    ring.take_next();
    const Chunk& first = ring.held().chunk;
    if (a.chunks_deep == 1) {
      even_.multiply(first, dots);
      return;
    }
    begin_products(dots);
    even_.start_small_products(first, dots);
    wait_for_products(dots);
    ring.take_another();
    const Chunk& second = ring.held().chunk;
    begin_products(dots);
    odd_.start_small_products(second, dots);
    even_.start_large_products(first, dots);
    odd_.start_large_products(second, dots);
    wait_for_products(dots);
    ring.give_up_older();
  }

  // It ends with the first chunks of the rows from `next_top` on their way.
  __device__ void multiply_deep(const SplitRows& a, unsigned depth, unsigned top, unsigned next_top,
                                Ring<ring_stages<true>>& ring, Strip& strip, Dots& dots) {
    const auto add_chunk = [&](HeldChunk& held, unsigned index) {
      ring.take_next();
      held.multiply_up_to(depth - index * Chunk::depth, ring.held().chunk, dots);
      // Load what these registers are next needed for.
      const bool in_tile = index + 2 < a.chunks_deep;
      held.load(a, in_tile ? top : next_top, in_tile ? index + 2 : index % 2);
    };
    const LeadingBits leading(strip);
    for (unsigned index = 0; index < a.chunks_deep; index += 2) {
      add_chunk(even_, index);
      if (index + 1 < a.chunks_deep) {
        add_chunk(odd_, index + 1);
      }
      if (index > 0) {
        leading.give_back_to(dots);
      }
      if (index + 2 < a.chunks_deep) {
        leading.take_from(dots);
      }
    }
    // Other lanes may now write their distances to the strip.
    __syncwarp();
  }

 private:
  HeldChunk even_;
  HeldChunk odd_;
};

template <bool Quads, bool Deep>
__device__ void multiply_tiles(const Matrices& matrices, const Scratch& scratch,
                               const TileWalk& walk, Ring<ring_stages<Deep>>& ring, unsigned warp,
                               Strip& strip) {
  // A warp past A's last row must still take part in wgmma, so it multiplies the first rows.
  const auto top_of = [&](unsigned tile) { return walk.top(tile) + warp * warp_rows; };
  const auto or_first = [&](unsigned top) { return top < matrices.a_rows ? top : 0; };
  unsigned tile = walk.first(blockIdx.x);
  HeldRows rows;
  rows.load(scratch.a, or_first(top_of(tile)));

  for (; tile < walk.end(blockIdx.x); tile += walk.step()) {
    const unsigned top = top_of(tile);
    const unsigned next_top = top_of(tile + walk.step());
    const RowFacts* a_facts = scratch.a.facts + or_first(top);
    const RowFacts from[]{a_facts[own_pair(0).row], a_facts[own_pair(4).row]};
    Dots dots{};
    if constexpr (Deep) {
      rows.multiply_deep(scratch.a, matrices.depth, or_first(top), or_first(next_top), ring, strip,
                         dots);
    } else {
      // Turns keep the warpgroups out of step, so that two store while the third multiplies. Deep
      // rows take none: the ring could not hold a whole tile for the last warpgroup.
      const unsigned warpgroup = warp / 4;
      if (warpgroup > 0 || tile != walk.first(blockIdx.x)) {
        wait_for_turn(warpgroup);
      }
      rows.multiply_whole(scratch.a, ring, dots);
      if (warpgroup < 2 || tile + walk.step() < walk.end(blockIdx.x)) {
        pass_turn_from(warpgroup);
      }
      if (next_top != top) {
        rows.load(scratch.a, or_first(next_top));
      }
    }
    if (top < matrices.a_rows) {
      store_distances<Quads>(matrices, scratch.tiles, {top, walk.left(tile)}, dots, from,
                             ring.held().facts, strip);
    }
  }
}

template <unsigned Stages>
__device__ void load_tiles(const SplitRows& b, const TileWalk& walk, Ring<Stages>& ring) {
  for (unsigned tile = walk.first(blockIdx.x); tile < walk.end(blockIdx.x); tile += walk.step()) {
    const unsigned left = walk.left(tile);
    for (unsigned index = 0; index < b.chunks_deep; ++index) {
      ring.fill(b.chunk(left, index), b.facts + left);
    }
  }
}

#endif

template <bool Quads, bool Deep>
__global__ void __launch_bounds__(block_threads, 1)
    distance_by_warpgroups(Matrices matrices, Scratch scratch, TileWalk walk) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ __align__(128) RingStage stages[];
  __shared__ RingBarriers<ring_stages<Deep>> barriers;
  Ring ring(stages, barriers, tile_warps);
  let_next_kernel_start();
  wait_for_previous_kernel();
  if (scratch.is_crowded()) {
    return;
  }

  // The shuffle tells the compiler that the whole warp takes the same branch.
  const unsigned warp = __shfl_sync(whole_warp, threadIdx.x / warp_size, 0);
  if (warp < tile_warps) {
    grow_registers_to<160>();
    Strip& strip = reinterpret_cast<Strip*>(stages + ring_stages<Deep>)[warp];
    multiply_tiles<Quads, Deep>(matrices, scratch, walk, ring, warp, strip);
  } else {
    shrink_registers_to<32>();
    if (threadIdx.x == tile_warps * warp_size) {
      load_tiles(scratch.b, walk, ring);
    }
  }
#endif
}

template <bool Deep>
void launch_tiles(const Matrices& matrices, const Scratch& scratch, cudaStream_t stream) {
  const bool quads = is_aligned(matrices.distances, sector_bytes) &&
                     matrices.distances_pitch * sizeof(float) % sector_bytes == 0 &&
                     matrices.b_rows % 4 == 0;
  const auto kernel =
      quads ? distance_by_warpgroups<true, Deep> : distance_by_warpgroups<false, Deep>;
  const size_t strips = quads && !Deep ? 0 : tile_warps;
  const size_t shared = ring_stages<Deep> * sizeof(RingStage) + strips * sizeof(Strip);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(shared)),
        "allow a kernel its shared memory");
  const TileWalk walk(matrices.a_rows, matrices.b_rows, scratch.a.chunks_deep,
                      usable_multiprocessors(stream));
  launch_dependent_with_shared(kernel, walk.blocks(), block_threads, shared, stream, matrices,
                               scratch, walk);
}

}  // namespace

// The loaded code decides, not the GPU: built for anything but sm_90a, the kernel is empty.
bool has_warpgroup_products() {
  return loaded_code(distance_by_warpgroups<true, false>).sharedSizeBytes > 0;
}

void launch_warpgroup_products(const Matrices& matrices, const Scratch& scratch,
                               cudaStream_t stream) {
  if (scratch.a.chunks_deep > TileWalk::held_chunks) {
    launch_tiles<true>(matrices, scratch, stream);
  } else {
    launch_tiles<false>(matrices, scratch, stream);
  }
}

}  // namespace casebook::pairwise_distance
