// A matrix of very few rows or columns needs no tile. Neighbouring threads write neighbouring
// floats, and L1 gathers their reads, since a warp's loads together use whole sectors.
#include <algorithm>

#include "casebook/gpu/narrow_rows.cuh"
#include "casebook/gpu/small_divisor.hpp"
#include "tuned.hpp"

namespace casebook::tile_transpose {
namespace {

constexpr unsigned block_threads = 256;
constexpr unsigned least_loads = 4;

// A thread takes whole rows of the input.
template <unsigned MostColumns, unsigned Rows>
__global__ void transpose_few_columns(Input input, Output output) {
  const size_t first = size_t{blockIdx.x} * block_threads * Rows + threadIdx.x;
  float loaded[Rows][MostColumns];
  load_narrow_rows<block_threads>(input, first, loaded);
  for (unsigned step = 0; step < Rows; ++step) {
    const size_t row = first + step * block_threads;
    for (unsigned column = 0; column < MostColumns; ++column) {
      if (column < input.columns() && row < input.rows()) {
        output.data()[column * output.pitch() + row] = loaded[step][column];
      }
    }
  }
}

// A block takes `length` whole rows of the output.
__global__ void transpose_few_rows(Input input, Output output, SmallDivisor breadth,
                                   unsigned length) {
  const size_t start = size_t{blockIdx.x} * length;
  const unsigned cells = min(size_t{length}, output.rows() - start) * breadth.value();
  const float* from = input.data() + start;
  float* to = output.data() + start * output.pitch();
  float loaded[least_loads];
  for (unsigned step = 0; step < least_loads; ++step) {
    const unsigned cell = threadIdx.x + step * block_threads;
    const size_t offset = breadth.remainder(cell) * input.pitch() + breadth.quotient(cell);
    loaded[step] = cell < cells ? __ldg(from + offset) : 0;
  }
  // Without this, the compiler waits for the first loads before it starts the last.
  __syncwarp();
  for (unsigned step = 0; step < least_loads; ++step) {
    if (const unsigned cell = threadIdx.x + step * block_threads; cell < cells) {
      to[breadth.quotient(cell) * output.pitch() + breadth.remainder(cell)] = loaded[step];
    }
  }
}

template <unsigned MostColumns = 1>
void launch_few_columns(Input input, Output output, cudaStream_t stream) {
  if (input.columns() <= MostColumns) {
    constexpr unsigned rows = std::max(1U, least_loads / MostColumns);
    const unsigned blocks = blocks_for(input.rows(), block_threads * rows);
    transpose_few_columns<MostColumns, rows><<<blocks, block_threads, 0, stream>>>(input, output);
  } else if constexpr (MostColumns < narrow_limit) {
    launch_few_columns<2 * MostColumns>(input, output, stream);
  }
}

}  // namespace

void launch_narrow(Input input, Output output, cudaStream_t stream) {
  if (input.columns() <= input.rows()) {
    launch_few_columns(input, output, stream);
    return;
  }
  static_assert(least_loads * block_threads >= narrow_limit * warp_size);
  const unsigned length = least_loads * block_threads / input.rows() / warp_size * warp_size;
  transpose_few_rows<<<blocks_for(input.columns(), length), block_threads, 0, stream>>>(
      input, output, SmallDivisor(input.rows()), length);
}

}  // namespace casebook::tile_transpose
