// A row of a few floats is too short to share. A block moves many such rows through shared memory,
// with neighbouring lanes on neighbouring floats, and in between one thread normalizes each row.
#include "casebook/gpu/small_divisor.hpp"
#include "tuned.hpp"

namespace casebook::layer_norm {
namespace {

constexpr unsigned block_threads = 256;
constexpr unsigned steps = 8;
constexpr unsigned tile_floats = block_threads * steps;

__device__ void normalize(float* row, unsigned columns, float epsilon) {
  float sum = 0;
  for (unsigned column = 0; column < columns; ++column) {
    sum += row[column];
  }
  const float mean = sum / columns;
  float squares = 0;
  for (unsigned column = 0; column < columns; ++column) {
    squares += (row[column] - mean) * (row[column] - mean);
  }
  const float scale = rsqrtf(squares / columns + epsilon);
  for (unsigned column = 0; column < columns; ++column) {
    row[column] = (row[column] - mean) * scale;
  }
}

__global__ void norm_short_rows(Layer layer, SmallDivisor columns, unsigned tile_rows) {
  // An odd pitch gives each lane's row its own bank. Rows of 2 have the most padding.
  __shared__ float tile[tile_floats * 3 / 2];
  const unsigned pitch = columns.value() | 1;
  const size_t top = size_t{blockIdx.x} * tile_rows;
  const unsigned rows = min(size_t{tile_rows}, layer.input.rows() - top);
  const float* input = layer.input.data() + top * layer.input.pitch();
  float* output = layer.output.data() + top * layer.output.pitch();
  const auto for_each_float = [&](auto visit) {
    CASEBOOK_UNROLL
    for (unsigned step = 0; step < steps; ++step) {
      const unsigned index = threadIdx.x + step * block_threads;
      if (const unsigned row = columns.quotient(index); row < rows) {
        visit(step, row, columns.remainder(index));
      }
    }
  };

  float loaded[steps]{};
  for_each_float([&](unsigned step, unsigned row, unsigned column) {
    loaded[step] = __ldg(input + row * layer.input.pitch() + column);
  });
  // Without this, the compiler waits for the first loads before it starts the last.
  __syncwarp();
  for_each_float([&](unsigned step, unsigned row, unsigned column) {
    tile[row * pitch + column] = loaded[step];
  });
  __syncthreads();

  for (unsigned row = threadIdx.x; row < rows; row += block_threads) {
    normalize(tile + row * pitch, columns.value(), layer.epsilon);
  }
  __syncthreads();

  // A plain loop, so that no indices are kept in registers until here, and more blocks fit an SM.
  for (unsigned index = threadIdx.x; index < rows * columns.value(); index += block_threads) {
    const unsigned row = columns.quotient(index);
    const unsigned column = columns.remainder(index);
    output[row * layer.output.pitch() + column] =
        tile[row * pitch + column] * __ldg(layer.weights + column) + __ldg(layer.biases + column);
  }
}

}  // namespace

void launch_short_rows(const Layer& layer, cudaStream_t stream) {
  const unsigned columns = layer.input.columns();
  const unsigned tile_rows = tile_floats / columns;
  norm_short_rows<<<blocks_for(layer.input.rows(), tile_rows), block_threads, 0, stream>>>(
      layer, SmallDivisor(columns), tile_rows);
}

}  // namespace casebook::layer_norm
