#pragma once

#include <concepts>
#include <cstddef>

#include "casebook/device_span.hpp"
#include "casebook/gpu/portable.hpp"

namespace casebook {

/// A matrix in device memory, stored row after row. It owns nothing.
///
/// Element (r, c) is data()[r * pitch() + c]: the pitch counts elements, not bytes. What lies
/// between the end of one row and the start of the next is never read or written, so the matrix
/// may be a block of a larger one.
///
/// The rules in device_span.hpp hold for matrices too. A function's `scratch` may have any
/// alignment and any contents. It may overlap no other argument, and belongs to the call until
/// that has finished on the GPU.
template <class T>
class DeviceMatrix {
 public:
  constexpr DeviceMatrix() = default;
  CASEBOOK_HD constexpr DeviceMatrix(T* data, std::size_t rows, std::size_t columns,
                                     std::size_t pitch)
      : data_(data), rows_(rows), columns_(columns), pitch_(pitch) {}
  /// With no gap between rows.
  CASEBOOK_HD constexpr DeviceMatrix(T* data, std::size_t rows, std::size_t columns)
      : DeviceMatrix(data, rows, columns, columns) {}

  /// A matrix of mutable elements converts to a matrix of const ones.
  template <class Mutable>
    requires std::same_as<const Mutable, T>
  CASEBOOK_HD constexpr DeviceMatrix(DeviceMatrix<Mutable> other)
      : DeviceMatrix(other.data(), other.rows(), other.columns(), other.pitch()) {}

  [[nodiscard]] CASEBOOK_HD constexpr T* data() const { return data_; }
  [[nodiscard]] CASEBOOK_HD constexpr std::size_t rows() const { return rows_; }
  [[nodiscard]] CASEBOOK_HD constexpr std::size_t columns() const { return columns_; }
  [[nodiscard]] CASEBOOK_HD constexpr std::size_t pitch() const { return pitch_; }
  [[nodiscard]] CASEBOOK_HD constexpr bool empty() const { return rows_ == 0 || columns_ == 0; }

 private:
  T* data_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t pitch_ = 0;
};

}  // namespace casebook
