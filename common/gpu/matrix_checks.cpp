#include "casebook/gpu/matrix_checks.hpp"

namespace casebook {
namespace {

std::uintptr_t address_of(const Footprint& footprint) {
  return reinterpret_cast<std::uintptr_t>(footprint.whole.start);
}

}  // namespace

bool share_a_byte(const Footprint& one, const Footprint& other) {
  const bool in_order = address_of(one) <= address_of(other);
  const Footprint& lower = in_order ? one : other;
  const Footprint& upper = in_order ? other : one;
  const size_t distance = address_of(upper) - address_of(lower);
  if (distance >= lower.whole.bytes || upper.whole.bytes == 0) {
    return false;
  }
  if (lower.rows == 1 || (upper.rows > 1 && upper.pitch_bytes != lower.pitch_bytes)) {
    return true;
  }
  // The upper one's rows start in the lower one's rows, or in its gaps and may run on past them.
  const size_t start = distance % lower.pitch_bytes;
  return start < lower.row_bytes || upper.row_bytes > lower.pitch_bytes - start;
}

void MatrixChecks::separate(std::initializer_list<Footprint> written,
                            std::initializer_list<Footprint> read) const {
  bool has_work = false;
  for (const Footprint& output : written) {
    has_work = has_work || output.whole.bytes > 0;
    for (const auto& others : {read, written}) {
      for (const Footprint& other : others) {
        if (&other != &output && share_a_byte(output, other)) {
          reject(output.whole.name, std::string("overlaps ") + other.whole.name);
        }
      }
    }
  }
  if (!has_work) {
    return;
  }
  for (const auto& footprints : {read, written}) {
    for (const Footprint& footprint : footprints) {
      memory(footprint.whole, {});
    }
  }
}

std::string MatrixChecks::shape_text(size_t rows, size_t columns) {
  return std::to_string(rows) + " by " + std::to_string(columns);
}

}  // namespace casebook
