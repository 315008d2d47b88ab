// The work is cut into equal shares, wherever the rows happen to end. A step of work is one edge or
// the end of one row, so empty rows are shared out too. The first vertices' values are kept in
// shared memory, since in a sorted graph most edges lead to them.
#include <algorithm>

#include "case.hpp"
#include "casebook/gpu/dependent_launch.cuh"
#include "casebook/gpu/prefetch.cuh"

namespace casebook::skewed_rows {
namespace {

constexpr int search_threads = 256;
constexpr int block_threads = 1024;
constexpr int block_warps = block_threads / warp_size;
constexpr int lane_steps = 8;
constexpr int share_steps = warp_size * lane_steps;
// In one line of the cache.
constexpr int line_offsets = 32;

// [search]
__device__ bool ends_before(const Arguments& arguments, int row, size_t share) {
  const size_t last_step = static_cast<size_t>(arguments.offsets[row + 1]) + row;
  return last_step < share * share_steps;
}

__device__ void start_share(const Arguments& arguments, const Plan& plan, size_t share, int row) {
  plan.first_rows[share] = row;
  // Several shares may add to this row.
  if (row < arguments.vertices) {
    arguments.sums[row] = 0;
  }
}

__global__ void find_first_rows(Arguments arguments, Plan plan) {
  let_next_kernel_start();
  const size_t share = global_thread();
  if (share > plan.shares) {
    return;
  }
  int low = 0;
  int high = arguments.vertices;
  while (low < high) {
    // Three rows at once cut the range in four, and halve the waits for memory.
    const int gap = (high - low) / 4 + 1;
    int passed = 0;
    for (int cut = 1; cut < 4; ++cut) {
      const int row = low + cut * gap - 1;
      const bool is_before = ends_before(arguments, min(row, high - 1), share);
      passed += is_before && row < high ? 1 : 0;
    }
    low += passed * gap;
    high = min(high, low + gap - 1);
  }
  start_share(arguments, plan, share, low);
}
// [/search]

// For few shares. A warp looks at 32 rows at once, so it waits for memory less often still.
__global__ void find_first_rows_by_warps(Arguments arguments, Plan plan) {
  let_next_kernel_start();
  const size_t share = global_thread() / warp_size;
  if (share > plan.shares) {
    return;
  }
  int low = 0;
  int high = arguments.vertices;
  while (low < high) {
    const int gap = (high - low) / (warp_size + 1) + 1;
    const int row = low + static_cast<int>(lane_in_warp() + 1) * gap - 1;
    const int passed =
        __popc(__ballot_sync(whole_warp, row < high && ends_before(arguments, row, share)));
    low += passed * gap;
    high = min(high, low + gap - 1);
  }
  if (lane_in_warp() == 0) {
    start_share(arguments, plan, share, low);
  }
}

struct Share {
  int first_row;
  // The next share's first row, which may begin in this one.
  int last_row;
  int first_edge;
  int edges;
};

__device__ Share share_at(const Plan& plan, size_t index) {
  const int first_row = __ldcg(plan.first_rows + index);
  const int last_row = __ldcg(plan.first_rows + index + 1);
  const size_t first_step = index * share_steps;
  const auto steps = static_cast<int>(min(plan.steps - first_step, size_t{share_steps}));
  return {first_row, last_row, static_cast<int>(first_step - first_row),
          steps - (last_row - first_row)};
}

// [multiply]
__device__ void multiply_edges(const Arguments& arguments, const Share& share, const float* cache,
                               int cached, float* products) {
  // A warp's loads start on a line of the cache. The lanes that would lie before the share's first
  // edge take its last ones.
  const int lane = static_cast<int>(lane_in_warp()) - share.first_edge % warp_size;
  const int wrapped = lane < 0 ? share_steps : 0;
  const auto skipped = [wrapped](int step) { return step == 0 ? wrapped : step * warp_size; };
  const int* own_neighbours = arguments.neighbours + share.first_edge + lane;
  const float* own_weights = arguments.weights + share.first_edge + lane;
  int neighbours[lane_steps];
  float weights[lane_steps];
  float values[lane_steps];
  for (int step = 0; step < lane_steps; ++step) {
    const bool inside = skipped(step) + lane < share.edges;
    neighbours[step] = inside ? __ldcs(own_neighbours + skipped(step)) : 0;
    weights[step] = inside ? __ldcs(own_weights + skipped(step)) : 0;
  }
  // Without this, the compiler puts off the weights' loads until the neighbours have arrived.
  __syncwarp();
  for (int step = 0; step < lane_steps; ++step) {
    const float* source = neighbours[step] < cached ? cache : arguments.values;
    values[step] = source[neighbours[step]];
  }
  for (int step = 0; step < lane_steps; ++step) {
    products[skipped(step) + lane] = weights[step] * values[step];
  }
}
// [/multiply]

// [add]
__device__ void add_rows(const Arguments& arguments, const Share& share, const float* products) {
  const int rows = min(share.last_row + 1, arguments.vertices) - share.first_row;
  // The fewer rows there are, the more lanes each gets: 32 for one, and 1 for more than 16.
  const int shift = max(__clz(rows - 1) - 27, 0);
  const int lanes = 1 << shift;
  const int lane = lane_in_warp() & (lanes - 1);

  for (int done = 0; done < rows; done += warp_size >> shift) {
    const int place = done + (lane_in_warp() >> shift);
    const int row = share.first_row + min(place, rows - 1);
    const int begin = max(__ldg(arguments.offsets + row) - share.first_edge, 0);
    const int end = min(__ldg(arguments.offsets + row + 1) - share.first_edge, share.edges);
    float sum = 0;
    for (int edge = begin + lane; edge < end; edge += lanes) {
      sum += products[edge];
    }
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
      sum += __shfl_xor_sync(whole_warp, sum, distance);
    }
    if (place < rows && lane == 0) {
      if (row == share.first_row || row == share.last_row) {
        atomicAdd(arguments.sums + row, sum);
      } else {
        arguments.sums[row] = sum;
      }
    }
  }
}
// [/add]

// [kernel]
__global__ void __launch_bounds__(block_threads, 1) gather_shares(Arguments arguments, Plan plan) {
  __shared__ float products[block_warps][share_steps];
  extern __shared__ float cache[];
#pragma unroll 8
  for (int vertex = threadIdx.x; vertex < plan.cached; vertex += block_threads) {
    cache[vertex] = __ldg(arguments.values + vertex);
  }
  __syncthreads();
  wait_for_previous_kernel();

  const unsigned warp = threadIdx.x / warp_size;
  for (unsigned index = warp * gridDim.x + blockIdx.x; index < plan.shares;
       index += gridDim.x * block_warps) {
    const Share share = share_at(plan, index);
    const int ahead = static_cast<int>(lane_in_warp()) * line_offsets;
    if (ahead <= share.last_row - share.first_row) {
      prefetch_to_l2(arguments.offsets + share.first_row + ahead);
    }
    multiply_edges(arguments, share, cache, plan.cached, products[warp]);
    __syncwarp();
    add_rows(arguments, share, products[warp]);
    __syncwarp();
  }
}
// [/kernel]

}  // namespace

