// Five launches, as posted. Every score goes to memory and back, and then so does every weight.
#include <cfloat>
#include <numbers>

#include "batched_products.hpp"
#include "case.hpp"
#include "casebook/gpu/intrinsics.hpp"
#include "casebook/gpu/warp_sum.cuh"

namespace casebook::attention_scores {
namespace {

constexpr int block_threads = 256;

// Of one number, in an array that is stored head after head.
struct Place {
  // Counts through all the sequences.
  int token;
  // Counts through all the heads.
  int column;
};

__device__ Place place_of(int index, int tokens, int heads, int head_size) {
  const int sequence = index / (heads * tokens * head_size);
  const int in_sequence = index % (heads * tokens * head_size);
  const int head = in_sequence / (tokens * head_size);
  const int in_head = in_sequence % (tokens * head_size);
  return {sequence * tokens + in_head / head_size, head * head_size + in_head % head_size};
}

__global__ void permute_heads(const __half* input, Scratch scratch, int count, int tokens,
                              int heads, int head_size) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) {
    const auto [token, column] = place_of(index, tokens, heads, head_size);
    const int width = heads * head_size;
    const __half* query = input + (token * 3 * width + column);
    scratch.queries[index] = __ldcs(query);
    scratch.keys[index] = __ldcs(query + width);
    scratch.values[index] = __ldcs(query + 2 * width);
  }
}

__global__ void unpermute_heads(const __half* means, __half* output, int count, int tokens,
                                int heads, int head_size) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) {
    const auto [token, column] = place_of(index, tokens, heads, head_size);
    output[token * heads * head_size + column] = __ldcs(means + index);
  }
}

// What expf becomes in the posted build, which has --use_fast_math.
__device__ float fast_exp(float exponent) {
  return power_of_2(exponent * std::numbers::log2e_v<float>);
}

template <int Count>
struct alignas(Count * sizeof(__half)) Run {
  __half scores[Count];
};

// A lane's largest score so far, and its sum of exponentials relative to that.
struct Tally {
  float peak = -FLT_MAX;
  float total = 0;

  template <int Count>
  __device__ void add(Run<Count> run, float scale) {
    const float old_peak = peak;
    for (const __half score : run.scores) {
      peak = fmaxf(peak, __half2float(score));
    }
    total *= fast_exp(scale * (old_peak - peak));
    for (const __half score : run.scores) {
      total += fast_exp(scale * (__half2float(score) - peak));
    }
  }
};

// One warp per row, which stops at the diagonal. The last rows go first, so that the first ones are
// still in L2 for the product that follows.
__global__ void softmax_rows(const __half* scores, __half* weights, int rows, int tokens,
                             float scale) {
  const int row = (gridDim.x - 1 - blockIdx.x) * (blockDim.x / warp_size) + threadIdx.x / warp_size;
  if (row >= rows) {
    return;
  }
  const int lane = lane_in_warp();
  const int token = row % tokens;
  const int runs = token / softmax_run;
  scores += static_cast<size_t>(row) * tokens;
  weights += static_cast<size_t>(row) * tokens;

  Tally tally;
  for (int run = lane; run < runs; run += warp_size) {
    tally.add(reinterpret_cast<const Run<softmax_run>*>(scores)[run], scale);
  }
  if (const int column = runs * softmax_run + lane; column <= token) {
    tally.add(Run<1>{{scores[column]}}, scale);
  }
  float peak = tally.peak;
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    peak = fmaxf(peak, __shfl_xor_sync(whole_warp, peak, distance));
  }
  const float share = __fdividef(1, warp_sum(tally.total * fast_exp(scale * (tally.peak - peak))));

  for (int column = lane; column <= token; column += warp_size) {
    const float weight = fast_exp(scale * (__half2float(__ldcs(scores + column)) - peak));
    __stcs(weights + column, __float2half(weight * share));
  }
}

}  // namespace

void launch_original(const Arguments& arguments, cudaStream_t stream) {
  const auto& [input, output, problem, scratch] = arguments;
  const auto [queries, keys, values, scores, weights, means, cublas] = scratch;
  const unsigned tokens = problem.tokens;
  const unsigned heads = problem.heads;
  const unsigned head_size = problem.head_size;
  const size_t count = problem.outputs();
  const size_t rows = problem.queries();
  const unsigned blocks = blocks_for(count, block_threads);
  const unsigned row_blocks = blocks_for(rows, block_threads / warp_size);
  const Batch query_by_key{problem.all_heads(), tokens, tokens, head_size, true};
  const Batch weight_by_value{problem.all_heads(), tokens, head_size, tokens};
  // [launches]
  permute_heads<<<blocks, block_threads, 0, stream>>>(input, scratch, count, tokens, heads,
                                                      head_size);
  cublas->multiply(queries, keys, scores, query_by_key, stream);
  softmax_rows<<<row_blocks, block_threads, 0, stream>>>(scores, weights, rows, tokens,
                                                         problem.scale());
  cublas->multiply(weights, values, means, weight_by_value, stream);
  unpermute_heads<<<blocks, block_threads, 0, stream>>>(means, output, count, tokens, heads,
                                                        head_size);
  // [/launches]
  check_launch("the original's kernels");
}

}  // namespace casebook::attention_scores
