// FirFilter: the one entry point with state.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <algorithm>
#include <limits>

#include "casebook/fir_filter.hpp"
#include "casebook/gpu/graph.hpp"
#include "casebook/gpu/random.hpp"
#include "cases/fir-grid/library/plan.hpp"
#include "common/harness/running_test.hpp"
#include "common/harness/validation.hpp"

namespace casebook::fir_grid {
namespace {

using Catch::Matchers::Equals;

// The case's input starts with a history of zeros, as a new filter does.
struct Stage {
  Timer* timer;
  Bench bench;
  Arguments arguments;
  FirFilter filter;

  Stage(Timer& clock, const Problem& problem)
      : timer(&clock),
        bench(clock),
        arguments(prepare(bench, problem)),
        filter(generate_taps(problem.taps)) {}

  [[nodiscard]] const float2* input() const {
    return reinterpret_cast<const float2*>(signal_of(arguments).fresh);
  }
  [[nodiscard]] float2* output() const { return reinterpret_cast<float2*>(arguments.output); }

  // What is amiss with the output after `enqueue`, or nothing.
  [[nodiscard]] std::string failure_of(const Enqueue& enqueue) const {
    return Validation(bench, *timer, Role::optimized).before_timing(enqueue);
  }

  void process(size_t first, size_t count, cudaStream_t stream) {
    filter.process({input() + first, count}, {output() + first, count}, stream);
  }

  void process_in_chunks(Random random, size_t longest, cudaStream_t stream) {
    filter.reset(stream);
    for (size_t first = 0, count = 0; first < arguments.outputs; first += count) {
      count = std::min(random.between(0, longest), arguments.outputs - first);
      process(first, count, stream);
    }
  }
};

}  // namespace

TEST_CASE("A stream cut into chunks equals one call", "[sanitize]") {
  Timer timer = testing::require_gpu();
  for (const size_t taps : {1, 2, 40, 41, 513, 2049, 2050, 5000, 8193}) {
    Stage stage(timer, {.outputs = 10'000, .taps = taps, .output_misalignment = 8 * (taps % 2)});
    for (const size_t longest : {2500, 30'000}) {
      CAPTURE(taps, longest);
      const Enqueue chunks =
          std::bind_front(&Stage::process_in_chunks, &stage, Random(taps), longest);
      CHECK_THAT(stage.failure_of(chunks), Equals(""));
    }
  }
}

TEST_CASE("Replays of one captured call carry the history") {
  Timer timer = testing::require_gpu();
  constexpr size_t chunk = 300;
  Stage stage(timer, {.outputs = 5 * chunk});
  const DeviceBuffer<float2> in(chunk);
  const DeviceBuffer<float2> out(chunk);
  const Graph graph(timer.stream(), [&](cudaStream_t stream) {
    stage.filter.process({in.data(), chunk}, {out.data(), chunk}, stream);
  });
  const auto replay = [&](cudaStream_t stream) {
    const auto move = [&](float2* to, const float2* from) {
      check(cudaMemcpyAsync(to, from, in.bytes(), cudaMemcpyDeviceToDevice, stream), "copy");
    };
    stage.filter.reset(stream);
    for (size_t first = 0; first < stage.arguments.outputs; first += chunk) {
      move(in.data(), stage.input() + first);
      graph.launch(stream);
      move(stage.output() + first, out.data());
    }
  };
  CHECK_THAT(stage.failure_of(replay), Equals(""));
}

TEST_CASE("Two filters with different taps run on two streams at once") {
  Timer timer = testing::require_gpu();
  const Stream other_stream;
  constexpr size_t chunk = 20'000;
  Stage own(timer, {.outputs = 10 * chunk, .taps = 513});
  Stage other(timer, {.outputs = 10 * chunk, .taps = 700});
  const auto both = [&](cudaStream_t stream) {
    check(cudaDeviceSynchronize(), "poison the output");
    own.filter.reset(stream);
    other.filter.reset(other_stream.get());
    for (size_t first = 0; first < 10 * chunk; first += chunk) {
      own.process(first, chunk, stream);
      other.process(first, chunk, other_stream.get());
    }
    other_stream.wait();
  };
  CHECK_THAT(own.failure_of(both), Equals(""));
  CHECK_THAT(other.failure_of(both), Equals(""));
}

TEST_CASE("A NaN spoils the outputs that the header says, and no others") {
  Timer timer = testing::require_gpu();
  constexpr size_t outputs = 40'000;
  constexpr size_t spoiled = 15'000;
  for (const size_t taps : {size_t{7}, most_direct_taps, most_direct_taps + 1, size_t{8193}}) {
    Stage stage(timer, {.outputs = outputs, .taps = taps});
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const DeviceBuffer<float2> input(outputs);
    copy_and_wait(input.data(), stage.input(), input.bytes());
    copy_and_wait(input.data() + spoiled, &nan, sizeof nan);
    stage.filter.process({input.data(), outputs}, {stage.output(), outputs}, timer.stream());
    std::vector<float2> result(outputs);
    copy_and_wait(result.data(), stage.output(), outputs * sizeof(float2));

    const size_t reach = taps <= 40 ? 0 : 4095;
    for (size_t index = 0; index < outputs; ++index) {
      CAPTURE(taps, index);
      if (index >= spoiled && index < spoiled + taps) {
        REQUIRE(std::isnan(result[index].x));
      } else if (index + reach < spoiled || index >= spoiled + taps + reach) {
        REQUIRE_FALSE(std::isnan(result[index].x));
      }
    }
  }
}

TEST_CASE("A chunk past 2^32 bytes is right in both forms", "[huge]") {
  Timer timer = testing::require_free_memory(24);
  constexpr size_t outputs = 540'000'000;
  for (const size_t taps : {3, 65}) {
    Stage stage(timer, {.outputs = outputs, .taps = taps});
    const auto whole = [&](cudaStream_t stream) {
      stage.filter.reset(stream);
      stage.process(0, outputs, stream);
    };
    CHECK_THAT(stage.failure_of(whole), Equals(""));
  }
}

}  // namespace casebook::fir_grid
