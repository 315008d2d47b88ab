// The kernels behind `optimized` and the library's transpose. No matrix here is empty.
#pragma once

#include "casebook/device_matrix.hpp"
#include "casebook/kernel.hpp"

namespace casebook::tile_transpose {

using Input = DeviceMatrix<const float>;
using Output = DeviceMatrix<float>;

// Tiles are taken down the input first, so that blocks which run together write the same rows of
// the output. In a narrow matrix, it matters more that they read the same rows of the input.
inline bool goes_down_first(Input input) {
  return input.columns() > 256 || input.rows() <= input.columns();
}

// Chooses among the launches below.
void launch_optimized(Input input, Output output, cudaStream_t stream);

// In optimized.cu, for tiles of these two sides. Every row must be whole, aligned quads.
inline constexpr unsigned quad = 4;
inline constexpr unsigned wide_side = 32;
inline constexpr unsigned large_side = 64;
template <unsigned Side>
void launch_quads(Input input, Output output, cudaStream_t stream);

// In small.cu. Every offset must fit 32 bits, and a row must fit a grid's second dimension.
void launch_small(Input input, Output output, cudaStream_t stream);
// It may have `narrow_limit` rows at most, and under 2^27 cells.
void launch_small_strip(Input input, Output output, cudaStream_t stream);

// In singles.cu. Both take any shape and alignment.
void launch_singles(Input input, Output output, cudaStream_t stream);
void launch_whole_sectors(Input input, Output output, cudaStream_t stream);

// In narrow.cu. The shorter side may be `narrow_limit` at most.
inline constexpr unsigned narrow_limit = 15;
void launch_narrow(Input input, Output output, cudaStream_t stream);

// In thin.cu. The shorter side is over `narrow_limit`, and `thin_limit` at most.
inline constexpr unsigned thin_limit = 32;
void launch_thin(Input input, Output output, cudaStream_t stream);

}  // namespace casebook::tile_transpose
