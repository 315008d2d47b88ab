// The first of the three launches on tensor cores: it centres, scales and splits every row. One
// more block judges whether near pairs are common.
#include "split.hpp"

#include <cuda_fp16.h>

#include "casebook/gpu/dependent_launch.cuh"
#include "casebook/gpu/prefetch.cuh"
#include "casebook/gpu/warp_sum.cuh"
#include "centre.hpp"
#include "crowding.cuh"
#include "fours.cuh"

namespace casebook::pairwise_distance {
namespace {

constexpr unsigned block_threads = 256;
// This leaves the registers to load a column's whole sample at once. Turing holds fewer threads.
#if __CUDA_ARCH__ == 750
constexpr unsigned resident_blocks = 4;
#else
constexpr unsigned resident_blocks = 6;
#endif
constexpr unsigned row_lanes = Chunk::depth / 4;
constexpr unsigned block_rows = block_threads / row_lanes;
// Each row is scaled by a power of two to lie just under 2^15, since a half ends at 2^16.
constexpr int top_exponent = 15;
// Any norm but 0 keeps the guard from doubting a pair with a row of padding.
constexpr RowFacts padding_facts{1, 0};

// For DoubleTile. Other GPUs never use it, and some are slow at doubles.
class ExactNorm {
 public:
  __device__ void add(float4 four) {
    for (const double value : {four.x, four.y, four.z, four.w}) {
      sum_ = fma(value, value, sum_);
    }
  }

  // All of a warp's lanes call it.
  __device__ void store([[maybe_unused]] double& norm, [[maybe_unused]] bool is_padding) {
#if __CUDA_ARCH__ == 900
    for (unsigned distance = row_lanes / 2; distance > 0; distance /= 2) {
      sum_ += __shfl_xor_sync(whole_warp, sum_, distance);
    }
    if (threadIdx.x % row_lanes == 0) {
      norm = is_padding ? padding_facts.squared_norm : sum_;
    }
#endif
  }

 private:
  double sum_ = 0;
};

// The high half is the value, rounded. The low half is what that rounding lost.
__device__ void store_halves(Chunk& chunk, unsigned row, unsigned k, float4 four, float scale) {
  struct alignas(8) Four {
    __half values[4];
  } high, low;
  const float values[]{four.x * scale, four.y * scale, four.z * scale, four.w * scale};
  for (unsigned i = 0; i < 4; ++i) {
    high.values[i] = __float2half(values[i]);
    low.values[i] = __float2half(values[i] - __half2float(high.values[i]));
  }
  reinterpret_cast<Four*>(&chunk.piece(high_part, row, k))[k / 4 % 2] = high;
  reinterpret_cast<Four*>(&chunk.piece(low_part, row, k))[k / 4 % 2] = low;
}

// A stretch of the centre, in shared memory. Every block works it out for itself, which costs less
// than a launch would.
struct alignas(16) CentreStretch {
  static constexpr unsigned depth = 1024;

  float values[depth];

  // The whole block calls it.
  __device__ void move_to(const Matrices& matrices, unsigned start) {
    __syncthreads();
    // Zeros fill up the row's last four values.
    const unsigned end = min(start + depth, matrices.depth + 3);
#pragma unroll 1
    for (unsigned k = start + threadIdx.x; k < end; k += block_threads) {
      values[k % depth] = k < matrices.depth ? centre_of_column(matrices, k) : 0;
    }
    __syncthreads();
  }

