// The kernels behind `optimized` and the library's histogram_columns.
#pragma once

#include "casebook/device_matrix.hpp"
#include "casebook/kernel.hpp"

namespace casebook::column_histogram {

// Each row of these matrices is one of the table's columns. `histograms` is not empty.
struct Table {
  DeviceMatrix<const float> weights;
  DeviceMatrix<const std::int64_t> bins;
  DeviceMatrix<float> histograms;

  [[nodiscard]] CASEBOOK_HD size_t rows() const { return weights.columns(); }
  [[nodiscard]] CASEBOOK_HD size_t columns() const { return weights.rows(); }
  [[nodiscard]] CASEBOOK_HD size_t bin_count() const { return histograms.columns(); }
};

// Chooses among the launches below.
void launch_optimized(const Table& table, cudaStream_t stream);

// In optimized.cu. A copy of the bins for each thread must fit in `shared_floats`.
void launch_private(const Table& table, cudaStream_t stream);

// In many_bins.cu. It reads the table once for each `shared_floats` bins.
void launch_shared_copies(const Table& table, cudaStream_t stream);

// In in_global.cu. A kernel that follows the clearing may start early.
inline constexpr size_t few_elements = size_t{1} << 19;
void launch_global_atomics(const Table& table, cudaStream_t stream);
void launch_clearing(DeviceMatrix<float> histograms, cudaStream_t stream);

// In short_columns.cu. It takes from 1 to 1024 rows, and `shared_floats` bins at most.
void launch_short_columns(const Table& table, cudaStream_t stream);

}  // namespace casebook::column_histogram
