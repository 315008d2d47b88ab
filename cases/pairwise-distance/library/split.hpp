// The scratch memory. It holds the rows in the form that tensor cores take: each float as two
// halves.
#pragma once

#include "tuned.hpp"

namespace casebook::pairwise_distance {

// One instruction of the tensor cores takes a slab of each row.
inline constexpr unsigned slab_depth = 16;

// Below this share of a pair's two squared norms, more than four bits of its square have cancelled.
inline constexpr float least_share = 1.0F / 16;
// A square in doubles can lose 24 bits, and still have a float's worth.
inline constexpr float least_share_in_doubles = 0x1p-24F;

enum Part : u8 { high_part, low_part };

// Eight halves of one row.
struct alignas(16) Piece {
  static constexpr unsigned depth = 8;
  u32 pairs[depth / 2];
};

// Of each 16 results, wgmma gives a thread places 2t, 2t + 1, 2t + 8 and 2t + 9. Rows 4t to 4t + 3
// are kept there, so that the thread can store its four at once.
CASEBOOK_INLINE constexpr unsigned place_of_row(unsigned row) {
  return (row & ~14U) | (row & 2) << 2 | (row & 12) >> 1;
}

CASEBOOK_INLINE constexpr unsigned row_at_place(unsigned place) {
  return (place & ~14U) | (place & 8) >> 2 | (place & 6) << 1;
}

// A block of a matrix, in the order in which wgmma reads it: the same piece of eight rows together.
struct Chunk {
  static constexpr unsigned rows = 128;
  static constexpr unsigned depth = 64;

  Piece pieces[2][rows / 8][depth / Piece::depth][8];

  // The piece with value `k` of `row`, which are both counted in the whole matrix.
  CASEBOOK_HD Piece& piece(Part part, unsigned row, unsigned k) {
    const unsigned place = place_of_row(row % rows);
    return pieces[part][place / 8][k % depth / Piece::depth][place % 8];
  }
};

struct alignas(8) RowFacts {
  float squared_norm;
  // A value is `unit` times the sum of its two halves.
  float unit;
};

// One matrix, padded with zeros to whole chunks.
struct SplitRows {
  Chunk* chunks;
  RowFacts* facts;
  // Squared, and of the rows as they were given. Only code for Hopper fills them in.
  double* exact_norms;
  unsigned padded_rows;
  unsigned chunks_deep;

  [[nodiscard]] CASEBOOK_HD Chunk& chunk(unsigned row, unsigned index) const {
    return chunks[size_t{row / Chunk::rows} * chunks_deep + index];
  }
};

// A mark for each square of distances, set when all of it must be summed again.
struct TileMarks {
  static constexpr unsigned side = 64;

  u8* marks;
  unsigned down;
  unsigned across;

  [[nodiscard]] CASEBOOK_HD size_t count() const { return size_t{down} * across; }

  [[nodiscard]] CASEBOOK_HD u8& at(unsigned row, unsigned column) const {
    return marks[size_t{row / side} * across + column / side];
  }

  CASEBOOK_HD void mark(unsigned row, unsigned column) const {
    if (row / side < down && column / side < across) {
      at(row, column) = 1;
    }
  }
};

// What a sample of the pairs has many of. With near ones the second launch leaves every tile to the
// third, and with equal ones that goes straight to direct sums.
enum class Crowding : u8 { sparse, near, equal };

struct Scratch {
  SplitRows a;
  SplitRows b;
  // What the second launch leaves to the third, and what doubles cannot settle either.
  TileMarks tiles;
  TileMarks direct_tiles;
  Crowding* crowding;

  [[nodiscard]] CASEBOOK_HD bool is_crowded() const { return *crowding != Crowding::sparse; }
};

// The three launches, in order. The second is one of two.
Scratch launch_split(const Matrices& matrices, void* memory, cudaStream_t stream);
void launch_warp_products(const Matrices& matrices, const Scratch& scratch, cudaStream_t stream);
bool has_warpgroup_products();
void launch_warpgroup_products(const Matrices& matrices, const Scratch& scratch,
                               cudaStream_t stream);
void launch_marked_tiles(const Matrices& matrices, const Scratch& scratch, cudaStream_t stream);

}  // namespace casebook::pairwise_distance