  // `four` holds values k to k + 3 of a row. Past the row's end they stay 0.
  [[nodiscard]] __device__ float4 centred(float4 four, unsigned k, unsigned row_depth) const {
    const float4 own =
        k < row_depth ? *reinterpret_cast<const float4*>(values + k % depth) : float4{};
    return difference(four, own);
  }
};

// Half a warp takes a row, and the whole block calls this. A row of padding has a depth of 0.
template <bool Quads>
__device__ void split_row(const Matrices& matrices, const float* values, unsigned depth,
                          const SplitRows& split, unsigned row) {
  __shared__ CentreStretch centre;
  const auto centred = [&](unsigned k) {
    return centre.centred(load_four<Quads>(values, k, depth), k, depth);
  };
  constexpr unsigned two_chunks = 2 * Chunk::depth;
  const unsigned first = threadIdx.x % row_lanes * 4;
  float squares = 0;
  for (unsigned start = 0; start < matrices.depth; start += CentreStretch::depth) {
    // The row is on its way while the block waits for the centre.
    const unsigned own = start + first;
    const unsigned end = min(start + CentreStretch::depth, depth);
    const float4 one = load_four<Quads>(values, own, depth);
    const float4 other = load_four<Quads>(values, own + Chunk::depth, depth);
#pragma unroll 1
    for (unsigned k = start + two_chunks + 2 * first; k < end; k += two_chunks) {
      prefetch_to_l2(values + k);
    }
    centre.move_to(matrices, start);
    float of_stretch = squared_norm(centre.centred(one, own, depth)) +
                       squared_norm(centre.centred(other, own + Chunk::depth, depth));
    for (unsigned k = own + two_chunks; k < end; k += two_chunks) {
      of_stretch += squared_norm(centred(k)) + squared_norm(centred(k + Chunk::depth));
    }
    squares += of_stretch;
  }
  squares = warp_sum<row_lanes>(squares);
  // No value is larger than the row's norm.
  int exponent = 0;
  frexpf(sqrtf(squares), &exponent);
  const float scale = ldexpf(1, top_exponent - exponent);

  ExactNorm exact;
  for (unsigned start = 0; start < matrices.depth; start += CentreStretch::depth) {
    if (matrices.depth > CentreStretch::depth) {
      centre.move_to(matrices, start);
    }
    const unsigned end = min((start + CentreStretch::depth) / Chunk::depth, split.chunks_deep);
    for (unsigned index = start / Chunk::depth; index < end; ++index) {
      const unsigned k = index * Chunk::depth + first;
      const float4 four = load_four<Quads>(values, k, depth);
      store_halves(split.chunk(row, index), row, k, centre.centred(four, k, depth), scale);
      exact.add(four);
    }
  }
  exact.store(split.exact_norms[row], depth == 0);
  if (first == 0) {
    split.facts[row] = depth > 0 ? RowFacts{squares, 1 / scale} : RowFacts{padding_facts};
  }
}

template <bool Quads>
__global__ void __launch_bounds__(block_threads, resident_blocks)
    split_rows(Matrices matrices, Scratch scratch) {
  let_next_kernel_start();
  const size_t threads = size_t{gridDim.x} * block_threads;
  for (size_t tile = global_thread(); tile < scratch.tiles.count(); tile += threads) {
    scratch.tiles.marks[tile] = 0;
    scratch.direct_tiles.marks[tile] = 0;
  }
  if (blockIdx.x == 0) {
    judge_crowding<Quads>(matrices, *scratch.crowding);
    return;
  }

  const unsigned block = blockIdx.x - 1;
  const unsigned a_blocks = scratch.a.padded_rows / block_rows;
  const bool of_a = block < a_blocks;
  const unsigned row = (block - (of_a ? 0 : a_blocks)) * block_rows + threadIdx.x / row_lanes;
  const bool is_padding = row >= (of_a ? matrices.a_rows : matrices.b_rows);
  const SplitRows split = of_a ? scratch.a : scratch.b;
  split_row<Quads>(matrices, of_a ? matrices.a_row(row) : matrices.b_row(row),
                   is_padding ? 0 : matrices.depth, split, row);
}

// Shares out the memory from `next` on, and moves `next` past it.
Scratch lay_out(const Matrices& matrices, std::uintptr_t& next) {
  const auto take = [&next]<class T>(T*& part, size_t count) {
    part = reinterpret_cast<T*>(next);  // NOLINT(performance-no-int-to-ptr)
    next += count * sizeof(T);
  };
  const auto take_rows = [&](SplitRows& split, unsigned rows) {
    split.padded_rows = blocks_for(rows, Chunk::rows) * Chunk::rows;
    split.chunks_deep = blocks_for(matrices.depth, Chunk::depth);
    take(split.chunks, size_t{split.padded_rows / Chunk::rows} * split.chunks_deep);
    take(split.facts, split.padded_rows);
    take(split.exact_norms, split.padded_rows);
  };
  Scratch scratch{};
  take_rows(scratch.a, matrices.a_rows);
  take_rows(scratch.b, matrices.b_rows);
  scratch.tiles.down = blocks_for(matrices.a_rows, TileMarks::side);
  scratch.tiles.across = blocks_for(matrices.b_rows, TileMarks::side);
  scratch.direct_tiles = scratch.tiles;
  take(scratch.tiles.marks, scratch.tiles.count());
  take(scratch.direct_tiles.marks, scratch.tiles.count());
  take(scratch.crowding, 1);
  return scratch;
}

}  // namespace

size_t scratch_bytes(const Matrices& matrices) {
  std::uintptr_t end = 0;
  lay_out(matrices, end);
  return end;
}

Scratch launch_split(const Matrices& matrices, void* memory, cudaStream_t stream) {
  auto start = reinterpret_cast<std::uintptr_t>(memory);
  const Scratch scratch = lay_out(matrices, start);
  const auto kernel = has_rows_of_quads(matrices) ? split_rows<true> : split_rows<false>;
  const unsigned blocks =
      1 + scratch.a.padded_rows / block_rows + scratch.b.padded_rows / block_rows;
  kernel<<<blocks, block_threads, 0, stream>>>(matrices, scratch);
  check_launch("split_rows");
  return scratch;
}

}  // namespace casebook::pairwise_distance
