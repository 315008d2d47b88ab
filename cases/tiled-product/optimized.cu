// Hopper's wgmma reads B straight from shared memory, and runs in the background. Two warpgroups
// multiply, with A in their registers. One thread of a third has TMA bring B, which pack.cu has put
// in wgmma's order, into a ring of stages.
#include <algorithm>

#include "casebook/gpu/dependent_launch.cuh"
#include "warpgroup_tile.cuh"

namespace casebook::tiled_product {
namespace {

constexpr unsigned tile_rows = 128;
constexpr unsigned tile_warps = tile_rows / 16;
constexpr unsigned block_threads = tile_warps * warp_size + warpgroup_threads;
// More would take the room in L1 that the loads of A need.
constexpr unsigned ring_stages = 4;

// Up to so many results, large tiles leave most SMs idle. Up to such a side, they are mostly
// padding.
constexpr size_t few_results = 160'000;
constexpr unsigned short_side = 32;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

// Blocks go down so many tiles before they move right, so that those which run together share much
// of both A and B in L2.
constexpr unsigned band_tiles = 8;

// A step in TF32 can be over before a load has come from DRAM, so A is loaded for two at once.
constexpr unsigned tf32_steps_at_once = 2;

struct Ring {
  Barrier filled[ring_stages];
  Barrier emptied[ring_stages];
};

__device__ void bring_stages(const Stage* from, unsigned steps, Stage* stages, Ring& ring) {
  wait_for_previous_kernel();
  for (unsigned step = 0; step < steps; ++step) {
    const unsigned slot = step % ring_stages;
    if (step >= ring_stages) {
      ring.emptied[slot].wait(step / ring_stages - 1);
    }
    ring.filled[slot].arrive_with_copy(&stages[slot], &from[step], sizeof(Stage));
  }
}

// While one warpgroup gets ready for a step, the other keeps the tensor cores busy.
template <Precision Wanted, bool Quads>
__device__ void multiply(const Arguments& arguments, unsigned row, unsigned left, unsigned steps,
                         const Stage* stages, Ring& ring) {
  constexpr unsigned at_once = Wanted == Precision::tf32 ? tf32_steps_at_once : 1;
  RowsOfA<Quads> a(arguments, row);
  ValuesOfA next[at_once];
  for (ValuesOfA& values : next) {
    values = a.load_step();
  }
  float sums[tile_columns(Wanted) / 2]{};
#pragma unroll 1
  for (unsigned first = 0; first < steps; first += at_once) {
    Step<Wanted> products[at_once];
    CASEBOOK_UNROLL
    for (unsigned each = 0; each < at_once; ++each) {
      products[each].take(next[each]);
      next[each] = a.load_step();
    }
    CASEBOOK_UNROLL
    for (unsigned each = 0; each < at_once; ++each) {
      const unsigned step = first + each;
      const unsigned slot = step % ring_stages;
      ring.filled[slot].wait(step / ring_stages);
      __syncwarp();
      products[each].add_to(sums, StageOfB(stages[slot]));
      __syncwarp();
      if (lane_in_warp() == 0) {
        ring.emptied[slot].arrive();
      }
    }
  }
  store_sums<Quads>(arguments, row, left, sums);
}

#endif

template <Precision Wanted, bool Quads>
__global__ void __launch_bounds__(block_threads, 1)
    product_by_warpgroups(Arguments arguments, Packed packed, unsigned tiles_down) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ __align__(128) Stage stages[];
  __shared__ Ring ring;
  if (threadIdx.x < ring_stages) {
    ring.filled[threadIdx.x].start(1);
    ring.emptied[threadIdx.x].start(tile_warps);
  }
  __syncthreads();

  const unsigned band_top = blockIdx.x / (band_tiles * packed.across) * band_tiles;
  const unsigned in_band = blockIdx.x - band_top * packed.across;
  const unsigned height = min(band_tiles, tiles_down - band_top);
  const unsigned down = band_top + in_band % height;
  const unsigned across = in_band / height;

  // The shuffle tells the compiler that the whole warp takes the same branch.
  const unsigned warp = __shfl_sync(whole_warp, threadIdx.x / warp_size, 0);
  if (warp < tile_warps) {
    grow_registers_to<232>();
    const unsigned row = down * tile_rows + 16 * warp + lane_in_warp() / 4;
    multiply<Wanted, Quads>(arguments, row, across * tile_columns(Wanted), packed.steps, stages,
                            ring);
  } else {
    shrink_registers_to<40>();
    if (threadIdx.x == tile_warps * warp_size) {
      bring_stages(packed.stages_of(across), packed.steps, stages, ring);
    }
  }
#endif
}

template <Precision Wanted>
void launch_warpgroups(const Arguments& arguments, cudaStream_t stream) {
  const auto kernel = has_quads(arguments) ? product_by_warpgroups<Wanted, true>
                                           : product_by_warpgroups<Wanted, false>;
  constexpr int shared_bytes = ring_stages * sizeof(Stage);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes),
        "allow a kernel its shared memory");
  const Packed packed(arguments);
  const unsigned down = blocks_for(arguments.rows, tile_rows);
  launch_pack(arguments, stream);
  launch_dependent_with_shared(kernel, down * packed.across, block_threads, shared_bytes, stream,
                               arguments, packed, down);
}

}  // namespace

// Built for anything but sm_90a, the kernel is empty.
bool has_warpgroup_products() {
  return loaded_code(product_by_warpgroups<Precision::full, true>).sharedSizeBytes > 0;
}

void launch_optimized(const Arguments& arguments, cudaStream_t stream) {
  const bool is_tf32 = arguments.precision == Precision::tf32;
  if (size_t{arguments.rows} * arguments.columns <= few_results ||
      std::min(arguments.rows, arguments.columns) <= short_side) {
    launch_small_tiles(arguments, stream);
  } else if (!has_warpgroup_products()) {
    // Three products can cost more than the lanes' one, where the tensor cores are slower.
    (is_tf32 ? launch_tensor_cores : launch_register_tiles)(arguments, stream);
  } else if (is_tf32) {
    launch_warpgroups<Precision::tf32>(arguments, stream);
  } else {
    launch_warpgroups<Precision::full>(arguments, stream);
  }
}

}  // namespace casebook::tiled_product
