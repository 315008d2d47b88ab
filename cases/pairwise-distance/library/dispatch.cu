// Tensor cores, unless the rows are short, or the problem is too small or too thin to repay
// splitting them.
#include <algorithm>

#include "../direct_tile.cuh"
#include "split.hpp"

namespace casebook::pairwise_distance {
namespace {

// With few pairs, smaller tiles use more of the SMs.
using SmallTile = DirectTile<2>;

// The three launches on tensor cores cost about as much as summing so many terms directly. That
// holds between these numbers of pairs: fewer leave SMs idle, and more take long to store.
constexpr size_t most_direct_terms = size_t{1} << 26;
constexpr size_t few_pairs = size_t{1} << 18;
constexpr size_t many_pairs = size_t{1} << 20;

// One matrix has at most `few` rows, and the other has enough to give the SMs work.
bool is_thin(size_t a_rows, size_t b_rows, size_t few) {
  return std::min(a_rows, b_rows) <= few && std::max(a_rows, b_rows) >= 2048;
}

// Teams load a row again for every few pairs. That pays while tiles would be too few to fill the
// SMs, or nearly empty.
bool suits_teams(size_t a_rows, size_t b_rows, size_t depth) {
  const size_t pairs = a_rows * b_rows;
  if (std::min(a_rows, b_rows) <= 4) {
    return true;
  }
  if (depth > deep_for_teams) {
    return pairs <= 49'152;
  }
  return pairs <= (depth <= 8 ? 32'768 : (size_t{1} << 21) / std::max<size_t>(depth, 16));
}

// Past 16 columns, tensor cores win once there are pairs enough to pay for their launches, and each
// row is in enough of them to pay for its split.
bool has_short_rows(size_t a_rows, size_t b_rows, size_t depth) {
  constexpr size_t most_terms_per_row = 5120;
  if (depth > 16 && is_thin(a_rows, b_rows, most_terms_per_row / depth)) {
    return depth <= most_short_depth;
  }
  return depth <= (a_rows * b_rows <= size_t{1} << 23 ? 20 : 16);
}

bool has_few_rows(size_t a_rows, size_t b_rows) {
  return is_thin(a_rows, b_rows, 48);
}

// With few blocks nothing hides a slab's wait for DRAM, so many slabs are loaded at once. The
// launch bounds let the compiler spend registers on that.
__global__ void __launch_bounds__(direct_threads, 4)
    distance_in_small_tiles(Matrices matrices, unsigned across) {
  constexpr unsigned slabs_at_once = 8;
  __shared__ SmallTile slabs[slabs_at_once];
  const unsigned top = blockIdx.x / across * SmallTile::rows;
  const unsigned left = blockIdx.x % across * SmallTile::rows;
  CarriedSums<2> sums;
  for (unsigned k = 0; k < matrices.depth; k += slabs_at_once * direct_side) {
    CASEBOOK_UNROLL
    for (unsigned slab = 0; slab < slabs_at_once; ++slab) {
      slabs[slab].load_slab(matrices, top, left, k + slab * direct_side);
    }
    __syncthreads();
    static_assert(CarriedSums<2>::depth == 2 * direct_side);
#pragma unroll 1
    for (unsigned slab = 0; slab < slabs_at_once && k + slab * direct_side < matrices.depth;
         slab += 2) {
      slabs[slab].add_slab(sums.recent);
      if (k + (slab + 1) * direct_side < matrices.depth) {
        // On short rows, even two slabs in one running sum would show in the error.
        float second[2][2]{};
        slabs[slab + 1].add_slab(second);
        sums.add(second);
      }
      sums.carry();
    }
    __syncthreads();
  }
  SmallTile::store_roots(matrices, top, left, sums.total);
}

void launch_small_tiles(const Matrices& matrices, cudaStream_t stream) {
  const dim3 tiles = SmallTile::grid_for(matrices);
  distance_in_small_tiles<<<tiles.x * tiles.y, direct_threads, 0, stream>>>(matrices, tiles.x);
  check_launch("distance_in_small_tiles");
}

}  // namespace

bool uses_tensor_cores(size_t a_rows, size_t b_rows, size_t depth) {
  if (has_short_rows(a_rows, b_rows, depth) || has_few_rows(a_rows, b_rows)) {
    return false;
  }
  return a_rows * b_rows > std::clamp(most_direct_terms / depth, few_pairs, many_pairs);
}

void launch_on_tensor_cores(const Matrices& matrices, void* scratch, cudaStream_t stream) {
  const Scratch split = launch_split(matrices, scratch, stream);
  if (has_warpgroup_products()) {
    launch_warpgroup_products(matrices, split, stream);
  } else {
    launch_warp_products(matrices, split, stream);
  }
  launch_marked_tiles(matrices, split, stream);
}

void launch_on_any_tensor_cores(const Matrices& matrices, void* scratch, cudaStream_t stream) {
  const Scratch split = launch_split(matrices, scratch, stream);
  launch_warp_products(matrices, split, stream);
  launch_marked_tiles(matrices, split, stream);
}

void launch_optimized(const Matrices& matrices, void* scratch, cudaStream_t stream) {
  if (uses_tensor_cores(matrices.a_rows, matrices.b_rows, matrices.depth)) {
    launch_on_tensor_cores(matrices, scratch, stream);
  } else if (suits_teams(matrices.a_rows, matrices.b_rows, matrices.depth)) {
    launch_teams(matrices, stream);
  } else if (has_short_rows(matrices.a_rows, matrices.b_rows, matrices.depth)) {
    launch_short_rows(matrices, stream);
  } else if (has_few_rows(matrices.a_rows, matrices.b_rows)) {
    launch_few_rows(matrices, stream);
  } else {
    launch_small_tiles(matrices, stream);
  }
}

}  // namespace casebook::pairwise_distance
