// A small matrix takes little longer than the launch, and every instruction must first be fetched.
// So these kernels have as few as can be, with 32-bit offsets and at most one kind of test.
#include "casebook/gpu/small_divisor.hpp"
#include "tuned.hpp"

namespace casebook::tile_transpose {
namespace {

constexpr unsigned steps = 4;
constexpr unsigned block_rows = warp_size / steps;
constexpr unsigned strip_threads = 256;

__global__ void transpose_small_matrix(const float* input, float* output, unsigned rows,
                                       unsigned columns, unsigned input_pitch,
                                       unsigned output_pitch) {
  __shared__ float tile[warp_size][warp_size + 1];
  const unsigned top = blockIdx.x * warp_size;
  const unsigned left = blockIdx.y * warp_size;
  float loaded[steps];
  for (unsigned step = 0; step < steps; ++step) {
    // Past the matrix's edge this loads its last values again, and those are never stored.
    const unsigned row = min(top + threadIdx.y + step * block_rows, rows - 1);
    loaded[step] = __ldg(input + (row * input_pitch + min(left + threadIdx.x, columns - 1)));
  }
  for (unsigned step = 0; step < steps; ++step) {
    tile[threadIdx.y + step * block_rows][threadIdx.x] = loaded[step];
  }
  __syncthreads();

  for (unsigned step = 0; step < steps; ++step) {
    const unsigned y = threadIdx.y + step * block_rows;
    if (top + threadIdx.x < rows && left + y < columns) {
      output[(left + y) * output_pitch + top + threadIdx.x] = tile[threadIdx.x][y];
    }
  }
}

// With very few rows there is no tile. The threads take the output's cells in order.
__global__ void transpose_small_strip(const float* input, float* output, SmallDivisor rows,
                                      unsigned last_cell, unsigned input_pitch,
                                      unsigned output_pitch) {
  float loaded[steps];
  unsigned places[steps];
  for (unsigned step = 0; step < steps; ++step) {
    // Threads past the end repeat the last cell.
    const unsigned cell = min((blockIdx.x * steps + step) * strip_threads + threadIdx.x, last_cell);
    loaded[step] = __ldg(input + (rows.remainder(cell) * input_pitch + rows.quotient(cell)));
    places[step] = rows.quotient(cell) * output_pitch + rows.remainder(cell);
  }
  for (unsigned step = 0; step < steps; ++step) {
    output[places[step]] = loaded[step];
  }
}

}  // namespace

void launch_small(Input input, Output output, cudaStream_t stream) {
  const dim3 blocks(blocks_for(input.rows(), warp_size), blocks_for(input.columns(), warp_size));
  transpose_small_matrix<<<blocks, dim3(warp_size, block_rows), 0, stream>>>(
      input.data(), output.data(), input.rows(), input.columns(), input.pitch(), output.pitch());
}

void launch_small_strip(Input input, Output output, cudaStream_t stream) {
  const size_t cells = input.rows() * input.columns();
  transpose_small_strip<<<blocks_for(cells, steps * strip_threads), strip_threads, 0, stream>>>(
      input.data(), output.data(), SmallDivisor(input.rows()), cells - 1, input.pitch(),
      output.pitch());
}

}  // namespace casebook::tile_transpose
