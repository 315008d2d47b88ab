// The blocks meet in an atomic maximum. With no count, none of them knows when the key is final, so
// a second kernel must turn it into a column, and clear it for the next launch.
#include "key.cuh"

namespace casebook::long_argmax {
namespace {

constexpr unsigned block_threads = 256;
// With more rows than this, the original has blocks enough.
constexpr size_t most_rows = 256;

// All zeros between launches, which must not overlap.
__device__ Key best_of_row[most_rows];

__global__ void offer_keys(Arguments arguments) {
  const float* row = arguments.matrix + blockIdx.y * arguments.columns;
  const Key own = best_in_thread<block_threads>(row, arguments.columns, blockIdx.x);
  const Key best = best_in_block<block_threads>(own);
  if (threadIdx.x == 0) {
    atomicMax(&best_of_row[blockIdx.y], best);
  }
}

__global__ void collect_winners(int* winners) {
  winners[threadIdx.x] = column_of(best_of_row[threadIdx.x]);
  best_of_row[threadIdx.x] = 0;
}

}  // namespace

void launch_mine(const Arguments& arguments, cudaStream_t stream) {
  if (arguments.rows > most_rows) {
    launch_original(arguments, stream);
    return;
  }
  const auto rows = static_cast<unsigned>(arguments.rows);
  const dim3 blocks(pieces_of_row<block_threads>(arguments.columns), rows);
  offer_keys<<<blocks, block_threads, 0, stream>>>(arguments);
  collect_winners<<<1, rows, 0, stream>>>(arguments.winners);
  check_launch("collect_winners");
}

}  // namespace casebook::long_argmax
