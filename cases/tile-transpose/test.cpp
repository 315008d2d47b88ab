#include "case.hpp"
#include "casebook/testing.hpp"

namespace casebook::tile_transpose {

// [right]
TEST_CASE("Every rung gives Thrust's transpose at the posted sizes", "[correctness]") {
  CHECK_THAT(definition().at_every_size(), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's transpose on awkward shapes", "[correctness][sanitize]") {
  const Problem problem = GENERATE(
      // Whole tiles of 16, and then only whole quads. Both leave part of a wide tile empty.
      Problem{176, 48}, Problem{44, 108},
      // Odd sides: one row, one column, and several tiles each way.
      Problem{1, 54}, Problem{193, 1}, Problem{61, 107},
      // Too thin for square tiles, each way.
      Problem{4099, 3}, Problem{2, 5000},
      // An output that starts 4 bytes past a 16-byte boundary.
      Problem{128, 160, 4});
  CHECK_THAT(definition().at(problem), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's transpose of a matrix too large for L2", "[correctness]") {
  // The second has more tiles across than a grid's second dimension holds.
  const Problem problem = GENERATE(Problem{3024, 2512}, Problem{16, 2'100'000},
                                   // Output rows that start at every place in a sector.
                                   Problem{3001, 2509, 4},
                                   // Tall and narrow, in floats and in quads.
                                   Problem{100'001, 70}, Problem{93'000, 68});
  CHECK_THAT(definition().at(problem), AllRungsMatchReference());
}
// [/right]

// [fast]
TEST_CASE("Padding gains a little, and more bytes in flight gain the rest", "[speed]") {
  const Times times = measure(definition().at_size("posted", "second"));
  CHECK_THAT(times.speedup("optimized", "original"),
             AtLeast(1.22).on(hopper).elsewhere(0.9, "with slow DRAM, both may only wait for it"));
  CHECK_THAT(times.speedup("padded", "original"),
             Between(1.02, 1.25).on(hopper).because("conflicts are only a small part of its time"));
  CHECK_THAT(times.speedup("wide-tile", "padded"),
             AtLeast(1.2).on(hopper).because("four times the bytes are in flight"));
  CHECK_THAT(times.speedup("optimized", "wide-tile"),
             AtLeast(0.98).on(hopper).because("on the H100 both are at the floor"));
  CHECK_THAT(times.speedup("optimized", "floor"),
             AtLeast(0.91).on(hopper).because("it does little more than a copy does"));
  CHECK_THAT(times.speedup("optimized", "geam"),
             AtLeast(0.98).on(hopper).because("at best cuBLAS is at the floor too"));
  CHECK_THAT(times.speedup("geam", "original"),
             AtLeast(1.1).on(hopper).because("it too keeps more bytes in flight"));
  CHECK_THAT(times.speedup("floor", every_other), AtLeast(0.95).on(hopper));
}
// [/fast]

TEST_CASE("No rung or peer is more than 2% ahead at any shape of the grid", "[shapes]") {
  const Times times = measure(definition().on_grid());
  CHECK_THAT(times.speedup("optimized", "original"), AtLeast(0.91).or_within_us(2));
  CHECK_THAT(times.speedup("optimized", "original"), AtLeast(0.98).or_within_us(0.25).on(hopper));
  CHECK_THAT(times.speedup("optimized", "wide-tile"), AtLeast(0.98).or_within_us(0.25).on(hopper));
  CHECK_THAT(times.speedup("optimized", "geam"), AtLeast(0.98).or_within_us(0.25).on(hopper));
}

TEST_CASE("Nor is one at a side of 8191", "[shapes]") {
  const Times times = measure(definition().at_size("odd"));
  CHECK_THAT(times.speedup("optimized", "wide-tile"), AtLeast(0.98).on(hopper));
  CHECK_THAT(times.speedup("optimized", "geam"),
             AtLeast(0.98).on(hopper).because("each store fills its sectors"));
}

}  // namespace casebook::tile_transpose
