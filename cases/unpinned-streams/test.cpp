#include "case.hpp"
#include "casebook/testing.hpp"

namespace casebook::unpinned_streams {

// [right]
TEST_CASE("Every rung gives Thrust's squares at the posted size", "[correctness]") {
  CHECK_THAT(definition().at_every_size(), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's squares on awkward shapes", "[correctness][sanitize]") {
  // Arrays and their length. The last is just enough for the pipeline, and its pieces end in the
  // middle of arrays.
  const Problem problem = GENERATE(Problem{1, 1}, Problem{2, 3}, Problem{3, 257}, Problem{40, 5},
                                   Problem{1, 10'001}, Problem{17, 61'681});
  CHECK_THAT(definition().at(problem), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's squares on either side of the pipeline's edges",
          "[correctness]") {
  // The most that one kernel takes, eight whole pieces, and a last piece of one float.
  const Problem problem = GENERATE(Problem{2, 524'288}, Problem{8, 262'144}, Problem{1, 1'179'649});
  CHECK_THAT(definition().at(problem), AllRungsMatchReference());
}

// After another rung the device's arrays hold the answer, which could hide a download that is
// early.
TEST_CASE("The pipeline is right when no other rung has run before it", "[correctness]") {
  if (const auto error = worst_error(definition().at({4, 1'000'000}), "optimized")) {
    CHECK(*error == 0);
  }
}
// [/right]

// [fast]
TEST_CASE("On the host's clock, pinning the host's arrays is faster than the post", "[speed]") {
  const Times times = measure(definition().at_size("posted"));
  CHECK_THAT(times.speedup("optimized", "original"),
             AtLeast(5).on(hopper).if_baseline_takes_us(300).elsewhere(
                 1.2, "it crosses the same bus, and copies nothing"));
  CHECK_THAT(times.speedup("pageable", "original"),
             AtLeast(1.25).on(hopper).because("its kernels stay on the device"));
  CHECK_THAT(times.speedup("pinned", "pageable"),
             AtLeast(1.8).on(hopper).if_baseline_takes_us(180).because("the host copies nothing"));
  CHECK_THAT(times.speedup("optimized", "pinned"),
             AtLeast(1.1).on(hopper).because("it makes one call in place of three"));
  CHECK_THAT(times.speedup("optimized", "thrust"), AtLeast(0.9).on(hopper));
  CHECK_THAT(times.speedup("optimized", "floor"),
             AtLeast(0.77).on(hopper).or_within_us(20).because(
                 "the floor may download without waiting for its upload"));
  CHECK_THAT(times.speedup("floor", every_other), AtLeast(0.95).on(hopper).or_within_us(8));
}

TEST_CASE("With much data, the pipeline keeps both directions of the bus busy", "[speed]") {
  const Times times = measure(definition().at_size("large"));
  CHECK_THAT(times.speedup("optimized", "pageable"),
             AtLeast(3).on(hopper).if_baseline_takes_us(50'000));
  CHECK_THAT(times.speedup("pinned", "pageable"),
             AtLeast(2).on(hopper).if_baseline_takes_us(50'000).because("the host copies nothing"));
  CHECK_THAT(times.speedup("optimized", "pinned"),
             AtLeast(1.2).on(hopper).because("its uploads and downloads overlap"));
  CHECK_THAT(times.speedup("optimized", "thrust"),
             AtLeast(0.77).on(hopper).because("on some hosts that one kernel is at the floor"));
  CHECK_THAT(times.speedup("optimized", "floor"), AtLeast(0.77).on(hopper));
  CHECK_THAT(times.speedup("floor", every_other), AtLeast(0.95).on(hopper));
}
// [/fast]

TEST_CASE("The optimized rung holds up at every shape of the grid", "[shapes]") {
  const Times times = measure(definition().on_grid());
  CHECK_THAT(times.speedup("optimized", "original"), AtLeast(1.5).on(hopper));
  CHECK_THAT(times.speedup("optimized", "pinned"), AtLeast(0.91).or_within_us(2));
  CHECK_THAT(times.speedup("optimized", "thrust"),
             AtLeast(0.65).on(hopper).or_within_us(2).because(
                 "a short pipeline makes dozens of calls, and Thrust makes one"));
}

}  // namespace casebook::unpinned_streams
