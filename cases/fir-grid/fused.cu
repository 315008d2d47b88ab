// Overlap-save in one kernel. A block transforms 4096 samples, multiplies by the taps' spectrum and
// transforms back, all in registers and shared memory: the samples cross the memory bus once each
// way, and the arithmetic no longer grows with the number of taps.
#include "casebook/gpu/prefetch.cuh"
#include "tiles.cuh"

namespace casebook::fir_grid {
namespace {

// With more, the registers that each thread gives up cost more than the extra warps hide.
constexpr int resident_blocks = 3;

// Asked for later, the tables would queue behind every block's samples.
__device__ __forceinline__ void prefetch_tables(const FusedTables* tables) {
  const size_t byte = global_thread() * sector_bytes;
  if (byte < sizeof(FusedTables)) {
    prefetch_to_l2(reinterpret_cast<const u8*>(tables) + byte);
  }
}

__device__ __forceinline__ Points load_points(const Tiles& tiles, unsigned tile, unsigned thread) {
  const Complex* samples = tiles.signal.run_of(tiles.first_input(tile), fft_points);
  return samples != nullptr ? points_of(thread).read(samples) : tiles.load_edge(tile, thread);
}

// [kernel]
template <bool Add>
__global__ __launch_bounds__(fft_threads, resident_blocks) void filter_fused(Tiles tiles) {
  __shared__ Complex cube[cube_cells];
  const CubeThread self{cube, threadIdx.x};
  const ThreadTables tables{tiles.part.tables, threadIdx.x};
  prefetch_tables(tiles.part.tables);

  self.forward_a(load_points(tiles, blockIdx.x, threadIdx.x));
  __syncthreads();
  self.forward_b(tables.forward_b());
  __syncwarp();
  self.filter_c(tables.forward_c(), tables.gains());
  __syncwarp();
  self.inverse_b(tables.inverse_b());
  __syncthreads();
  tiles.store<Add>(blockIdx.x, threadIdx.x, self.inverse_a(tables.inverse_a()));
}
// [/kernel]

}  // namespace

void launch_fused(const Signal& signal, const FusedPart& part, Complex* output,
                  cudaStream_t stream) {
  const auto kernel = part.first_tap == 0 ? filter_fused<false> : filter_fused<true>;
  const Tiles tiles{signal, part, output};
  kernel<<<tiles.count(), fft_threads, 0, stream>>>(tiles);
  check_launch("filter_fused");
}

}  // namespace casebook::fir_grid
