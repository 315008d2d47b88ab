// A bound that includes the gathers: it reads the edges and their values just as `optimized` does,
// but looks for no rows, and keeps one sum per thread.
#include "../case.hpp"

namespace casebook::skewed_rows {
namespace {

constexpr unsigned block_threads = 1024;
constexpr unsigned loads = 8;

__global__ void __launch_bounds__(block_threads, 1) gather_alone(Arguments arguments, int cached) {
  extern __shared__ float cache[];
  for (int vertex = threadIdx.x; vertex < cached; vertex += block_threads) {
    cache[vertex] = __ldg(arguments.values + vertex);
  }
  __syncthreads();

  const auto edges = static_cast<size_t>(arguments.edges);
  const size_t threads = size_t{gridDim.x} * block_threads;
  float sum = 0;
  for (size_t first = blockIdx.x * block_threads * loads + threadIdx.x; first < edges;
       first += threads * loads) {
    int neighbours[loads];
    float weights[loads];
    for (unsigned step = 0; step < loads; ++step) {
      const size_t edge = first + step * block_threads;
      neighbours[step] = edge < edges ? __ldcs(arguments.neighbours + edge) : 0;
      weights[step] = edge < edges ? __ldcs(arguments.weights + edge) : 0;
    }
    // Without this, the compiler puts off the weights' loads until the neighbours have arrived.
    __syncwarp(__activemask());
    for (unsigned step = 0; step < loads; ++step) {
      const float* source = neighbours[step] < cached ? cache : arguments.values;
      sum += weights[step] * source[neighbours[step]];
    }
  }
  for (size_t row = global_thread(); row < static_cast<size_t>(arguments.vertices);
       row += threads) {
    arguments.sums[row] = sum;
  }
}

}  // namespace

void launch_gathers_alone(const Arguments& arguments, int cached, unsigned multiprocessors,
                          cudaStream_t stream) {
  const int bytes = cached * static_cast<int>(sizeof(float));
  check(cudaFuncSetAttribute(gather_alone, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
        "allow the cache its shared memory");
  gather_alone<<<multiprocessors, block_threads, bytes, stream>>>(arguments, cached);
  check_launch("gather_alone");
}

}  // namespace casebook::skewed_rows
