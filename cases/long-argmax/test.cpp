#include "case.hpp"
#include "casebook/testing.hpp"

namespace casebook::long_argmax {

TEST_CASE("Every rung finds Thrust's column at the posted size", "[correctness]") {
  CHECK_THAT(definition().at_every_size(), AllRungsMatchReference());
  const Peak peak = GENERATE(Peak::first, Peak::last, Peak::tied, Peak::none, Peak::nans);
  CHECK_THAT(definition().at({.peak = peak}), AllRungsMatchReference());
}

TEST_CASE("Every rung finds Thrust's columns on awkward shapes", "[correctness][sanitize]") {
  // Either side of what a warp takes and of what a block takes, and a row of many pieces.
  const auto columns = GENERATE(as<size_t>(), 1, 9, 129, 192, 512, 513, 4096, 4097, 20'001);
  const Peak peak = GENERATE(Peak::anywhere, Peak::last, Peak::tied, Peak::nans);
  CHECK_THAT(definition().at({5, columns, peak}), AllRungsMatchReference());
}

// [fast]
TEST_CASE("Many blocks search a long row faster than one", "[speed]") {
  const Times times = measure(definition().at_size("posted"));
  CHECK_THAT(times.speedup("optimized", "original"),
             AtLeast(48).on(hopper).elsewhere(3, "one block has only 4 KB in flight"));
  CHECK_THAT(times.speedup("unrolled", "original"),
             AtLeast(3.8).on(hopper).because("it has 16 times the bytes in flight"));
  CHECK_THAT(times.speedup("two-passes", "unrolled"),
             AtLeast(7.5).on(hopper).because("it uses every SM"));
  CHECK_THAT(times.speedup("early-start", "two-passes"),
             AtLeast(1).on(hopper).because("its second launch overlaps its first"));
  CHECK_THAT(times.speedup("optimized", "two-passes"),
             AtLeast(1.05).on(hopper).because("it saves a launch"));
  CHECK_THAT(times.speedup("optimized", "cub"), AtLeast(1.05).on(hopper));
  CHECK_THAT(times.speedup("optimized", "floor"),
             AtLeast(0.57).on(hopper).because("its blocks must still meet"));
  CHECK_THAT(times.speedup("floor", every_other), AtLeast(0.95).on(hopper));
}
// [/fast]

TEST_CASE("The optimized kernel holds up at every shape of the grid", "[shapes]") {
  const Times times = measure(definition().on_grid());
  CHECK_THAT(times.speedup("optimized", "original"), AtLeast(0.91).or_within_us(2));
  CHECK_THAT(times.speedup("optimized", "cub"), AtLeast(0.95).or_within_us(2).on(hopper));
}

}  // namespace casebook::long_argmax
