// Runs a case's original over and over, as an application would. `casebook run` cannot stand in for
// this, since the timer's own kernels and waits would fill the timeline.
// Usage: repeat-original CASE
#include <algorithm>
#include <cstdio>

#include "casebook/gpu/error.hpp"
#include "cases/catalog.hpp"
#include "common/harness/timer.hpp"
#include "common/support/stopwatch.hpp"

int main(int argc, char** argv) try {
  using namespace casebook;
  const Catalog cases = all_cases();
  const auto subject = std::ranges::find(cases, argc > 1 ? argv[1] : "", &Case::name);
  if (subject == cases.end()) {
    throw std::invalid_argument("give the name of a case");
  }
  Timer timer(open_device(0));
  Bench bench(timer);
  const BindVariant bind = subject->sizes.front().load(bench);
  const Launch original = bind("original");
  const auto run = [&] {
    original.enqueue(timer.stream());
    check(cudaStreamSynchronize(timer.stream()), "finish the original");
  };
  run();
  // A pause for a capture can outlast all the runs, so it counts only as one slow run.
  constexpr double slow_run_seconds = 0.05;
  double seconds = 0;
  for (int runs = 0; seconds < 0.03 || (runs < 100 && seconds < 0.5); ++runs) {
    const Stopwatch clock;
    run();
    seconds += std::min(clock.seconds(), slow_run_seconds);
  }
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
