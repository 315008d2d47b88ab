// One warp's 32 by 64 distances, from dot products in double precision on Hopper's tensor cores.
// A double holds a product of floats exactly, so 24 bits may cancel and a float's worth remains.
#pragma once

#include "fours.cuh"
#include "guard.cuh"

namespace casebook::pairwise_distance {

class DoubleTile {
 public:
  static constexpr unsigned rows = 32;
  static constexpr unsigned columns = 64;

  __device__ DoubleTile(const Matrices& matrices, const Scratch& scratch, Pair corner)
      : matrices_(matrices), scratch_(scratch), corner_(corner) {}

  // The order of a dot product's terms is free, so each lane loads four neighbours at a time.
  template <bool Quads>
  __device__ void multiply() {
    // A lane gets two results of each eight of B's rows. In the order of row_at_place, those of two
    // eights are four neighbours.
    Cursor a = cursor_at(matrices_.a, matrices_.a_pitch, corner_.row + team(), matrices_.a_rows);
    Cursor b = cursor_at(matrices_.b, matrices_.b_pitch, corner_.column + row_at_place(team()),
                         matrices_.b_rows);
    // Starting from A's norms saves an addition for each pair.
    CASEBOOK_UNROLL
    for (unsigned i = 0; i < down; ++i) {
      const double start = a_norm(i) / -2;
      for (auto& two : sums_[i]) {
        two[0] = start;
        two[1] = start;
      }
    }

#pragma unroll 1
    for (unsigned done = 0; done < matrices_.depth; done += slab_depth) {
      float4 of_a[down];
      float4 of_b[across];
      CASEBOOK_UNROLL
      for (unsigned i = 0; i < down; ++i) {
        of_a[i] = a.load<Quads>(8 * i);
      }
      CASEBOOK_UNROLL
      for (unsigned j = 0; j < across; ++j) {
        of_b[j] = b.load<Quads>(row_at_place(8 * j));
      }
      a.advance();
      b.advance();
      add_slab(of_a, of_b);
    }
  }

  // Pairs that are nearer still are summed directly, or have their tile marked for that.
  __device__ void store() {
    // Near rows have about the same norm.
    float norms[down];
    CASEBOOK_UNROLL
    for (unsigned i = 0; i < down; ++i) {
      norms[i] = 2 * static_cast<float>(a_norm(i));
    }
    double b_norms[across / 2][4];
    CASEBOOK_UNROLL
    for (unsigned place = 0; place < 2 * across; ++place) {
      const unsigned column = pair_at(place / 4 * 4 * down + place % 4).column;
      b_norms[place / 4][place % 4] = __ldcg(scratch_.b.exact_norms + column);
    }
    Guard guard;
    CASEBOOK_UNROLL
    for (unsigned first = 0; first < 2 * down * across; first += 4) {
      const unsigned i = first / 4 % down;
      const unsigned sixteen = first / 4 / down;
      float four[4];
      for (unsigned place = 0; place < 4; ++place) {
        const double sum = sums_[i][2 * sixteen + place / 2][place % 2];
        const auto square = static_cast<float>(fma(-2.0, sum, b_norms[sixteen][place]));
        four[place] = guard.root(first + place, square, norms[i], least_share_in_doubles);
      }
      store_four(matrices_, pair_at(first).row, pair_at(first).column, four);
    }
    guard.settle(matrices_, scratch_.direct_tiles,
                 [this](unsigned index) { return pair_at(index); });
  }

 private:
  // In eights of rows. A team of four lanes loads one row of each eight.
  static constexpr unsigned down = rows / 8;
  static constexpr unsigned across = columns / 8;

  __device__ static unsigned team() { return lane_in_warp() / 4; }
  __device__ static unsigned place_in_team() { return lane_in_warp() % 4; }

  // A lane's place in the first of its rows of a matrix. Rows past the last are zeros.
  struct Cursor {
    const float* start;
    size_t pitch;
    int rows_left;
    int depth_left;

    template <bool Quads>
    [[nodiscard]] __device__ float4 load(int row) const {
      return load_four<Quads>(start + row * pitch, 0, row < rows_left ? depth_left : 0);
    }

    __device__ void advance() {
      start += slab_depth;
      depth_left = max(depth_left - static_cast<int>(slab_depth), 0);
    }
  };

  [[nodiscard]] __device__ Cursor cursor_at(const float* matrix, size_t pitch, unsigned row,
                                            unsigned matrix_rows) const {
    const unsigned k = 4 * place_in_team();
    return {matrix + row * pitch + k, pitch,
            static_cast<int>(min(matrix_rows - min(row, matrix_rows), columns)),
            static_cast<int>(matrices_.depth - min(k, matrices_.depth))};
  }

  [[nodiscard]] __device__ double a_norm(unsigned eight) const {
    return __ldcg(scratch_.a.exact_norms + corner_.row + 8 * eight + team());
  }

  [[nodiscard]] __device__ Pair pair_at(unsigned index) const {
    return {corner_.row + index / 4 % down * 8 + team(),
            corner_.column + index / (4 * down) * 16 + 4 * place_in_team() + index % 4};
  }

  __device__ void add_slab(const float4 (&of_a)[down], const float4 (&of_b)[across]) {
    CASEBOOK_UNROLL
    for (unsigned j = 0; j < across; ++j) {
      CASEBOOK_UNROLL
      for (unsigned i = 0; i < down; i += 2) {
        add_product(i, j, {of_a[i].x, of_a[i].y}, {of_a[i + 1].x, of_a[i + 1].y},
                    {of_b[j].x, of_b[j].y});
      }
      CASEBOOK_UNROLL
      for (unsigned i = 0; i < down; i += 2) {
        add_product(i, j, {of_a[i].z, of_a[i].w}, {of_a[i + 1].z, of_a[i + 1].w},
                    {of_b[j].z, of_b[j].w});
      }
    }
  }

  // Eights `i` and `i + 1` of A's rows times eight `j` of B's, over two values from each lane.
  __device__ void add_product(unsigned i, unsigned j, double2 upper, double2 lower, double2 to) {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+d"(sums_[i][j][0]), "+d"(sums_[i][j][1]), "+d"(sums_[i + 1][j][0]),
          "+d"(sums_[i + 1][j][1])
        : "d"(upper.x), "d"(lower.x), "d"(upper.y), "d"(lower.y), "d"(to.x), "d"(to.y));
  }

  const Matrices& matrices_;
  const Scratch& scratch_;
  Pair corner_;
  double sums_[down][across][2]{};
};

}  // namespace casebook::pairwise_distance
