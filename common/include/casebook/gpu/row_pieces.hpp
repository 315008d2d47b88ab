// How several blocks share each row, when there are too few rows to fill a GPU with a block each.
// It depends on the shape alone, so scratch sizes and roundings are the same on every card.
#pragma once

#include "casebook/gpu/portable.hpp"

namespace casebook {

// All but the last of a row's `count` pieces have `length` columns.
struct RowPieces {
  unsigned count;
  size_t length;

  [[nodiscard]] CASEBOOK_HD size_t length_of(unsigned piece, size_t columns) const {
    return piece + 1 < count ? length : columns - piece * length;
  }
  // The partial results that `rows` leave for a second kernel.
  [[nodiscard]] size_t partials(size_t rows) const { return count > 1 ? rows * count : 0; }
};

inline constexpr unsigned most_row_pieces = 1024;

inline RowPieces row_pieces(size_t rows, size_t columns) {
  constexpr size_t enough_rows = 256;
  // What a block asks for before it waits. A second kernel costs about as much as two more waits.
  constexpr size_t batch = 4096;
  if (rows == 0 || rows >= enough_rows || columns <= 3 * batch) {
    return {1, columns};
  }
  const size_t length = batch * (1 + (columns - 1) / batch / (most_row_pieces / rows));
  return {static_cast<unsigned>(1 + (columns - 1) / length), length};
}

}  // namespace casebook
