// One row of up to three floats would give a thread too few bytes in flight, so it takes several.
#include <array>

#include "tuned.hpp"

namespace casebook::layer_norm {
namespace {

constexpr unsigned block_threads = 256;
constexpr unsigned thread_rows = 4;

template <unsigned Columns>
__global__ void norm_narrow_rows(Layer layer) {
  const size_t rows = layer.input.rows();
  const size_t first = size_t{blockIdx.x} * block_threads * thread_rows + threadIdx.x;
  float held[thread_rows][Columns];
  float weights[Columns];
  float biases[Columns];
  for (unsigned column = 0; column < Columns; ++column) {
    for (unsigned step = 0; step < thread_rows; ++step) {
      const size_t row = min(first + step * block_threads, rows - 1);
      held[step][column] = __ldg(layer.input.data() + row * layer.input.pitch() + column);
    }
    weights[column] = __ldg(layer.weights + column);
    biases[column] = __ldg(layer.biases + column);
  }
  // Without this, the compiler waits for the first loads before it starts the last.
  __syncwarp();

  constexpr float share = 1.0F / Columns;
  for (unsigned step = 0; step < thread_rows; ++step) {
    // Relative to one of its values, a row far from zero loses none of its spread to rounding.
    const float origin = held[step][0];
    float mean = 0;
    for (float& value : held[step]) {
      value -= origin;
      mean += value * share;
    }
    float squares = 0;
    for (float& value : held[step]) {
      value -= mean;
      squares += value * value;
    }
    const float scale = rsqrtf(squares * share + layer.epsilon);
    if (const size_t row = first + step * block_threads; row < rows) {
      float* output = layer.output.data() + row * layer.output.pitch();
      for (unsigned column = 0; column < Columns; ++column) {
        output[column] = held[step][column] * scale * weights[column] + biases[column];
      }
    }
  }
}

}  // namespace

bool hold_narrow_rows(const Layer& layer, cudaStream_t stream) {
  const std::array kernels{norm_narrow_rows<1>, norm_narrow_rows<2>, norm_narrow_rows<3>};
  if (layer.input.columns() > kernels.size()) {
    return false;
  }
  const unsigned blocks = blocks_for(layer.input.rows(), block_threads * thread_rows);
  kernels.at(layer.input.columns() - 1)<<<blocks, block_threads, 0, stream>>>(layer);
  return true;
}

}  // namespace casebook::layer_norm
