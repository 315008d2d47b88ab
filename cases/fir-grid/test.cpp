#include "case.hpp"
#include "casebook/testing.hpp"

namespace casebook::fir_grid {

// [right]
TEST_CASE("Every rung gives Thrust's outputs at the posted size", "[correctness]") {
  CHECK_THAT(definition().at_every_size(), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's outputs on awkward shapes", "[correctness][sanitize]") {
  // Constant memory holds 1024 taps, and one transform takes 2049.
  Problem problem = GENERATE(values<Problem>({
      {.outputs = 6572, .taps = 1},
      {.outputs = 4418, .taps = 9},
      {.outputs = 3298, .taps = 100, .output_misalignment = 8},
      {.outputs = 1, .taps = 513},
      {.outputs = 2880, .taps = 1024},
      {.outputs = 936, .taps = 2049},
      {.outputs = 4153, .taps = 2050},
      {.outputs = 6471, .taps = 8193, .output_misalignment = 8},
  }));
  problem.random_history = true;
  CHECK_THAT(definition().at(problem), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's outputs when blocks fetch for later ones", "[correctness]") {
  // With an even number of taps, every other block starts in the middle of a 16-byte piece.
  Problem problem = GENERATE(values<Problem>({
      {.outputs = 3'500'001, .taps = 100, .output_misalignment = 8},
      {.outputs = size_t{3584} * 900, .taps = 513},
      {.outputs = 1'800'000, .taps = 4099},
  }));
  problem.random_history = true;
  CHECK_THAT(definition().at(problem), AllRungsMatchReference());
}
// [/right]

// [fast]
TEST_CASE("A fused FFT is faster than the posted kernel on any grid", "[speed]") {
  const Times times = measure(definition().at_size("posted"));
  CHECK_THAT(times.speedup("optimized", "best-grid"),
             AtLeast(13).on(hopper).elsewhere(2, "the FFT issues a twentieth of the instructions"));
  CHECK_THAT(times.speedup("optimized", "original"),
             AtLeast(1).because("an FFT does less work on any GPU"));
  CHECK_THAT(times.speedup("tuned-grid", "original"),
             AtLeast(7).on(hopper).because("it uses all 132 SMs, not 16"));
  CHECK_THAT(times.speedup("best-grid", "original"), AtLeast(8.5).on(hopper));
  CHECK_THAT(times.speedup("best-grid", "tuned-grid"),
             AtLeast(1.1).on(hopper).because("its warps spend less time waiting for loads"));
  CHECK_THAT(times.speedup("register-tiled", "best-grid"),
             AtLeast(2.4).on(hopper).because("one load feeds 18 multiply-adds"));
  CHECK_THAT(times.speedup("optimized", "register-tiled"),
             AtLeast(4.3).on(hopper).because("the FFT does a small part of the arithmetic"));
  CHECK_THAT(times.speedup("optimized", "cufftdx"), AtLeast(1.2).on(hopper));
  CHECK_THAT(times.speedup("optimized", "cufft"),
             AtLeast(2).on(hopper).because("the samples cross the bus once, not four times"));
  CHECK_THAT(times.speedup("cufft", "best-grid"),
             AtLeast(4.5).on(hopper).because("it too works by FFT"));
  CHECK_THAT(times.speedup("floor", every_other), AtLeast(0.95).on(hopper));
}

TEST_CASE("On a long signal the filter is not far from a copy", "[shapes]") {
  const Times times = measure(definition().at_size("taps-513-67108864"));
  CHECK_THAT(times.speedup("optimized", "cufftdx"), AtLeast(1.25).on(hopper));
  CHECK_THAT(times.speedup("optimized", "floor"),
             AtLeast(0.7).on(hopper).because("most of the arithmetic hides behind the memory"));
}
// [/fast]

TEST_CASE("The optimized kernel holds up at every shape of the grid", "[shapes]") {
  const Times times = measure(definition().on_grid());
  CHECK_THAT(times.speedup("optimized", "original"), AtLeast(0.91).or_within_us(2));
  CHECK_THAT(times.speedup("optimized", "cufft"), AtLeast(1));
  CHECK_THAT(times.speedup("optimized", "cufftdx"), AtLeast(0.91).or_within_us(2));
  CHECK_THAT(times.speedup("optimized", "register-tiled"), AtLeast(0.91).or_within_us(2));
  CHECK_THAT(times.speedup("optimized", "always-fft"), AtLeast(0.91).or_within_us(2));
}

}  // namespace casebook::fir_grid
