// Overlap-save in one kernel. A block transforms 4096 samples, multiplies by the taps' spectrum and
// transforms back, all in registers and shared memory: the samples cross the memory bus once each
// way, and the arithmetic no longer grows with the number of taps.
#include "casebook/gpu/multiprocessors.hpp"
#include "casebook/gpu/prefetch.cuh"
#include "overlap_save.hpp"
#include "signal.hpp"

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

// If an SM's first blocks all asked for their samples at once, none could start until nearly all
// had come. So each lets the one before it go first.
__device__ __forceinline__ void wait_for_turn_to_load(unsigned multiprocessors) {
  constexpr long long turn_cycles = 2000;
  if (blockIdx.x >= multiprocessors && blockIdx.x < resident_blocks * multiprocessors) {
    const long long end = clock64() + blockIdx.x / multiprocessors * turn_cycles;
    while (clock64() < end) {
    }
  }
}

// Has Hopper's TMA bring a later block's samples into L2. It is only a hint, and older GPUs
// go without.
__device__ __forceinline__ void prefetch_samples([[maybe_unused]] const Signal& signal,
                                                 [[maybe_unused]] size_t first,
                                                 [[maybe_unused]] unsigned count) {
#if __CUDA_ARCH__ >= 900
  // TMA takes whole pieces of two samples.
  if (const Complex* start = signal.run_of(first, count); start != nullptr && threadIdx.x == 0) {
    const Complex* aligned = is_aligned(start, sizeof(Pair)) ? start : start + 1;
    const u32 bytes = (count - 1) / 2 * sizeof(Pair);
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(aligned), "r"(bytes));
  }
#endif
}

__device__ __forceinline__ Points load_points(const Signal& signal, size_t first) {
  Points points{};
  if (const Complex* source = signal.run_of(first, fft_points)) {
#pragma unroll
    for (int point = 0; point < radix; ++point) {
      // Past L1, which is better spent on the tables.
      const float2 sample =
          __ldcg(reinterpret_cast<const float2*>(source + sample_of(threadIdx.x, point)));
      points[point] = {sample.x, sample.y};
    }
  } else {
#pragma unroll
    for (int point = 0; point < radix; ++point) {
      points[point] = signal.at(first + sample_of(threadIdx.x, point));
    }
  }
  return points;
}

// The first `overlap` results have wrapped around the block's end, and are dropped.
template <bool Add>
__device__ __forceinline__ void store_points(const Points& points, Complex* output, int overlap,
                                             unsigned count) {
#pragma unroll
  for (int point = 0; point < radix; ++point) {
    const int index = sample_of(threadIdx.x, point) - overlap;
    if (static_cast<unsigned>(index) < count) {
      const Complex value = points[point];
      output[index] =
          Add ? Complex{output[index].re + value.re, output[index].im + value.im} : value;
    }
  }
}

// [kernel]
template <bool Add>
__global__ __launch_bounds__(fft_threads,
                             resident_blocks) void filter_fused(Signal signal, FusedPart part,
                                                                Complex* output,
                                                                unsigned multiprocessors) {
  __shared__ Complex cube[cube_cells];
  const CubeThread self{cube, part.tables, threadIdx.x};
  const int overlap = part.tap_count - 1;
  const size_t hop = fft_points - overlap;
  const size_t corner = blockIdx.x * hop;
  // The last taps meet the oldest samples.
  const size_t first_input = corner + signal.history_count - part.first_tap - overlap;
  const auto count = static_cast<unsigned>(min(hop, signal.fresh_count - corner));
  prefetch_tables(part.tables);
  wait_for_turn_to_load(multiprocessors);

  self.forward_a(load_points(signal, first_input));
  __syncthreads();
  self.forward_b();
  __syncwarp();
  // In a short signal, this would only delay the samples that are needed first.
  if (const unsigned wave = resident_blocks * multiprocessors; gridDim.x > 2 * wave) {
    prefetch_samples(signal, first_input + wave * hop, hop);
  }
  self.filter_c();
  __syncwarp();
  self.inverse_b();
  __syncthreads();
  store_points<Add>(self.inverse_a(), output + corner, overlap, count);
}
// [/kernel]

}  // namespace

void launch_fused(const Signal& signal, const FusedPart& part, Complex* output,
                  cudaStream_t stream) {
  const auto kernel = part.first_tap == 0 ? filter_fused<false> : filter_fused<true>;
  const unsigned blocks = blocks_for(signal.fresh_count, fft_points - (part.tap_count - 1));
  kernel<<<blocks, fft_threads, 0, stream>>>(signal, part, output, usable_multiprocessors(stream));
  check_launch("filter_fused");
}

}  // namespace casebook::fir_grid
