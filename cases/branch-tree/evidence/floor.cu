// The floor: the optimized kernel's loads and stores, with no level looked up. The harness's own
// floor, whose threads each store one piece, is slower here than that kernel.
#include "../case.hpp"

namespace casebook::branch_tree {
namespace {

constexpr int block_threads = 256;
constexpr int pieces_per_thread = 2;
constexpr int piece_weights = 8;
constexpr int run_pieces = run_weights / piece_weights;
constexpr int block_pieces = block_threads * pieces_per_thread;

__global__ void fill_pieces(const u32* codes, const float* scales, __half* weights,
                            size_t weight_count) {
  auto* pieces = reinterpret_cast<uint4*>(weights);
  const size_t count = weight_count / piece_weights;
  const size_t first = size_t{blockIdx.x} * block_pieces + threadIdx.x;
  u32 words[pieces_per_thread]{};
  float factors[pieces_per_thread]{};
  CASEBOOK_UNROLL
  for (int step = 0; step < pieces_per_thread; ++step) {
    if (const size_t piece = first + step * block_threads; piece < count) {
      words[step] = __ldg(codes + piece);
      factors[step] = __ldg(scales + piece / run_pieces);
    }
  }
  CASEBOOK_UNROLL
  for (int step = 0; step < pieces_per_thread; ++step) {
    if (const size_t piece = first + step * block_threads; piece < count) {
      const u32 factor = __float_as_uint(factors[step]);
      pieces[piece] = {words[step], factor, words[step], factor};
    }
  }
  // The last few weights fill no piece.
  if (first < weight_count % piece_weights) {
    weights[count * piece_weights + first] = __ushort_as_half(0);
  }
}

}  // namespace

void launch_fill(const Arguments& arguments, cudaStream_t stream) {
  const unsigned blocks = blocks_for(arguments.count, block_pieces * piece_weights);
  fill_pieces<<<blocks, block_threads, 0, stream>>>(reinterpret_cast<const u32*>(arguments.codes),
                                                    arguments.scales, arguments.weights,
                                                    arguments.count);
  check_launch("fill_pieces");
}

}  // namespace casebook::branch_tree
