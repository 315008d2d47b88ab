// The first of the three launches on tensor cores: it centres, scales and splits every row.
#include "split.hpp"

#include <cuda_fp16.h>

#include "casebook/gpu/dependent_launch.cuh"
#include "casebook/gpu/warp_sum.cuh"

namespace casebook::pairwise_distance {
namespace {

constexpr unsigned block_threads = 256;
constexpr unsigned row_lanes = Chunk::depth / 4;
constexpr unsigned block_rows = block_threads / row_lanes;
// Each row is scaled by a power of two to lie just under 2^15, since a half ends at 2^16.
constexpr int top_exponent = 15;
// Any norm but 0 keeps the guard from doubting a pair with a row of padding.
constexpr RowFacts padding_facts{1, 0};

// Values k to k + 3 of a row, with zeros past its end. With `Quads` they are one aligned load.
template <bool Quads>
__device__ float4 load_four(const float* row, unsigned k, unsigned depth) {
  if constexpr (Quads) {
    return k < depth ? __ldg(reinterpret_cast<const float4*>(row + k)) : float4{};
  } else {
    const auto at = [&](unsigned index) { return index < depth ? __ldg(row + index) : 0; };
    return {at(k), at(k + 1), at(k + 2), at(k + 3)};
  }
}

__device__ float squared_norm(float4 four) {
  return four.x * four.x + four.y * four.y + four.z * four.z + four.w * four.w;
}

// [halves]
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
// [/halves]

// Half a warp takes a row. A row of padding has a depth of 0.
template <bool Quads>
__device__ void split_row(const float* values, const float* centre, unsigned depth,
                          const SplitRows& split, unsigned row) {
  const auto centred = [&](unsigned k) {
    const float4 value = load_four<Quads>(values, k, depth);
    const float4 origin = load_four<Quads>(centre, k, depth);
    return float4{value.x - origin.x, value.y - origin.y, value.z - origin.z, value.w - origin.w};
  };
  const unsigned first = threadIdx.x % row_lanes * 4;
  float squares = 0;
  for (unsigned k = first; k < depth; k += 2 * Chunk::depth) {
    squares += squared_norm(centred(k)) + squared_norm(centred(k + Chunk::depth));
  }
  squares = warp_sum<row_lanes>(squares);
  // No value is larger than the row's norm.
  int exponent = 0;
  frexpf(sqrtf(squares), &exponent);
  const float scale = ldexpf(1, top_exponent - exponent);

  for (unsigned index = 0; index < split.chunks_deep; ++index) {
    const unsigned k = index * Chunk::depth + first;
    store_halves(split.chunk(row, index), row, k, centred(k), scale);
  }
  if (first == 0) {
    split.facts[row] = depth > 0 ? RowFacts{squares, 1 / scale} : RowFacts{padding_facts};
  }
}

template <bool Quads>
__global__ void split_rows(Matrices matrices, Scratch scratch) {
  let_next_kernel_start();
  const unsigned a_blocks = scratch.a.padded_rows / block_rows;
  const bool of_a = blockIdx.x < a_blocks;
  const unsigned row = (blockIdx.x - (of_a ? 0 : a_blocks)) * block_rows + threadIdx.x / row_lanes;
  const bool is_padding = row >= (of_a ? matrices.a_rows : matrices.b_rows);
  const SplitRows split = of_a ? scratch.a : scratch.b;
  split_row<Quads>(of_a ? matrices.a_row(row) : matrices.b_row(row), matrices.b,
                   is_padding ? 0 : matrices.depth, split, row);

  const size_t threads = size_t{gridDim.x} * block_threads;
  for (size_t tile = global_thread(); tile < scratch.tiles.count(); tile += threads) {
    scratch.tiles.marks[tile] = 0;
  }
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
  };
  Scratch scratch{};
  take_rows(scratch.a, matrices.a_rows);
  take_rows(scratch.b, matrices.b_rows);
  scratch.tiles.down = blocks_for(matrices.a_rows, TileMarks::side);
  scratch.tiles.across = blocks_for(matrices.b_rows, TileMarks::side);
  take(scratch.tiles.marks, scratch.tiles.count());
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
  const bool quads = is_aligned(matrices.a, sizeof(float4)) &&
                     is_aligned(matrices.b, sizeof(float4)) &&
                     (matrices.a_pitch | matrices.b_pitch | matrices.depth) % 4 == 0;
  const auto kernel = quads ? split_rows<true> : split_rows<false>;
  const unsigned blocks = scratch.a.padded_rows / block_rows + scratch.b.padded_rows / block_rows;
  kernel<<<blocks, block_threads, 0, stream>>>(matrices, scratch);
  check_launch("split_rows");
  return scratch;
}

}  // namespace casebook::pairwise_distance