Plan plan_shares(const Arguments& arguments, int device, int wanted_cached) {
  int shared_bytes = 0;
  check(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
        "ask how much shared memory a block may have");
  const int room = shared_bytes / static_cast<int>(sizeof(float)) - block_warps * share_steps;
  check(cudaFuncSetAttribute(gather_shares, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             std::min(room, most_cached) * static_cast<int>(sizeof(float))),
        "allow the cache its shared memory");

  const size_t steps = static_cast<size_t>(arguments.edges) + arguments.vertices;
  return {nullptr, blocks_for(steps, share_steps), steps,
          std::min({wanted_cached, room, arguments.vertices})};
}

void launch_shares(const Arguments& arguments, Plan plan, unsigned multiprocessors,
                   cudaStream_t stream) {
  constexpr unsigned few_shares = 8192;
  const bool by_warps = plan.shares < few_shares;
  const auto search = by_warps ? find_first_rows_by_warps : find_first_rows;
  const unsigned searches = by_warps ? search_threads / warp_size : search_threads;
  search<<<blocks_for(plan.shares + 1, searches), search_threads, 0, stream>>>(arguments, plan);
  launch_dependent_with_shared(gather_shares, std::min(plan.shares, multiprocessors), block_threads,
                               plan.cached * sizeof(float), stream, arguments, plan);
  check_launch("gather_shares");
}

}  // namespace casebook::skewed_rows
