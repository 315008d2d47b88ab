// The checks that entry points make of matrices and scratch memory. Each throws
// std::invalid_argument.
#pragma once

#include "casebook/device_matrix.hpp"
#include "casebook/gpu/argument_checks.hpp"

namespace casebook {

// The bytes of an argument that a call will touch: `rows` runs of `row_bytes`, `pitch_bytes` apart.
struct Footprint {
  Region whole;
  size_t rows;
  size_t row_bytes;
  size_t pitch_bytes;
};

// Exact, except that interleaved matrices of different pitches always count as overlapping.
bool share_a_byte(const Footprint& one, const Footprint& other);

class MatrixChecks : public ArgumentChecks {
 public:
  using ArgumentChecks::ArgumentChecks;

  // All of `given`, whose pitch must hold a row.
  template <class T>
  [[nodiscard]] Footprint matrix(const char* name, DeviceMatrix<T> given) const {
    at_least((std::string(name) + ".pitch()").c_str(), given.pitch(), given.columns());
    const size_t elements = extent(name, given.rows(), given.columns(), given.pitch());
    return {region(name, DeviceSpan<T>(given.data(), elements), elements), given.rows(),
            given.columns() * sizeof(T), given.pitch() * sizeof(T)};
  }

  // The same, for a matrix whose shape follows from other arguments.
  template <class T>
  [[nodiscard]] Footprint matrix(const char* name, DeviceMatrix<T> given, size_t rows,
                                 size_t columns) const {
    if (given.rows() != rows || given.columns() != columns) {
      reject(name, "is " + shape_text(given.rows(), given.columns()) + ", but must be " +
                       shape_text(rows, columns));
    }
    return matrix(name, given);
  }

  // The first `needed` elements of `given`.
  template <class T>
  [[nodiscard]] Footprint span(const char* name, DeviceSpan<T> given, size_t needed) const {
    const Region whole = region(name, given, needed);
    return {whole, 1, whole.bytes, whole.bytes};
  }

  // Nothing that is written overlaps anything else, and a kernel can reach it all. Blocks that lie
  // side by side in one larger matrix do not overlap.
  void separate(std::initializer_list<Footprint> written,
                std::initializer_list<Footprint> read) const;

 private:
  static std::string shape_text(size_t rows, size_t columns);
};

// A caller's scratch memory may start anywhere, so an entry point asks for room to align it.
inline constexpr size_t scratch_alignment = 256;

constexpr size_t with_room_to_align(size_t bytes) {
  return bytes == 0 ? 0 : bytes + scratch_alignment - 1;
}

inline void* aligned_start(DeviceSpan<std::byte> scratch) {
  const size_t skipped = (0 - reinterpret_cast<std::uintptr_t>(scratch.data())) % scratch_alignment;
  return skipped < scratch.size() ? scratch.data() + skipped : nullptr;
}

}  // namespace casebook
