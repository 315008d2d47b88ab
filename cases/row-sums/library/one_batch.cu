// A row gets just enough lanes to ask for all of it at once. The kernel is short and waits for
// memory only once, which is what counts in a small matrix.
#include "casebook/gpu/warp_sum.cuh"
#include "tuned.hpp"

namespace casebook::row_sums {
namespace {

constexpr unsigned shared_block_threads = 128;

template <unsigned Loads>
__device__ float batch_sum(const float* row, unsigned columns, unsigned lane, unsigned lanes) {
  float loaded[Loads];
  for (unsigned step = 0; step < Loads; ++step) {
    loaded[step] = lane + step * lanes < columns ? __ldg(row + lane + step * lanes) : 0;
  }
  float sum = 0;
  for (const float value : loaded) {
    sum += value;
  }
  return sum;
}

template <unsigned Lanes, unsigned Loads>
__global__ void sum_batch_in_warp(const float* matrix, float* sums, size_t pitch, unsigned rows,
                                  unsigned columns) {
  const unsigned row = blockIdx.x * (shared_block_threads / Lanes) + threadIdx.x / Lanes;
  const unsigned lane = threadIdx.x % Lanes;
  const float* start = matrix + min(row, rows - 1) * pitch;
  const float sum = warp_sum<Lanes>(batch_sum<Loads>(start, columns, lane, Lanes));
  if (lane == 0 && row < rows) {
    sums[row] = sum;
  }
}

constexpr unsigned block_loads = 8;
static_assert(block_loads * warp_size * warp_size == most_batch_columns);

__global__ void sum_batch_in_block(const float* matrix, float* sums, size_t pitch,
                                   unsigned columns) {
  __shared__ float of_warp[warp_size];
  const float* start = matrix + blockIdx.x * pitch;
  const float own = warp_sum(batch_sum<block_loads>(start, columns, threadIdx.x, blockDim.x));
  if (lane_in_warp() == 0) {
    of_warp[threadIdx.x / warp_size] = own;
  }
  __syncthreads();
  const float sum = warp_sum(threadIdx.x < blockDim.x / warp_size ? of_warp[threadIdx.x] : 0);
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = sum;
  }
}

// Launches if a row fits, and says whether it does.
template <unsigned Lanes, unsigned Loads>
bool fit_in_warp(Matrix matrix, float* sums, cudaStream_t stream) {
  if (matrix.columns() > size_t{Lanes} * Loads) {
    return false;
  }
  const unsigned blocks = blocks_for(matrix.rows(), shared_block_threads / Lanes);
  sum_batch_in_warp<Lanes, Loads><<<blocks, shared_block_threads, 0, stream>>>(
      matrix.data(), sums, matrix.pitch(), matrix.rows(), matrix.columns());
  return true;
}

}  // namespace

void launch_one_batch(Matrix matrix, float* sums, cudaStream_t stream) {
  if (fit_in_warp<4, 8>(matrix, sums, stream) || fit_in_warp<8, 8>(matrix, sums, stream) ||
      fit_in_warp<16, 8>(matrix, sums, stream) || fit_in_warp<32, 8>(matrix, sums, stream) ||
      fit_in_warp<32, 16>(matrix, sums, stream)) {
    return;
  }
  const unsigned warps = blocks_for(matrix.columns(), size_t{block_loads} * warp_size);
  sum_batch_in_block<<<blocks_for(matrix.rows(), 1), warps * warp_size, 0, stream>>>(
      matrix.data(), sums, matrix.pitch(), matrix.columns());
}

}  // namespace casebook::row_sums
