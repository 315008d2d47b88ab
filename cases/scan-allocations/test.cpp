#include "case.hpp"
#include "casebook/testing.hpp"

namespace casebook::scan_allocations {

// [right]
TEST_CASE("Every rung keeps Thrust's agents at the posted size", "[correctness]") {
  CHECK_THAT(definition().at_every_size(), AllRungsMatchReference());
}

TEST_CASE("Every rung keeps Thrust's agents on awkward lists", "[correctness][sanitize]") {
  // Agents and the percentage kept: one, none, all, and either side of one block's stretch.
  const Problem problem = GENERATE(Problem{1, 100}, Problem{700, 0}, Problem{512, 100},
                                   Problem{513, 100}, Problem{5001, 1}, Problem{5001, 50});
  CHECK_THAT(definition().at(problem), AllRungsMatchReference());
}

TEST_CASE("Every rung keeps Thrust's agents where stretches grow longer", "[correctness]") {
  const auto agents = GENERATE(as<u32>(), 262'144, 262'145, 1'000'003);
  CHECK_THAT(definition().at({agents}), AllRungsMatchReference());
}
// [/right]

// [fast]
TEST_CASE("On the host's clock, each call that is spared counts", "[speed]") {
  const Times times = measure(definition().at_size("posted"));
  CHECK_THAT(times.speedup("optimized", "original"),
             AtLeast(3.3).on(hopper).elsewhere(1.3, "a wait costs microseconds on any host"));
  CHECK_THAT(times.speedup("kept-scratch", "original"),
             Between(0.9, 1.6).on(hopper).because("so small an allocation costs little"));
  CHECK_THAT(times.speedup("no-waits", "kept-scratch"),
             AtLeast(1.5).on(hopper).because("the host queues everything at once"));
  CHECK_THAT(times.speedup("optimized", "cub"),
             AtLeast(1.25).on(hopper).because("it is one launch, not three"));
  CHECK_THAT(times.speedup("optimized", "floor"), AtLeast(0.68).on(hopper));
  CHECK_THAT(times.speedup("floor", every_other), AtLeast(0.95).on(hopper));
}
// [/fast]

TEST_CASE("The optimized kernel holds up at every shape of the grid", "[shapes]") {
  const Times times = measure(definition().on_grid());
  CHECK_THAT(times.speedup("optimized", "original"), AtLeast(0.91).or_within_us(2));
  CHECK_THAT(times.speedup("optimized", "cub"),
             AtLeast(0.65).on(hopper).because(
                 "CUB wins on millions of agents, where launches hardly count"));
}

}  // namespace casebook::scan_allocations
