// Three changes from packed.cu. The warps take turns at the columns, the modulator works with sign
// bits, and Hopper's TMA makes the stores. Where there is none, framed.cu takes over.
#include "casebook/gpu/multiprocessors.hpp"
#include "casebook/gpu/vector_store.cuh"
#include "library/tensor_copy.cuh"
#include "turns.cuh"

namespace casebook::delta_modulator {
namespace {

// Enough that a block always has work for all its warps, once the SMs need several blocks each.
constexpr unsigned most_groups = 24;
// A batch holds a stretch of a group. A warp fills one while TMA reads its other one.
constexpr int batch_tiles = segment_samples / tile_row_bytes;
constexpr int batch_bytes = batch_tiles * tile_bytes;
constexpr int unrolled_samples = 128;
// A target is computed this many samples before its use, since its conversion is slow.
constexpr int lead_samples = 4;
constexpr int held_samples = segment_samples + lead_samples;
// TMA stores only whole pieces, so a column's last 15 bytes are left to its lane.
constexpr int copied_bytes = column_bytes / piece_bytes * piece_bytes;

__host__ __device__ constexpr unsigned batches_bytes(unsigned warps) {
  return warps * 2 * batch_bytes;
}

// The warps' batches, the samples' numbers and the columns' states.
constexpr size_t shared_bytes(unsigned warps, size_t groups) {
  return batches_bytes(warps) + held_samples * sizeof(float) +
         groups * warp_size * sizeof(Modulator);
}

// Where this lane's `byte` of a batch lies in it.
__device__ __forceinline__ unsigned place_in_batch(unsigned byte) {
  return byte / tile_row_bytes * tile_bytes + place_in_tile(lane_in_warp(), byte % tile_row_bytes);
}

// Computes this lane's bytes of a stretch. `samples[n]` is n + 1.
template <class AnyModulator>
__device__ __forceinline__ void fill_batch(AnyModulator& modulator, const Stretch& stretch,
                                           u8* batch, const float* samples) {
  u32 targets[lead_samples];
#pragma unroll
  for (int place = 0; place < lead_samples; ++place) {
    targets[place] = stretch.segment.target(samples[place]);
  }
#pragma unroll 1
  for (int first = 0; first < segment_samples; first += unrolled_samples) {
    const unsigned first_piece = place_in_batch(first);
    u32 words[piece_bytes / 4];
#pragma unroll
    for (int place = 0; place < unrolled_samples; ++place) {
      const u32 bit = modulator.advance(targets[place % lead_samples], place);
      const int later = place + lead_samples;
      targets[place % lead_samples] =
          stretch.target<unrolled_samples>(first, later, samples[first + later]);

      u32& word = words[place % piece_bytes / 4];
      word = place % 4 == 0 ? bit : multiply_add(bit, 1U << (8 * (place % 4)), word);
      if (place % piece_bytes == piece_bytes - 1) {
        u8* piece = batch + (first_piece ^ (place / piece_bytes * piece_bytes));
        *reinterpret_cast<uint4*>(piece) = {words[0], words[1], words[2], words[3]};
      }
    }
  }
}

// [kernel]
__global__ __launch_bounds__(busy_warps* warp_size, 1) void modulate_optimized(
    Arguments arguments, unsigned groups, const __grid_constant__ CUtensorMap columns) {
  extern __shared__ __align__(tile_alignment) u8 tiles[];
  auto* samples = reinterpret_cast<float*>(tiles + batches_bytes(blockDim.x / warp_size));
  auto* states = reinterpret_cast<Modulator*>(samples + held_samples);
  for (unsigned byte = threadIdx.x; byte < held_samples; byte += blockDim.x) {
    samples[byte] = static_cast<float>(byte + 1);
  }

  // Which of the block's batches this warp filled last. It has two, and uses them in turn.
  unsigned own = 2 * (threadIdx.x / warp_size);
  take_turns<most_groups>(arguments, groups, [&](const Task& task) {
    // The shuffle shows the compiler that all lanes agree.
    own = __shfl_sync(whole_warp, own ^ 1, 0);
    u8* batch = tiles + own * batch_bytes;
    wait_for_tiles<1>();
    with_modulator(states[task.group * warp_size + lane_in_warp()], task,
                   [&](auto& modulator) { fill_batch(modulator, task.stretch, batch, samples); });
    send_tiles<batch_tiles>(columns, batch, static_cast<int>(task.first_column),
                            task.index * segment_samples);

    const size_t column = task.first_column + lane_in_warp();
    if (task.index == segments - 1 && column < arguments.columns) {
      const u8* last = batch + place_in_batch(segment_samples - piece_bytes);
      store_leading_bytes(arguments.output + column * arguments.stride + copied_bytes,
                          *reinterpret_cast<const uint4*>(last), column_bytes - copied_bytes);
    }
  });
  wait_for_tiles<0>();
}
// [/kernel]

// The loaded code decides too, since code from older PTX has no copy instructions.
bool runs_on_hopper() {
  const cudaFuncAttributes loaded = loaded_code(modulate_optimized);
  return loaded.binaryVersion == 90 && loaded.ptxVersion == 90;
}

}  // namespace

void launch_optimized(const Arguments& arguments, cudaStream_t stream) {
  if (arguments.columns == 0) {
    return;
  }
  const auto columns = runs_on_hopper() ? describe_columns(arguments, copied_bytes) : std::nullopt;
  if (!columns) {
    launch_framed(arguments, stream);
    return;
  }

  const auto [blocks, groups] =
      share_columns(arguments.columns, usable_multiprocessors(stream), most_groups);
  const unsigned warps = std::min(groups, busy_warps);
  check(cudaFuncSetAttribute(modulate_optimized, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             shared_bytes(busy_warps, most_groups)),
        "allow the modulator its shared memory");
  modulate_optimized<<<blocks, warps * warp_size, shared_bytes(warps, groups), stream>>>(
      arguments, groups, *columns);
  check_launch("modulate_optimized");
}

}  // namespace casebook::delta_modulator
