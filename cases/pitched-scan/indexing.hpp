// Which part of which element a thread takes.
#pragma once

#include <algorithm>

#include "case.hpp"

namespace casebook::pitched_scan {

// `byte` counts from the start of the element.
struct Place {
  size_t line;
  size_t element;
  size_t byte;
};

CASEBOOK_INLINE size_t input_offset(const Shape& shape, const Place& place) {
  return (place.line * shape.width + place.element) * shape.input_pitch + place.byte;
}

CASEBOOK_INLINE size_t output_offset(const Shape& shape, const Place& place) {
  return (place.line * shape.width + place.element) * shape.output_pitch + place.byte;
}

// As posted, the threads of a line sit side by side in one element and walk the line together.
CASEBOOK_INLINE Place walker_place(const Shape& shape, size_t access_bytes, size_t thread,
                                   size_t step) {
  const size_t threads_per_line = shape.depth / access_bytes;
  return {thread / threads_per_line, step, thread % threads_per_line * access_bytes};
}

inline constexpr unsigned most_warps = 8;
inline constexpr int items = 3;

// How the optimized kernel's block lies over a line. `across` threads share an element, so a warp
// takes a row of neighbouring elements, and `items` such rows one after another.
struct Tiling {
  // A power of two, at most a warp.
  unsigned across;
  unsigned access_bytes;
  unsigned warps;

  [[nodiscard]] CASEBOOK_HD unsigned row_elements() const { return warp_size / across; }
  [[nodiscard]] CASEBOOK_HD unsigned tile_elements() const {
    return warps * items * row_elements();
  }
  // Deeper elements are cut into slices, each with blocks of its own.
  [[nodiscard]] CASEBOOK_HD unsigned slice_bytes() const { return across * access_bytes; }

  // Relative to the tile's corner.
  [[nodiscard]] CASEBOOK_HD Place place(unsigned thread, int item) const {
    const unsigned row = thread / warp_size * items + item;
    return {0, row * row_elements() + thread % warp_size / across,
            size_t{thread % across} * access_bytes};
  }
};

inline Tiling tiling_for(const Shape& shape, unsigned access_bytes) {
  Tiling tiling{1, access_bytes, 1};
  while (tiling.across < warp_size && tiling.slice_bytes() < shape.depth) {
    tiling.across *= 2;
  }
  while (tiling.warps < most_warps && tiling.tile_elements() < shape.width) {
    ++tiling.warps;
  }
  return tiling;
}

// How many tiles a block can hold in its registers.
CASEBOOK_HD constexpr int held_tiles(size_t access_bytes) {
  return static_cast<int>(96 / access_bytes);
}

// A thread takes an element of each row from `place` on, for `room` elements. That may be none.
struct Share {
  Place place;
  int room;
};

// Lines cut into pieces that a block can hold. The blocks take them in order, in rounds.
struct Cut {
  unsigned slices;
  unsigned line_pieces;
  unsigned piece_elements;
  // Of all lines and slices.
  unsigned pieces;

  [[nodiscard]] CASEBOOK_HD unsigned place_in_line(unsigned piece) const {
    return piece / slices % line_pieces;
  }
  [[nodiscard]] CASEBOOK_HD Place corner(unsigned piece, const Tiling& tiling) const {
    return {piece / slices / line_pieces, size_t{place_in_line(piece)} * piece_elements,
            size_t{piece % slices} * tiling.slice_bytes()};
  }

  // Each warp takes one unbroken run of the piece.
  [[nodiscard]] CASEBOOK_HD Share share(unsigned piece, unsigned thread, const Shape& shape,
                                        const Tiling& tiling) const {
    const size_t run = piece_elements / tiling.warps;
    const Place in_row = tiling.place(thread % warp_size, 0);
    Place place = corner(piece, tiling);
    place.element += thread / warp_size * run + in_row.element;
    place.byte += in_row.byte;
    const bool inside = piece < pieces && place.element < shape.width && place.byte < shape.depth;
    return {place, inside ? static_cast<int>(std::min(run, shape.width - place.element)) : 0};
  }
};

// As few rounds as will do, with the shortest pieces that allows.
inline Cut cut_for(const Shape& shape, const Tiling& tiling, size_t blocks) {
  const size_t slices = ceil_div(shape.depth, tiling.slice_bytes());
  const size_t scans = shape.lines * slices;
  const size_t line_tiles = ceil_div(shape.width, tiling.tile_elements());
  const size_t rounds =
      ceil_div(scans * ceil_div(line_tiles, held_tiles(tiling.access_bytes)), blocks);
  const size_t piece_tiles = ceil_div(line_tiles, rounds * blocks / scans);
  const size_t line_pieces = ceil_div(line_tiles, piece_tiles);
  return {static_cast<unsigned>(slices), static_cast<unsigned>(line_pieces),
          static_cast<unsigned>(piece_tiles * tiling.tile_elements()),
          static_cast<unsigned>(scans * line_pieces)};
}

}  // namespace casebook::pitched_scan
