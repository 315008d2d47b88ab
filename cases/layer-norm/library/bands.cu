// The second walk of a few long rows. A block takes the same columns of four rows, so it loads each
// weight and bias once for all four. It asks for all its values before it waits for the first walk.
#include "casebook/gpu/dependent_launch.cuh"
#include "spread.cuh"

namespace casebook::layer_norm {
namespace {

constexpr unsigned block_threads = 256;
constexpr unsigned band_rows = 4;
constexpr unsigned thread_quads = 2;

__global__ __launch_bounds__(block_threads) void norm_bands(Layer layer, unsigned pieces,
                                                            const Spread* partials) {
  const size_t columns = layer.input.columns();
  const auto rows = static_cast<unsigned>(layer.input.rows());
  const size_t first = size_t{blockIdx.x} * block_threads * thread_quads + threadIdx.x;
  const unsigned top = blockIdx.y * band_rows;
  // The last row and the last quad stand in for those past them.
  const auto input_row = [&](unsigned row) {
    return layer.input.data() + min(row, rows - 1) * layer.input.pitch();
  };

  float4 values[thread_quads][band_rows];
  float4 weights[thread_quads];
  float4 biases[thread_quads];
  for (unsigned step = 0; step < thread_quads; ++step) {
    const size_t quad = min(first + step * block_threads, columns / 4 - 1);
    weights[step] = __ldg(reinterpret_cast<const float4*>(layer.weights) + quad);
    biases[step] = __ldg(reinterpret_cast<const float4*>(layer.biases) + quad);
    for (unsigned row = 0; row < band_rows; ++row) {
      values[step][row] = __ldcs(reinterpret_cast<const float4*>(input_row(top + row)) + quad);
    }
  }

  __shared__ RowScale scales[band_rows];
  if (const unsigned warp = threadIdx.x / warp_size; warp < band_rows) {
    const unsigned row = min(top + warp, rows - 1);
    const Origin origin(input_row(row), columns);
    wait_for_previous_kernel();
    const Spread whole = joined_pieces<warp_size>(partials + row * pieces, pieces, columns);
    if (lane_in_warp() == 0) {
      scales[warp] = scale_of_row(origin.value(), whole, layer.epsilon);
    }
  }
  __syncthreads();

  for (unsigned row = 0; row < band_rows; ++row) {
    const RowScale scale = scales[row];
    auto* output =
        reinterpret_cast<float4*>(layer.output.data() + (top + row) * layer.output.pitch());
    for (unsigned step = 0; step < thread_quads; ++step) {
      const float4 value = values[step][row];
      const float4 weight = weights[step];
      const float4 bias = biases[step];
      if (const size_t quad = first + step * block_threads;
          top + row < rows && quad < columns / 4) {
        __stcs(output + quad,
               {scale.of(value.x, weight.x, bias.x), scale.of(value.y, weight.y, bias.y),
                scale.of(value.z, weight.z, bias.z), scale.of(value.w, weight.w, bias.w)});
      }
    }
  }
}

}  // namespace

void launch_bands(const Layer& layer, unsigned pieces, const Spread* partials,
                  cudaStream_t stream) {
  const dim3 blocks(blocks_for(layer.input.columns() / 4, block_threads * thread_quads),
                    blocks_for(layer.input.rows(), band_rows));
  launch_dependent(norm_bands, blocks, block_threads, stream, layer, pieces, partials);
}

}  // namespace casebook::layer_norm
