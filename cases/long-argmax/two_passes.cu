// The poster's fix: a block for each piece of a row, and a second kernel for the pieces' results.
#include "key.cuh"

namespace casebook::long_argmax {
namespace {

constexpr unsigned block_threads = 256;

// [kernel]
__global__ void argmax_of_pieces(Arguments arguments, u32 pieces, Key* partial) {
  const float* row = arguments.matrix + blockIdx.x / pieces * arguments.columns;
  const Key own = best_in_thread<block_threads>(row, arguments.columns, blockIdx.x % pieces);
  const Key best = best_in_block<block_threads>(own);
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = best;
  }
}

__global__ void pick_winners(const Key* partial, u32 pieces, int* winners) {
  Key best = 0;
  for (u32 piece = threadIdx.x; piece < pieces; piece += block_threads) {
    best = max(best, partial[blockIdx.x * pieces + piece]);
  }
  best = best_in_block<block_threads>(best);
  if (threadIdx.x == 0) {
    winners[blockIdx.x] = column_of(best);
  }
}
// [/kernel]

}  // namespace

// [launch]
size_t two_passes_scratch_bytes(const Arguments& arguments) {
  return arguments.rows * pieces_of_row<block_threads>(arguments.columns) * sizeof(Key);
}

void launch_two_passes(const Arguments& arguments, void* scratch, cudaStream_t stream) {
  const auto rows = static_cast<u32>(arguments.rows);
  const u32 pieces = pieces_of_row<block_threads>(arguments.columns);
  auto* partial = static_cast<Key*>(scratch);
  argmax_of_pieces<<<rows * pieces, block_threads, 0, stream>>>(arguments, pieces, partial);
  pick_winners<<<rows, block_threads, 0, stream>>>(partial, pieces, arguments.winners);
  check_launch("the two passes");
}
// [/launch]

}  // namespace casebook::long_argmax
