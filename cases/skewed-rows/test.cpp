#include "case.hpp"
#include "casebook/testing.hpp"

namespace casebook::skewed_rows {

TEST_CASE("Every rung gives Thrust's sums at the posted size", "[correctness]") {
  CHECK_THAT(definition().at_every_size(), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's sums on awkward graphs", "[correctness][sanitize]") {
  // A row that just fills a share, just overfills it or spans many; shares of empty rows alone;
  // rows for each of the three kernels; and more vertices than the cache holds.
  const Problem problem =
      GENERATE(Problem{1, 1}, Problem{1, 255}, Problem{1, 256}, Problem{1, 3000}, Problem{1000, 3},
               Problem{300, 20'000}, Problem{300, 20'000, Degrees::skewed, Order::shuffled},
               Problem{40'001, 50'000, Degrees::even, Order::shuffled});
  CHECK_THAT(definition().at(problem), AllRungsMatchReference());
}

// [fast]
TEST_CASE("Sharing out the edges is faster than one thread per row", "[speed]") {
  const Times times = measure(definition().at_size("posted"));
  CHECK_THAT(times.speedup("optimized", "original"),
             AtLeast(29).on(hopper).elsewhere(1.1, "no thread walks the longest row alone"));
  CHECK_THAT(times.speedup("three-kernels", "original"), AtLeast(24).on(hopper));
  CHECK_THAT(times.speedup("equal-shares", "original"), AtLeast(22).on(hopper));
  CHECK_THAT(times.speedup("optimized", "equal-shares"),
             AtLeast(1.12).on(hopper).because("half of its gathers stay in the SM"));
  CHECK_THAT(times.speedup("optimized", "cusparse"), AtLeast(1.12).on(hopper));
  CHECK_THAT(times.speedup("optimized", "floor"),
             AtLeast(0.29).on(hopper).because("the floor gathers nothing"));
  CHECK_THAT(times.speedup("floor", every_other), AtLeast(0.95).on(hopper));
}
// [/fast]

TEST_CASE("The optimized kernel holds up at every shape of the grid", "[shapes]") {
  const Times times = measure(definition().on_grid());
  CHECK_THAT(times.speedup("optimized", "original"),
             AtLeast(0.91).or_within_us(2).on(hopper).elsewhere(
                 0.8, "short, even rows leave nothing to balance"));
  CHECK_THAT(times.speedup("optimized", "cusparse"),
             AtLeast(0.87).or_within_us(2).on(hopper).because(
                 "cuSPARSE studies the matrix untimed, and wins on short, even rows"));
}

}  // namespace casebook::skewed_rows
