// The kernels behind `optimized` and the library's sum_rows.
#pragma once

#include "casebook/device_matrix.hpp"
#include "casebook/gpu/row_pieces.hpp"
#include "casebook/kernel.hpp"

namespace casebook::row_sums {

using Matrix = DeviceMatrix<const float>;

// The matrix has at least one row. `partials` has room for those that row_pieces gives it.
void launch_optimized(Matrix matrix, float* sums, float* partials, cudaStream_t stream);

// In optimized.cu, for 1, 4, 8 or 32 lanes.
template <int Lanes>
void launch_short_rows(Matrix matrix, float* sums, cudaStream_t stream);

// In one_batch.cu, for under 2^31 rows.
inline constexpr size_t most_batch_columns = 8192;
void launch_one_batch(Matrix matrix, float* sums, cudaStream_t stream);

}  // namespace casebook::row_sums
