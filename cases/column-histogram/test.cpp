#include "case.hpp"
#include "casebook/testing.hpp"

namespace casebook::column_histogram {

// [right]
TEST_CASE("Every rung gives Thrust's histograms at the posted size", "[correctness]") {
  CHECK_THAT(definition().at_every_size(), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's histograms on awkward shapes", "[correctness][sanitize]") {
  // Rows, columns and bins. The optimized kernel changes its method after 48 and 12,288 bins, and
  // for small tables.
  const Problem problem =
      GENERATE(Problem{1, 2, 20}, Problem{2999, 1, 1}, Problem{19'251, 2, 7},
               Problem{.rows = 3392, .columns = 2, .bin_count = 48, .one_bin = true},
               Problem{131'381, 1, 49}, Problem{2041, 1, 300}, Problem{1040, 3, 12'288},
               Problem{140'000, 1, 12'289}, Problem{5, 2100, 7});
  CHECK_THAT(definition().at(problem), AllRungsMatchReference());
}

TEST_CASE("No weight is lost when a block takes several batches", "[correctness]") {
  // The posted size's tolerance could hide one lost element. This one's cannot.
  const Problem problem{.rows = 17'001, .columns = 1000, .bin_count = 33};
  CHECK_THAT(definition().at(problem), AllRungsMatchReference());
}
// [/right]

// [fast]
TEST_CASE("Private histograms are far faster than contended atomics", "[speed]") {
  const Times times = measure(definition().at_size("posted"));
  CHECK_THAT(times.speedup("optimized", "original"),
             AtLeast(50).on(hopper).elsewhere(1, "contention is slow on any GPU"));
  CHECK_THAT(times.speedup("shared-atomics", "original"),
             AtLeast(45).on(hopper).because("each SM does its own additions"));
  CHECK_THAT(times.speedup("optimized", "shared-atomics"),
             AtLeast(1.04).on(hopper).because("no lane waits for another"));
  CHECK_THAT(times.speedup("optimized", "floor"),
             AtLeast(0.87).on(hopper).because("only reading the input is left"));
  CHECK_THAT(times.speedup("optimized", "cub"),
             AtLeast(2).on(hopper).because("it does not move the weights"));
  CHECK_THAT(times.speedup("cub", "original"),
             AtLeast(12).on(hopper).because("sorting needs no contended atomic"));
  CHECK_THAT(times.speedup("floor", every_other), AtLeast(0.95).on(hopper));
}

TEST_CASE("Only a histogram per thread stays fast with every weight in one bin", "[speed]") {
  const Times times = measure(definition().at_size("one-bin"));
  CHECK_THAT(times.speedup("optimized", "shared-atomics"),
             AtLeast(11).on(hopper).elsewhere(1.2, "a warp's 32 atomics on one word take turns"));
  CHECK_THAT(times.speedup("optimized", "floor"),
             AtLeast(0.87).on(hopper).because("its time does not depend on the data"));
  CHECK_THAT(times.speedup("floor", every_other), AtLeast(0.95).on(hopper));
}
// [/fast]

TEST_CASE("The optimized kernel holds up at every shape of the grid", "[shapes]") {
  const Times times = measure(definition().on_grid());
  CHECK_THAT(times.speedup("optimized", "original"), AtLeast(0.91).or_within_us(2));
  CHECK_THAT(times.speedup("optimized", "cub"), AtLeast(1.5));
}

}  // namespace casebook::column_histogram
