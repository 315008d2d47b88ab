// The last of the three launches on tensor cores: it works out the marked tiles again, in doubles
// where tensor cores are fast at those, and otherwise by direct sums.
#include <algorithm>

#include "../direct_tile.cuh"
#include "casebook/gpu/dependent_launch.cuh"
#include "casebook/gpu/multiprocessors.hpp"
#include "in_doubles.cuh"

namespace casebook::pairwise_distance {
namespace {

constexpr unsigned side = TileMarks::side;
static_assert(side == WideTile::rows);
constexpr unsigned direct_blocks_per_sm = 4;

// Calls `work` with each of the block's share of so many pieces that `is_due`. Usually none is, so
// the warp asks about 32 at once.
template <class IsDue, class Work>
__device__ void for_each_due(size_t count, IsDue is_due, Work work) {
  for (unsigned first = blockIdx.x; first < count; first += warp_size * gridDim.x) {
    const unsigned own = first + lane_in_warp() * gridDim.x;
    for (u32 due = __ballot_sync(whole_warp, own < count && is_due(own)); due != 0;
         due &= due - 1) {
      work(first + (__ffs(static_cast<int>(due)) - 1) * gridDim.x);
    }
  }
}

// As a kernel of its own it fits as many warps on an SM as `tiled` does.
__global__ void __launch_bounds__(direct_threads, direct_blocks_per_sm)
    redo_directly(Matrices matrices, Scratch scratch) {
  __shared__ WideTile tile;
  const TileMarks& tiles = scratch.tiles;
  wait_for_previous_kernel();
  const bool is_crowded = scratch.is_crowded();
  for_each_due(
      tiles.count(), [&](unsigned index) { return __ldcg(tiles.marks + index) != 0 || is_crowded; },
      [&](unsigned index) {
        tile.store_with_carries(matrices, index / tiles.across * side, index % tiles.across * side);
      });
}

// A block takes squares of two by two tiles, so that its warps find each other's rows in L1.
template <bool Quads>
__global__ void __launch_bounds__(direct_threads, 1)
    redo_in_doubles(Matrices matrices, Scratch scratch) {
#if __CUDA_ARCH__ == 900
  using Square = DirectTile<8>;
  __shared__ Square direct;
  const unsigned across = ceil_div(matrices.b_rows, Square::rows);
  const size_t squares = ceil_div(matrices.a_rows, Square::rows) * across;
  const auto corner_of = [&](unsigned square, unsigned warp) {
    return Pair{square / across * Square::rows + warp / 2 * DoubleTile::rows,
                square % across * Square::rows + warp % 2 * DoubleTile::columns};
  };
  const auto is_inside = [&](Pair corner) {
    return corner.row < matrices.a_rows && corner.column < matrices.b_rows;
  };
  const auto is_marked = [&](const TileMarks& tiles, Pair corner) {
    return is_inside(corner) && __ldcg(&tiles.at(corner.row, corner.column)) != 0;
  };
  wait_for_previous_kernel();

  const Crowding crowding = *scratch.crowding;
  const unsigned warp = threadIdx.x / warp_size;
  bool may_be_direct = crowding == Crowding::equal;
  for_each_due(
      squares,
      [&](unsigned square) {
        const Pair corner = corner_of(square, warp);
        return is_marked(scratch.tiles, corner) ||
               (crowding == Crowding::near && is_inside(corner));
      },
      [&](unsigned square) {
        DoubleTile own(matrices, scratch, corner_of(square, warp));
        own.multiply<Quads>();
        own.store();
        may_be_direct = true;
      });
  if (__syncthreads_or(may_be_direct) == 0) {
    return;
  }

  for_each_due(
      squares,
      [&](unsigned square) {
        bool is_due = crowding == Crowding::equal;
        for (unsigned each = 0; each < direct_threads / warp_size; ++each) {
          is_due |= is_marked(scratch.direct_tiles, corner_of(square, each));
        }
        return is_due;
      },
      [&](unsigned square) {
        const Pair corner = corner_of(square, 0);
        direct.store_with_carries(matrices, corner.row, corner.column);
      });
#endif
}

// The loaded code decides, not the GPU: built for anything else, the kernel is empty. A Hopper card
// may also have few units for doubles.
bool has_fast_doubles() {
  int device = 0;
  int slowdown = 0;
  check(cudaGetDevice(&device), "ask for the current device");
  check(cudaDeviceGetAttribute(&slowdown, cudaDevAttrSingleToDoublePrecisionPerfRatio, device),
        "ask how fast doubles are");
  return loaded_code(redo_in_doubles<true>).sharedSizeBytes > 0 && slowdown <= 2;
}

}  // namespace

void launch_marked_tiles(const Matrices& matrices, const Scratch& scratch, cudaStream_t stream) {
  const size_t multiprocessors = usable_multiprocessors(stream);
  auto kernel = redo_directly;
  size_t resident = direct_blocks_per_sm * multiprocessors;
  if (has_fast_doubles()) {
    kernel = has_rows_of_quads(matrices) ? redo_in_doubles<true> : redo_in_doubles<false>;
    resident = multiprocessors;
  }
  const auto blocks = static_cast<unsigned>(std::min(scratch.tiles.count(), resident));
  launch_dependent(kernel, blocks, direct_threads, stream, matrices, scratch);
}

}  // namespace casebook::pairwise_distance
