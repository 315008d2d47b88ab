// Chooses a kernel by the matrix's shape, size and alignment.
#include <algorithm>
#include <climits>

#include "tuned.hpp"

namespace casebook::tile_transpose {
namespace {

// A grid's second dimension holds 65,535 tiles.
constexpr size_t longest_side = size_t{65'535} * wide_side;
// Up to this, small tiles are needed to give every SM work.
constexpr size_t small_bytes = size_t{2} << 20;
// Past about this, the output leaves L2 while the kernel runs.
constexpr size_t large_bytes = size_t{20} << 20;

bool rows_start_on(Input matrix, size_t bytes) {
  return is_aligned(matrix.data(), bytes) && matrix.pitch() * sizeof(float) % bytes == 0;
}

bool suits_quads(Input matrix) {
  return rows_start_on(matrix, sizeof(float4)) && matrix.columns() % quad == 0 &&
         matrix.columns() <= longest_side && matrix.pitch() <= UINT_MAX;
}

bool has_small_offsets(Input matrix) {
  return matrix.rows() * matrix.pitch() <= UINT_MAX;
}

}  // namespace

void launch_optimized(Input input, Output output, cudaStream_t stream) {
  const size_t bytes = input.rows() * input.columns() * sizeof(float);
  const auto [shorter, longer] = std::minmax({input.rows(), input.columns()});
  const bool is_large = bytes > large_bytes;
  const bool is_small =
      bytes <= small_bytes && has_small_offsets(input) && has_small_offsets(output);
  const bool fills_tiles = shorter >= wide_side / 2 || longer <= 4096;
  // Then no edge between two tiles crosses a row of the output.
  const bool is_one_tile_high = input.rows() <= wide_side;
  const bool cuts_sectors = !is_one_tile_high && !rows_start_on(output, sector_bytes);
  const bool in_quads =
      suits_quads(input) && suits_quads(output) && fills_tiles && !(is_large && cuts_sectors);
  if (in_quads && is_large && shorter >= large_side) {
    launch_quads<large_side>(input, output, stream);
  } else if (in_quads) {
    launch_quads<wide_side>(input, output, stream);
  } else if (is_small && fills_tiles) {
    launch_small(input, output, stream);
  } else if (is_small && input.rows() <= narrow_limit) {
    launch_small_strip(input, output, stream);
  } else if (is_one_tile_high && shorter >= 20) {
    launch_singles(input, output, stream);
  } else if (shorter <= narrow_limit) {
    launch_narrow(input, output, stream);
  } else if (shorter <= thin_limit) {
    launch_thin(input, output, stream);
  } else {
    launch_whole_sectors(input, output, stream);
  }
  check_launch("the transpose");
}

}  // namespace casebook::tile_transpose
