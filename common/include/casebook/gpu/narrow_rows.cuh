// Rows of a few floats, of which a thread takes several whole, to have enough bytes in flight.
#pragma once

#include "casebook/device_matrix.hpp"
#include "casebook/gpu/launch.cuh"

namespace casebook {

// Row `first` and every `Threads`th after it, padded with zeros. The last row stands in for those
// past it. The whole warp must call it.
template <unsigned Threads, unsigned Rows, unsigned MostColumns>
__device__ __forceinline__ void load_narrow_rows(const DeviceMatrix<const float>& matrix,
                                                 size_t first, float (&values)[Rows][MostColumns]) {
  for (unsigned step = 0; step < Rows; ++step) {
    const size_t row = min(first + step * Threads, matrix.rows() - 1);
    const float* start = matrix.data() + row * matrix.pitch();
    for (unsigned column = 0; column < MostColumns; ++column) {
      values[step][column] = column < matrix.columns() ? __ldg(start + column) : 0;
    }
  }
  // Without this, the compiler waits for the first loads before it starts the last.
  __syncwarp();
}

}  // namespace casebook
