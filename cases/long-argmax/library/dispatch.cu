// Rows that are many or short need only one pass, with as many lanes as suit them.
#include <algorithm>

#include "../key.cuh"
#include "tuned.hpp"

namespace casebook::long_argmax {
namespace {

template <unsigned Lanes>
constexpr unsigned block_threads = std::max(Lanes, 256U);

// `Lanes` threads share a row: a part of a warp, a warp, or the block.
template <unsigned Lanes, unsigned Loads>
__global__ void argmax_of_rows(Matrix matrix, int* winners) {
  const size_t row = global_thread() / Lanes;
  const u32 lane = threadIdx.x % Lanes;
  const bool inside = row < matrix.rows();
  // Lanes past the last row stay, for the shuffles.
  Key best = best_in_lane<Lanes, Loads>(matrix.data() + row * matrix.pitch(), lane,
                                        inside ? matrix.columns() : 0);
  if constexpr (Lanes > warp_size) {
    best = best_in_block<Lanes>(best);
  } else {
    best = best_in_lanes<Lanes>(best);
  }
  if (inside && lane == 0) {
    winners[row] = column_of(best);
  }
}

template <unsigned Lanes, unsigned Loads>
void launch_rows(Matrix matrix, int* winners, cudaStream_t stream) {
  const unsigned blocks = blocks_for(matrix.rows(), block_threads<Lanes> / Lanes);
  argmax_of_rows<Lanes, Loads><<<blocks, block_threads<Lanes>, 0, stream>>>(matrix, winners);
}

// Few rows are all under way at once, so each gets a block that loads as much of it as it can.
void launch_few_long_rows(Matrix matrix, int* winners, cudaStream_t stream) {
  if (matrix.columns() <= 1024) {
    launch_rows<256, 4>(matrix, winners, stream);
  } else if (matrix.columns() <= 4096 || matrix.columns() > 12'288) {
    launch_rows<256, loads_in_flight>(matrix, winners, stream);
  } else {
    launch_rows<512, 12>(matrix, winners, stream);
  }
}

// The fewest lanes that cover a row with 8 loads each, and past a warp's worth a loop.
template <unsigned Lanes = 1>
void launch_whole_rows(Matrix matrix, int* winners, cudaStream_t stream) {
  constexpr unsigned loads = 8;
  if (matrix.columns() <= Lanes * loads) {
    launch_rows<Lanes, loads>(matrix, winners, stream);
  } else if constexpr (Lanes < warp_size) {
    if constexpr (2 * Lanes == warp_size) {
      // A whole warp would be half idle, and pay for another shuffle.
      if (constexpr unsigned more_loads = 12; matrix.columns() <= Lanes * more_loads) {
        launch_rows<Lanes, more_loads>(matrix, winners, stream);
        return;
      }
    }
    launch_whole_rows<2 * Lanes>(matrix, winners, stream);
  } else if (matrix.columns() <= (matrix.rows() < 1024 ? 512 : 2048)) {
    launch_rows<warp_size, loads_in_flight>(matrix, winners, stream);
  } else if (matrix.rows() < 1024) {
    launch_few_long_rows(matrix, winners, stream);
  } else {
    launch_rows<256, loads_in_flight>(matrix, winners, stream);
  }
}

}  // namespace

void launch_early_start(Matrix matrix, int* winners, void* partials, Overlap overlap,
                        cudaStream_t stream) {
  if (const RowPieces pieces = row_pieces(matrix.rows(), matrix.columns()); pieces.count > 1) {
    launch_pieces(matrix, pieces, winners, partials, overlap, stream);
  } else if (matrix.columns() <= 4) {
    launch_rows<1, 4>(matrix, winners, stream);
  } else {
    launch_whole_rows(matrix, winners, stream);
  }
  check_launch("the argmax");
}

}  // namespace casebook::long_argmax
