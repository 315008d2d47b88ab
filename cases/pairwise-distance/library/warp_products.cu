// The second launch, for any GPU with tensor cores: a block takes one tile, and each warp
// multiplies its share with wmma.
#include "casebook/gpu/dependent_launch.cuh"
#include "guard.cuh"
#include "products.cuh"

namespace casebook::pairwise_distance {
namespace {

constexpr unsigned strip_pitch = warp_size + 4;

// A warp's fragments pass through one, so that each lane ends up with a column.
struct alignas(32) Strip {
  float dots[fragment_side][strip_pitch];
};

__global__ void __launch_bounds__(tile_threads, 2)
    distance_by_warps(Matrices matrices, Scratch scratch) {
  __shared__ Stage stages[2];
  static_assert(sizeof stages >= tile_threads / warp_size * sizeof(Strip));
  __shared__ RowFacts a_facts[tile_rows];
  const unsigned across = scratch.b.padded_rows / tile_rows;
  const unsigned top = blockIdx.x / across * tile_rows;
  const unsigned left = blockIdx.x % across * tile_rows;
  const unsigned column = left + warp_left() + lane_in_warp();
  wait_for_previous_kernel();
  if (scratch.is_crowded()) {
    return;
  }
  const RowFacts to = scratch.b.facts[column];
  if (threadIdx.x < tile_rows) {
    a_facts[threadIdx.x] = scratch.a.facts[top + threadIdx.x];
  }

  Products products[warp_down][warp_across];
  for (auto& row : products) {
    for (Products& fragment : row) {
      wmma::fill_fragment(fragment, 0);
    }
  }
  add_products(scratch, top, left, matrices.depth, stages, products);
  __syncthreads();

  // The strips reuse the stages' memory.
  Strip& strip = reinterpret_cast<Strip*>(stages)[threadIdx.x / warp_size];
  const unsigned first_row = top + warp_top();
  float* cell = matrices.cell(first_row, column);
  Guard guard;
  CASEBOOK_UNROLL
  for (unsigned i = 0; i < warp_down; ++i) {
    for (unsigned j = 0; j < warp_across; ++j) {
      wmma::store_matrix_sync(&strip.dots[0][j * fragment_side], products[i][j], strip_pitch,
                              wmma::mem_row_major);
    }
    __syncwarp();
    CASEBOOK_UNROLL
    for (unsigned row = 0; row < fragment_side; ++row, cell += matrices.distances_pitch) {
      const unsigned index = i * fragment_side + row;
      const float dot = strip.dots[place_of_row(row)][place_of_row(lane_in_warp())];
      const float distance = guard.distance(index, dot, a_facts[warp_top() + index], to);
      if (first_row + index < matrices.a_rows && column < matrices.b_rows) {
        *cell = distance;
      }
    }
    __syncwarp();
  }
  guard.settle(matrices, scratch.tiles,
               [&](unsigned index) { return Pair{first_row + index, column}; });
}

}  // namespace

void launch_warp_products(const Matrices& matrices, const Scratch& scratch, cudaStream_t stream) {
  const unsigned blocks = scratch.a.padded_rows / tile_rows * (scratch.b.padded_rows / tile_rows);
  launch_dependent(distance_by_warps, blocks, tile_threads, stream, matrices, scratch);
}

}  // namespace casebook::pairwise_distance
