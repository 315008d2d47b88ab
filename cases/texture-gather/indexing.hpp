// Where a byte comes from and where it goes. Table indices wrap as u32, so a negative one is just
// another index past the end.
#pragma once

#include "case.hpp"
#include "casebook/gpu/intrinsics.hpp"

namespace casebook::texture_gather {

CASEBOOK_INLINE u32 window_start(i32 offset, u32 row, u32 pixel) {
  return static_cast<u32>(offset) + multiply_24(row, pixel);
}

CASEBOOK_INLINE constexpr u32 table_index(u32 start, int phase, int tap) {
  return start + phase + phases * tap;
}

struct Place {
  u32 pixel;
  int phase;
  int window;
  int tap;
};

CASEBOOK_INLINE constexpr size_t output_offset(const Place& place) {
  const int within_pixel = (place.phase * windows + place.window) * taps + place.tap;
  return size_t{place.pixel} * pixel_bytes + within_pixel;
}

// The inverse of output_offset.
CASEBOOK_INLINE constexpr Place place_of(size_t offset) {
  const auto byte = static_cast<int>(offset % pixel_bytes);
  return {static_cast<u32>(offset / pixel_bytes), byte / (windows * taps), byte / taps % windows,
          byte % taps};
}

// The optimized kernel's thread takes one window of one pixel at a time.
CASEBOOK_INLINE constexpr Place window_of(size_t thread, int phase) {
  return {static_cast<u32>(thread / windows), phase, static_cast<int>(thread % windows), 0};
}

// Of an even phase and the next, it stores one, for its own window and its neighbour's.
CASEBOOK_INLINE constexpr Place store_of(size_t thread, int even_phase) {
  return window_of(thread - thread % 2, even_phase + static_cast<int>(thread % 2));
}

}  // namespace casebook::texture_gather
