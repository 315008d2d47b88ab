#include "case.hpp"
#include "casebook/testing.hpp"

namespace casebook::codebook_gemv {

// [right]
TEST_CASE("Every rung gives Thrust's products at the posted size", "[correctness]") {
  CHECK_THAT(definition().at_every_size(), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's products on awkward shapes", "[correctness][sanitize]") {
  // Rows that end inside a run, a pack and a strip, and tiles and blocks with idle warps.
  const int columns = GENERATE(1, 33, 256, 1024, 1025, 8300);
  const int rows = GENERATE(1, 37);
  CHECK_THAT(definition().at({3, rows, columns}), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's products when a warp takes many rows", "[correctness]") {
  const int rows = GENERATE(9001, 70'003);
  CHECK_THAT(definition().at({2, rows, 300}), AllRungsMatchReference());
}
// [/right]

// [fast]
TEST_CASE("A table in shared memory is faster than one in constant memory", "[speed]") {
  const Times times = measure(definition().at_size("posted"));
  CHECK_THAT(times.speedup("optimized", "original"),
             AtLeast(26).on(hopper).elsewhere(2, "constant memory serves one address at a time"));
  CHECK_THAT(times.speedup("warp-per-row", "original"),
             Between(0.95, 1.2).on(hopper).because("it makes the same lookups"));
  CHECK_THAT(times.speedup("shared-table", "warp-per-row"),
             AtLeast(9).on(hopper).because("shared memory serves many addresses at once"));
  CHECK_THAT(times.speedup("optimized", "shared-table"), AtLeast(2.4).on(hopper));
  CHECK_THAT(times.speedup("optimized", "floor"),
             AtLeast(0.43).on(hopper).because("a weight takes over three instructions"));
  CHECK_THAT(times.speedup("optimized", "cublas"),
             AtLeast(3.4).on(hopper).because("floats are ten times the bytes"));
  CHECK_THAT(times.speedup("floor", every_other), AtLeast(0.95).on(hopper));
}
// [/fast]

TEST_CASE("The optimized kernel holds up at every shape of the grid", "[shapes]") {
  const Times times = measure(definition().on_grid());
  CHECK_THAT(times.speedup("optimized", "original"), AtLeast(0.91).or_within_us(2));
  CHECK_THAT(times.speedup("optimized", "cublas"), AtLeast(0.95).or_within_us(2).on(hopper));
}

}  // namespace casebook::codebook_gemv
