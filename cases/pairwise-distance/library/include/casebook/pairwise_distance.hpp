#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "casebook/device_matrix.hpp"

namespace casebook {

/// The scratch memory that pairwise_distances needs for this shape. That is the size of the two
/// inputs, each padded to a multiple of 128 rows and of 64 columns, and a little more. It is 0 for
/// a problem that is small or thin, or has short rows.
std::size_t pairwise_distances_scratch_bytes(std::size_t a_rows, std::size_t b_rows,
                                             std::size_t columns);

/// Sets distances(i, j) to the Euclidean distance between row i of `a` and row j of `b`. The two
/// may be the same matrix. Each has at most 2^31 rows, and both have the same number of columns,
/// at most 2^28. There are at most 2^40 pairs.
///
/// The worst error is about that of |a|^2 + |b|^2 - 2 a.b with a float matrix product: on random
/// rows it is within twice that, and it does not grow when all the rows lie far from zero. Near
/// rows are worked out again, so their distance keeps its leading digits and equal rows give
/// exactly 0. Squares are floats: a distance under about 1e-19 may give 0, and one over about 1e19
/// gives infinity. A NaN or an infinity spoils only the distances of its own row. A call can be
/// repeated bit for bit.
void pairwise_distances(DeviceMatrix<const float> a, DeviceMatrix<const float> b,
                        DeviceMatrix<float> distances, DeviceSpan<std::byte> scratch,
                        cudaStream_t stream);

}  // namespace casebook
