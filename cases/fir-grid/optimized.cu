// The fused kernel's arithmetic in blocks that stay, one on each SM. A thread loads its roots and
// gains once and keeps them in registers, and the copy engine fetches each tile while the one
// before it is transformed.
#include <algorithm>

#include "casebook/gpu/multiprocessors.hpp"
#include "inbox.cuh"
#include "tiles.cuh"

namespace casebook::fir_grid {
namespace {

// A team is the 256 threads of one transform. An SM has the registers for two, and one computes
// while the other waits.
constexpr int teams = 2;
constexpr int hopper_ptx = 90;

struct Desk {
  Inbox inbox;
  Complex cube[cube_cells];
};

constexpr int shared_bytes = teams * sizeof(Desk);

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900

// As __syncthreads, for one team. Barrier 0 is the whole block's.
__device__ __forceinline__ void sync_team(unsigned team) {
  asm volatile("bar.sync %0, %1;" ::"r"(team + 1), "n"(fft_threads) : "memory");
}

// The blocks take turns, so the last ones get the fewest. The signal's two ends are slow to load,
// and go to those.
__device__ __forceinline__ unsigned tile_at(unsigned turn, unsigned turns) {
  const unsigned last_block = gridDim.x - 1;
  return turn >= last_block ? turn - last_block : turn + turns - last_block;
}

// Null when the copy engine cannot fetch the tile, which is so at the signal's ends.
__device__ __forceinline__ const Complex* source_at(const Tiles& tiles, unsigned turn,
                                                    unsigned turns) {
  const size_t first = tiles.first_input(tile_at(turn, turns));
  const bool inside = turn < turns && first > tiles.signal.history_count &&
                      first + fft_points < tiles.signal.history_count + tiles.signal.fresh_count;
  return inside ? tiles.signal.fresh + (first - tiles.signal.history_count) : nullptr;
}

// [kernel]
template <bool Add>
__device__ __forceinline__ void filter_tiles(const Tiles& tiles, unsigned turns, Desk* desks) {
  // The shuffle tells the compiler that a warp's lanes agree.
  const unsigned team = __shfl_sync(whole_warp, threadIdx.x / fft_threads, 0);
  const unsigned thread = threadIdx.x % fft_threads;
  Inbox& inbox = desks[team].inbox;
  const CubeThread self{desks[team].cube, thread};

  // Ask for the first team's samples, and load the tables while they come.
  if (threadIdx.x == 0) {
    for (int each = 0; each < teams; ++each) {
      desks[each].inbox.open();
    }
    inbox.request(source_at(tiles, blockIdx.x, turns));
  }
  const ThreadTables tables{tiles.part.tables, thread};
  const Powers forward_b = tables.forward_b();
  const Powers forward_c = tables.forward_c();
  const Gains gains = tables.gains();
  const Powers inverse_b = tables.inverse_b();
  const Powers inverse_a = tables.inverse_a();
  __syncthreads();

  // Asked for together, the teams' first tiles would share the memory and all come late.
  if (threadIdx.x == 0) {
    for (int each = 1; each < teams; ++each) {
      desks[each - 1].inbox.await(0);
      desks[each].inbox.request(source_at(tiles, blockIdx.x + each * gridDim.x, turns));
    }
  }

  unsigned turn = blockIdx.x + team * gridDim.x;
  const Complex* source = source_at(tiles, turn, turns);
  for (unsigned delivery = 0; turn < turns; ++delivery) {
    const unsigned tile = tile_at(turn, turns);
    inbox.await(delivery);
    self.forward_a(source != nullptr ? points_of(thread).read(inbox.copy_of(source))
                                     : tiles.load_edge(tile, thread));
    sync_team(team);

    // The whole team has read the inbox, so the next tile may land in it.
    turn += teams * gridDim.x;
    source = source_at(tiles, turn, turns);
    if (thread == 0) {
      inbox.request(source);
    }

    self.forward_b(forward_b);
    __syncwarp();
    self.filter_c(forward_c, gains);
    __syncwarp();
    self.inverse_b(inverse_b);
    sync_team(team);
    tiles.store<Add>(tile, thread, self.inverse_a(inverse_a));
  }
}
// [/kernel]

#endif

template <bool Add>
__global__ __launch_bounds__(teams* fft_threads,
                             1) void filter_streamed([[maybe_unused]] Tiles tiles,
                                                     [[maybe_unused]] unsigned turns) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
  extern __shared__ Desk desks[];
  filter_tiles<Add>(tiles, turns, desks);
#else
  __trap();
#endif
}

}  // namespace

size_t most_shared_bytes() {
  int device = 0;
  int bytes = 0;
  check(cudaGetDevice(&device), "find the current device");
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
        "ask how much shared memory a block may have");
  return bytes;
}

// The GPU alone does not decide this: a Hopper may be running code that was built for an older one.
bool can_stream() {
  cudaFuncAttributes loaded{};
  check(cudaFuncGetAttributes(&loaded, filter_streamed<false>), "inspect filter_streamed");
  return loaded.ptxVersion >= hopper_ptx && most_shared_bytes() >= shared_bytes;
}

void launch_streamed(const Signal& signal, const FusedPart& part, Complex* output,
                     cudaStream_t stream) {
  const auto kernel = part.first_tap == 0 ? filter_streamed<false> : filter_streamed<true>;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes),
        "give filter_streamed its shared memory");
  const Tiles tiles{signal, part, output};
  const unsigned blocks = std::min<unsigned>(tiles.count(), usable_multiprocessors(stream));
  kernel<<<blocks, teams * fft_threads, shared_bytes, stream>>>(tiles, tiles.count());
  check_launch("filter_streamed");
}

}  // namespace casebook::fir_grid
