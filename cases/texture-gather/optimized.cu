// The 32 bytes that one (pixel, window) pair reads lie side by side in the table. A thread takes
// them in three 16-byte loads instead of 32 fetches, and sorts them out in registers.
#include "case.hpp"
#include "indexing.hpp"
#include "library/realign.hpp"
#include "window.hpp"

namespace casebook::texture_gather {
namespace {

constexpr int block_threads = 256;
// In each turn a thread takes one window. Two turns keep enough bytes in flight.
constexpr u32 turn_pixels = block_threads / windows;
constexpr int aligned_turns = 2;

// [read]
template <int Turns>
__device__ __forceinline__ void read_windows(const Arguments& arguments, const u32 (&starts)[Turns],
                                             Window (&read)[Turns]) {
  bool are_inside = true;
  for (const u32 start : starts) {
    are_inside &= cover_is_inside(start, arguments.table_bytes);
  }
  if (!are_inside) {
    CASEBOOK_UNROLL
    for (int turn = 0; turn < Turns; ++turn) {
      read[turn] = read_window_bytewise(arguments.table, arguments.table_bytes, starts[turn]);
    }
    return;
  }
  CASEBOOK_UNROLL
  for (int turn = 0; turn < Turns; ++turn) {
    const u8* first = arguments.table + starts[turn];
    const u32 skipped = reinterpret_cast<std::uintptr_t>(first) % sizeof(uint4);
    const auto* cover = reinterpret_cast<const uint4*>(first - skipped);
    const uint4 a = __ldg(cover);
    const uint4 b = __ldg(cover + 1);
    const uint4 c = __ldg(cover + 2);
    read[turn] = cut_window({a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, c.w}, skipped);
  }
}
// [/read]

// Two neighbouring lanes swap halves of two phases, so that each has one phase of both windows.
__device__ __forceinline__ uint4 of_both_windows(uint2 even_phase, uint2 odd_phase) {
  const bool is_odd = threadIdx.x % 2 == 1;
  const uint2 given = is_odd ? even_phase : odd_phase;
  const uint2 got{__shfl_xor_sync(whole_warp, given.x, 1), __shfl_xor_sync(whole_warp, given.y, 1)};
  return is_odd ? uint4{got.x, got.y, odd_phase.x, odd_phase.y}
                : uint4{even_phase.x, even_phase.y, got.x, got.y};
}

// [kernel]
// Gathers this thread's windows, and stores them in the block's part of the output.
template <int Turns>
__device__ __forceinline__ void gather_turns(const Arguments& arguments, u8* block_output) {
  const u32 first_pixel = blockIdx.x * Turns * turn_pixels;
  const u32 pixels_left = arguments.pixels - first_pixel;
  u32 starts[Turns];
  for (int turn = 0; turn < Turns; ++turn) {
    const Place place = window_of(turn * block_threads + threadIdx.x, 0);
    // Threads past the last pixel are needed for the shuffles, so they repeat it.
    const u32 pixel = first_pixel + min(place.pixel, pixels_left - 1);
    const u32 row = pixel / arguments.width;
    const i32 offset = __ldg(arguments.offsets + size_t{row} * windows + place.window);
    starts[turn] = window_start(offset, row, pixel);
  }
  Window read[Turns];
  read_windows(arguments, starts, read);

  CASEBOOK_UNROLL
  for (int turn = 0; turn < Turns; ++turn) {
    const Transposed front = transpose(read[turn], 0);
    const Transposed back = transpose(read[turn], 4);
    CASEBOOK_UNROLL
    for (int phase = 0; phase < phases; phase += 2) {
      const uint4 bytes =
          of_both_windows({front[phase], back[phase]}, {front[phase + 1], back[phase + 1]});
      const Place place = store_of(turn * block_threads + threadIdx.x, phase);
      if (place.pixel < pixels_left) {
        *reinterpret_cast<uint4*>(block_output + output_offset(place)) = bytes;
      }
    }
  }
}

__global__ __launch_bounds__(block_threads) void gather_optimized(Arguments arguments) {
  const size_t first_pixel = size_t{blockIdx.x} * aligned_turns * turn_pixels;
  gather_turns<aligned_turns>(arguments, arguments.output + first_pixel * pixel_bytes);
}
// [/kernel]

// For an output at any address. The block gathers into shared memory, and copies that out.
__global__ __launch_bounds__(block_threads) void gather_realigned(Arguments arguments) {
  __shared__ uint4 staged[turn_pixels * pixel_bytes / sizeof(uint4) + 1];
  gather_turns<1>(arguments, reinterpret_cast<u8*>(staged));
  __syncthreads();

  const u32 first_pixel = blockIdx.x * turn_pixels;
  const u32 bytes = min(turn_pixels, arguments.pixels - first_pixel) * pixel_bytes;
  u8* target = arguments.output + size_t{first_pixel} * pixel_bytes;
  copy_realigned(staged, target, bytes, threadIdx.x, block_threads);
}

}  // namespace

void launch_optimized(const Arguments& arguments, cudaStream_t stream) {
  if (arguments.pixels == 0) {
    return;
  }
  const bool aligned = is_aligned(arguments.output, sizeof(uint4));
  const auto kernel = aligned ? gather_optimized : gather_realigned;
  const u32 block_pixels = (aligned ? aligned_turns : 1) * turn_pixels;
  kernel<<<blocks_for(arguments.pixels, block_pixels), block_threads, 0, stream>>>(arguments);
  check_launch("gather_optimized");
}

}  // namespace casebook::texture_gather
