// How both fused kernels cut a signal into tiles, one for each transform, and load and store them.
#pragma once

#include "overlap_save.hpp"
#include "signal.hpp"

namespace casebook::fir_grid {

struct Tiles {
  Signal signal;
  FusedPart part;
  Complex* output;

  [[nodiscard]] CASEBOOK_INLINE int overlap() const { return part.tap_count - 1; }
  [[nodiscard]] CASEBOOK_INLINE unsigned hop() const { return fft_points - overlap(); }
  [[nodiscard]] unsigned count() const { return blocks_for(signal.fresh_count, hop()); }

  // The last taps meet the oldest samples.
  [[nodiscard]] __device__ size_t first_input(unsigned tile) const {
    return size_t{tile} * hop() + (signal.history_count - part.first_tap - overlap());
  }

  // For a tile that reaches into the history or past the end.
  [[nodiscard]] __device__ __forceinline__ Points load_edge(unsigned tile, unsigned thread) const {
    Points points{};
#pragma unroll
    for (int point = 0; point < radix; ++point) {
      points[point] = signal.at(first_input(tile) + sample_of(thread, point));
    }
    return points;
  }

  // The first `overlap` results have wrapped around the tile's end, and are dropped.
  template <bool Add>
  __device__ __forceinline__ void store(unsigned tile, unsigned thread,
                                        const Points& points) const {
    const size_t corner = size_t{tile} * hop();
    const auto kept = static_cast<unsigned>(min(size_t{hop()}, signal.fresh_count - corner));
    const int first = sample_of(thread, 0) - overlap();
    Complex* own = output + corner + first;
#pragma unroll
    for (int point = 0; point < radix; ++point) {
      const int step = sample_of(0, point);
      if (static_cast<unsigned>(first + step) < kept) {
        const Complex value = points[point];
        own[step] = Add ? Complex{own[step].re + value.re, own[step].im + value.im} : value;
      }
    }
  }
};

}  // namespace casebook::fir_grid
