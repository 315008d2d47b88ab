#include "case.hpp"
#include "casebook/testing.hpp"

namespace casebook::sobel_pow {

// [right]
TEST_CASE("Every rung gives Thrust's edges at the posted size", "[correctness]") {
  CHECK_THAT(definition().at_every_size(), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's edges on awkward shapes", "[correctness][sanitize]") {
  // A patch is 8 x 2 pixels and a block of them 128 x 16. A run is 16 pixels, of one row or
  // several.
  Problem problem = GENERATE(values<Problem>({
      {.width = 8, .height = 1},
      {.width = 256, .height = 32},
      {.width = 264, .height = 33},
      {.width = 5, .height = 1000, .output_misalignment = 15},
      {.width = 1031, .height = 19, .output_misalignment = 6, .image_misalignment = 3},
      {.width = 256, .height = 32, .image_misalignment = 1},
      {.width = 1, .height = 57},
      {.width = 233, .height = 44},
      {.width = 232, .height = 26, .output_misalignment = 1},
  }));
  problem.pure_noise = GENERATE(false, true);
  CHECK_THAT(definition().at(problem), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's edges where the optimized one takes runs", "[correctness]") {
  const Problem problem = GENERATE(values<Problem>({
      {.width = 1283, .height = 701},
      {.width = 136, .height = 5000},
      {.width = 1024, .height = 700, .output_misalignment = 9, .image_misalignment = 2},
  }));
  CHECK_THAT(definition().at(problem), AllRungsMatchReference());
}
// [/right]

// [fast]
TEST_CASE("Multiplying is faster than pow, however the exponent is spelt", "[speed]") {
  const Times times = measure(definition().at_size("posted"));
  CHECK_THAT(times.speedup("optimized", "original"),
             AtLeast(6.4).on(hopper).elsewhere(2, "it runs a twentieth of the instructions"));
  CHECK_THAT(times.speedup("pow-int", "original"),
             Between(0.95, 1.05).on(hopper).because("the poster's fix calls the same pow today"));
  CHECK_THAT(times.speedup("multiply", "original"),
             AtLeast(2.8).on(hopper).elsewhere(1.5, "it takes no logarithm on any GPU"));
  CHECK_THAT(times.speedup("single", "multiply"),
             AtLeast(1).on(hopper).because("a float's root takes fewer steps"));
  CHECK_THAT(times.speedup("optimized", "single"),
             AtLeast(1.5).on(hopper).because("neighbours share their loads and sums"));
  CHECK_THAT(times.speedup("optimized", "floor"),
             AtLeast(0.77).on(hopper).because("little but the copy is left"));
  CHECK_THAT(times.speedup("floor", every_other), AtLeast(0.95).on(hopper));
}
// [/fast]

TEST_CASE("The optimized kernel holds up at every shape of the grid", "[shapes]") {
  const Times times = measure(definition().on_grid());
  CHECK_THAT(times.speedup("optimized", "original"), AtLeast(0.91).or_within_us(2));
  CHECK_THAT(times.speedup("optimized", "neighbour"),
             Between(0.667, 1.5).because("no width may cost half as much again as the next"));
  CHECK_THAT(times.speedup("optimized", "single"),
             AtLeast(2.5).because("that is two thirds of the gain with aligned pointers"));
}

}  // namespace casebook::sobel_pow
