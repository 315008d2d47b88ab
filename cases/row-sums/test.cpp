#include "case.hpp"
#include "casebook/testing.hpp"

namespace casebook::row_sums {

// [right]
TEST_CASE("Every rung gives Thrust's sums at the posted size", "[correctness]") {
  CHECK_THAT(definition().at_every_size(), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's sums on awkward shapes", "[correctness][sanitize]") {
  // Either side of each change in the number of lanes that share a row, a row so long that
  // a block loops over it, and one that several blocks share.
  const auto columns =
      GENERATE(as<size_t>(), 1, 4, 5, 9, 10, 20, 21, 64, 65, 256, 257, 512, 513, 9002, 12'289);
  const auto rows = GENERATE(as<size_t>(), 1, 37);
  CHECK_THAT(definition().at({rows, columns}), AllRungsMatchReference());
}
// [/right]

// [fast]
TEST_CASE("Reading along the row is faster than one thread per row", "[speed]") {
  const Times times = measure(definition().at_size("posted"));
  CHECK_THAT(times.speedup("optimized", "original"),
             AtLeast(1.6).on(hopper).elsewhere(0.9, "with little bandwidth, both wait for DRAM"));
  CHECK_THAT(times.speedup("block-per-row", "original"),
             AtLeast(1.03).on(hopper).because("its loads coalesce"));
  CHECK_THAT(times.speedup("warp-per-row", "block-per-row"),
             AtLeast(1.1).on(hopper).because("it waits at no barrier"));
  CHECK_THAT(times.speedup("optimized", "floor"),
             AtLeast(0.93).on(hopper).because("it keeps DRAM as busy as reading does"));
  CHECK_THAT(times.speedup("optimized", "gemv"), AtLeast(1).on(hopper));
  CHECK_THAT(times.speedup("optimized", "cub"), AtLeast(1).on(hopper));
  CHECK_THAT(times.speedup("gemv", "original"), AtLeast(1.3).on(hopper));
  CHECK_THAT(times.speedup("cub", "original"), AtLeast(1.1).on(hopper));
  CHECK_THAT(times.speedup("floor", every_other), AtLeast(0.95).on(hopper));
}
// [/fast]

TEST_CASE("The optimized kernel holds up at every shape of the grid", "[shapes]") {
  const Times times = measure(definition().on_grid());
  CHECK_THAT(times.speedup("optimized", "original"), AtLeast(0.91).or_within_us(2));
  CHECK_THAT(times.speedup("optimized", "gemv"), AtLeast(1).or_within_us(2));
  CHECK_THAT(times.speedup("optimized", "cub"),
             AtLeast(0.9).or_within_us(2).because("on long rows CUB nears the floor too"));
}

}  // namespace casebook::row_sums
