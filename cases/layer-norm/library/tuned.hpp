// The kernels behind `optimized` and the library's normalize_rows.
#pragma once

#include "casebook/device_matrix.hpp"
#include "casebook/gpu/row_pieces.hpp"
#include "casebook/kernel.hpp"

namespace casebook::layer_norm {

// The matrices are not empty.
struct Layer {
  DeviceMatrix<const float> input;
  const float* weights;
  const float* biases;
  float epsilon;
  DeviceMatrix<float> output;
};

// Of some of a row's values: how many, their mean, and the sum of their square distances from it.
// The mean is relative to the row's origin.
struct Spread {
  float count;
  float mean;
  float squares;
};

// Chooses among the launches below. `partials` has room for those that row_pieces gives the matrix.
void launch_optimized(const Layer& layer, Spread* partials, cudaStream_t stream);

// Whether every row, and the weights and the biases, are whole and aligned fours of floats.
bool suits_quads(const Layer& layer);

// In optimized.cu. They launch nothing, and return false, if registers cannot hold a row.
bool hold_in_quads(const Layer& layer, cudaStream_t stream);
bool hold_in_floats(const Layer& layer, cudaStream_t stream);

// In narrow_rows.cu. It does the same for rows of up to three floats.
bool hold_narrow_rows(const Layer& layer, cudaStream_t stream);

// In long_rows.cu.
void launch_long_rows(const Layer& layer, Spread* partials, cudaStream_t stream);

// In bands.cu, for a layer that suits quads. It follows the kernel that measures each row's pieces.
void launch_bands(const Layer& layer, unsigned pieces, const Spread* partials, cudaStream_t stream);

}  // namespace casebook::layer_norm
