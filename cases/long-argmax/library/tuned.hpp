// The kernels behind the library's argmax_rows, which is `early-start`, and its ArgmaxPlan, which
// is `optimized`.
#pragma once

#include "casebook/device_matrix.hpp"
#include "casebook/gpu/row_pieces.hpp"
#include "casebook/kernel.hpp"

namespace casebook::long_argmax {

using Matrix = DeviceMatrix<const float>;

// Whether the second kernel may start before the first has ended. Before Hopper it never does.
enum class Overlap : u8 { where_possible, never };

// The matrix is not empty. `partials` has 8 bytes for each of those that row_pieces gives it.
void launch_early_start(Matrix matrix, int* winners, void* partials, Overlap overlap,
                        cudaStream_t stream);

// In optimized.cu. The meetings start as zeros, and each launch leaves them so.
bool suits_one_pass(size_t rows, size_t columns);
size_t meetings_bytes(size_t rows);
void launch_one_pass(Matrix matrix, int* winners, void* meetings, cudaStream_t stream);

// In early_start.cu.
void launch_pieces(Matrix matrix, RowPieces pieces, int* winners, void* partials, Overlap overlap,
                   cudaStream_t stream);

}  // namespace casebook::long_argmax
