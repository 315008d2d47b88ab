#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>

#include "casebook/device_matrix.hpp"

namespace casebook {

/// The scratch memory that argmax_rows needs for this shape. It is 0 unless the rows are few and
/// long.
std::size_t argmax_rows_scratch_bytes(std::size_t rows, std::size_t columns);

/// Sets winners[r] to the column of the largest value in row r. Of equal values the first wins.
/// A row with a NaN gives the column of its first NaN, as in NumPy and PyTorch. A row must have
/// from 1 to 2^31 - 1 columns.
void argmax_rows(DeviceMatrix<const float> matrix, DeviceSpan<std::int32_t> winners,
                 DeviceSpan<std::byte> scratch, cudaStream_t stream);

/// argmax_rows for many matrices of one shape. It owns its scratch memory and keeps that ready, so
/// few, long rows take one launch in place of two. Calls on one plan must be ordered, as they are
/// on one CUDA stream.
class ArgmaxPlan {
 public:
  /// Unlike `run`, this allocates on the current device and waits for it.
  ArgmaxPlan(std::size_t rows, std::size_t columns);
  ArgmaxPlan(ArgmaxPlan&& other) noexcept;
  ArgmaxPlan& operator=(ArgmaxPlan&& other) noexcept;
  ~ArgmaxPlan();

  void run(DeviceMatrix<const float> matrix, DeviceSpan<std::int32_t> winners, cudaStream_t stream);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace casebook
