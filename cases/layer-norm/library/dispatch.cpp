// Chooses a kernel by the rows' length and alignment.
#include "tuned.hpp"

namespace casebook::layer_norm {

bool suits_quads(const Layer& layer) {
  constexpr int quad_floats = 4;
  const auto on_quad = [](const float* start) { return is_aligned(start, sizeof(float4)); };
  return (layer.input.columns() | layer.input.pitch() | layer.output.pitch()) % quad_floats == 0 &&
         on_quad(layer.input.data()) && on_quad(layer.weights) && on_quad(layer.biases) &&
         on_quad(layer.output.data());
}

void launch_optimized(const Layer& layer, Spread* partials, cudaStream_t stream) {
  const auto hold = suits_quads(layer) ? hold_in_quads : hold_in_floats;
  if (!hold_narrow_rows(layer, stream) && !hold(layer, stream)) {
    launch_long_rows(layer, partials, stream);
  }
  check_launch("the normalization");
}

}  // namespace casebook::layer_norm
