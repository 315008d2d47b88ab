// One launch in place of two. The blocks of a row meet in an atomic maximum, and the last of them
// to arrive writes the answer.
#include <cuda/atomic>

#include "casebook/gpu/prefetch.cuh"
#include "key.cuh"
#include "library/tuned.hpp"

namespace casebook::long_argmax {
namespace {

constexpr unsigned block_threads = 256;
// Each block waits for its two atomics. With more blocks, that costs more than a second kernel.
constexpr size_t most_meeting_blocks = 1024;

// [kernel]
// All zeros between launches.
struct Meeting {
  Key best;
  u32 arrived;
};

__global__ void argmax_in_one_pass(Matrix matrix, u32 pieces, Meeting* meetings, int* winners) {
  const u32 row = blockIdx.x / pieces;
  Meeting& meeting = meetings[row];
  if (threadIdx.x == 0) {
    prefetch_to_l2(&meeting);
  }
  const float* start = matrix.data() + row * matrix.pitch();
  const Key own = best_in_thread<block_threads>(start, matrix.columns(), blockIdx.x % pieces);
  const Key best = best_in_block<block_threads>(own);
  if (threadIdx.x != 0) {
    return;
  }

  atomicMax(&meeting.best, best);
  const cuda::atomic_ref<u32, cuda::thread_scope_device> arrived(meeting.arrived);
  if (arrived.fetch_add(1, cuda::memory_order_acq_rel) == pieces - 1) {
    winners[row] = column_of(atomicExch(&meeting.best, 0));
    arrived.store(0, cuda::memory_order_relaxed);
  }
}
// [/kernel]

}  // namespace

size_t meetings_bytes(size_t rows) {
  return rows * sizeof(Meeting);
}

bool suits_one_pass(size_t rows, size_t columns) {
  const bool needs_meeting = row_pieces(rows, columns).count > 1;
  return needs_meeting && rows * pieces_of_row<block_threads>(columns) <= most_meeting_blocks;
}

void launch_one_pass(Matrix matrix, int* winners, void* meetings, cudaStream_t stream) {
  const u32 pieces = pieces_of_row<block_threads>(matrix.columns());
  const auto blocks = static_cast<u32>(matrix.rows() * pieces);
  argmax_in_one_pass<<<blocks, block_threads, 0, stream>>>(
      matrix, pieces, static_cast<Meeting*>(meetings), winners);
  check_launch("argmax_in_one_pass");
}

}  // namespace casebook::long_argmax
