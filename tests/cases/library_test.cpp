// The public entry points against the references, over seeded random shapes and alignments.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <array>

#include "casebook/bit_masks.hpp"
#include "casebook/delta_modulator.hpp"
#include "casebook/gpu/graph.hpp"
#include "casebook/gpu/random.hpp"
#include "casebook/pitched_scan.hpp"
#include "casebook/texture_gather.hpp"
#include "cases/bit-masks/case.hpp"
#include "cases/delta-modulator/case.hpp"
#include "cases/pitched-scan/case.hpp"
#include "cases/texture-gather/case.hpp"
#include "common/harness/running_test.hpp"
#include "common/harness/validation.hpp"

namespace casebook {
namespace {

constexpr u64 seeds = 12;

// A copy that starts `shift` elements past an aligned address and ends with its allocation, so
// that compute-sanitizer sees any read beyond it.
template <class T>
DeviceSpan<const T> shifted(Bench& bench, const T* source, size_t count, size_t shift) {
  auto& storage = bench.own<DeviceBuffer<T>>(count + shift);
  storage.zero();
  copy_and_wait(storage.data() + shift, source, count * sizeof(T));
  return {storage.data() + shift, count};
}

template <class T>
DeviceSpan<T> checked_output(Bench& bench, const T* answer, const Layout& layout) {
  return {bench.output<T>(answer, layout), layout.extent() / sizeof(T)};
}

// Capture fails on a call that synchronizes or allocates, so the replay proves that it does not.
void check_plain_and_captured(const Bench& bench, Timer& timer, const Enqueue& call) {
  const std::string plain = Validation(bench, timer, Role::optimized).before_timing(call);
  CHECK_THAT(plain, Catch::Matchers::Equals(""));
  const Graph graph(timer.stream(), call);
  const Enqueue replay = std::bind_front(&Graph::launch, &graph);
  const std::string replayed = Validation(bench, timer, Role::optimized).before_timing(replay);
  CHECK_THAT(replayed, Catch::Matchers::Equals(""));
}

void check_modulator(Timer& timer, const delta_modulator::Problem& problem, size_t shift) {
  Bench bench(timer);
  auto* input = bench.buffer<float>(problem.input_floats());
  auto* answer = bench.buffer<u8>(problem.output_bytes());
  generate_input(problem, input);
  compute_reference(problem, input, answer);
  const auto knots = shifted(bench, input, problem.input_floats(), shift);
  const auto output = checked_output(bench, answer,
                                     {problem.columns, delta_modulator::column_bytes,
                                      problem.stride, problem.output_misalignment});
  check_plain_and_captured(bench, timer, [&](cudaStream_t stream) {
    delta_modulate(knots, output, problem.stride, stream);
  });
}

void check_gather(Timer& timer, const texture_gather::Problem& problem, size_t shift) {
  Bench bench(timer);
  auto* aligned_table = bench.buffer<u8>(problem.table_bytes);
  auto* aligned_offsets = bench.buffer<i32>(problem.offsets());
  auto* answer = bench.buffer<u8>(problem.output_bytes());
  generate_input(problem, aligned_table, aligned_offsets);
  compute_reference(problem, aligned_table, aligned_offsets, answer);
  const auto table = shifted(bench, aligned_table, problem.table_bytes, shift);
  const auto offsets = shifted(bench, aligned_offsets, problem.offsets(), shift);
  const auto output = checked_output(
      bench, answer, Layout::dense(problem.output_bytes(), problem.output_misalignment));
  check_plain_and_captured(bench, timer, [&](cudaStream_t stream) {
    gather_windows(table, offsets, problem.width, output, stream);
  });
}

void check_masks(Timer& timer, const bit_masks::Problem& problem, size_t shift) {
  Bench bench(timer);
  auto* input = bench.buffer<u64>(problem.keys);
  auto* answer = bench.buffer<u32>(problem.output_words());
  generate_input(problem, input);
  compute_reference(problem, input, answer);
  const auto keys = shifted(bench, input, problem.keys, shift);
  const auto output = checked_output(
      bench, answer, Layout::dense(problem.output_words() * 4, problem.output_misalignment));
  check_plain_and_captured(bench, timer,
                           [&](cudaStream_t stream) { expand_masks(keys, output, stream); });
}

void check_scan(Timer& timer, const pitched_scan::Problem& problem, size_t shift) {
  const pitched_scan::Shape& shape = problem.shape;
  Bench bench(timer);
  auto* bytes = bench.buffer<u8>(shape.elements() * shape.input_pitch);
  auto* answer = bench.buffer<u32>(shape.elements() * shape.lanes());
  generate_input(shape, bytes);
  compute_reference(shape, bytes, answer);
  const size_t words = Layout{shape.elements(), shape.depth, shape.input_pitch}.extent() / 4;
  const auto input = shifted(bench, reinterpret_cast<const u32*>(bytes), words, shift);
  const auto output = checked_output(
      bench, answer,
      {shape.elements(), shape.depth, shape.output_pitch, problem.output_misalignment});
  const ScanShape in_words{shape.lines, shape.width, shape.lanes(), shape.input_pitch / 4,
                           shape.output_pitch / 4};
  check_plain_and_captured(
      bench, timer, [&](cudaStream_t stream) { scan_lines(input, output, in_words, stream); });
}

}  // namespace

TEST_CASE("Each entry point equals its reference on random shapes", "[sanitize]") {
  Timer timer = testing::require_gpu();
  for (u64 seed = 1; seed <= seeds; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    // Every other seed stays aligned, to reach the fast paths.
    const auto odd = [&](size_t most) { return seed % 2 * random.between(0, most); };
    check_modulator(timer,
                    {random.between(1, 100), 3072 + 16 * random.between(0, 3) + odd(15),
                     delta_modulator::gentle_spread, odd(15)},
                    odd(3));
    check_gather(timer,
                 {static_cast<u32>(random.between(1, 50)), static_cast<u32>(random.between(1, 20)),
                  static_cast<u32>(random.between(1, 6000)), -500, odd(15)},
                 odd(15));
    check_masks(timer, {bit_masks::Form::stored, random.between(1, 2000), 4 * odd(3)}, odd(1));
    const size_t depth = 16 * random.between(1, 4) + 4 * odd(3);
    const size_t width = random.between(1, std::array<size_t, 3>{10, 500, 9000}.at(seed % 3));
    check_scan(timer,
               {{random.between(1, 5), width, depth, depth + 16 + 4 * odd(3), depth + 4 * odd(3)},
                4 * odd(3)},
               odd(3));
  }
}

TEST_CASE("A pointer to host memory is refused by name") {
  testing::require_gpu();
  const std::vector<u64> keys(4);
  const DeviceBuffer<u32> masks(256);
  CHECK_THROWS_WITH(expand_masks({keys.data(), keys.size()}, {masks.data(), masks.size()}, nullptr),
                    "expand_masks: keys does not point to device memory");
}

TEST_CASE("Outputs past 2^32 bytes are right", "[huge]") {
  Timer timer = testing::require_free_memory(24);
  check_modulator(timer, {1'400'000, 3105, delta_modulator::gentle_spread}, 0);
  check_modulator(timer, {1'400'000, 3104, delta_modulator::gentle_spread}, 0);
  check_gather(timer, {4200, 4100}, 0);
  check_masks(timer, {bit_masks::Form::stored, 17'000'000}, 0);
  check_scan(timer, {{3, 23'000'000, 32, 32, 64}}, 0);
  check_scan(timer, {{23'000, 3000, 32, 32, 64}}, 0);
}

}  // namespace casebook
