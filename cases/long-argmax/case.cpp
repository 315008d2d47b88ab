#include "case.hpp"

#include "casebook/argmax.hpp"
#include "casebook/harness.hpp"
#include "library/tuned.hpp"

namespace casebook::long_argmax {
namespace {

Arguments prepare(Bench& bench, const Problem& problem) {
  auto* matrix = bench.input<float>(problem.rows * problem.columns);
  auto* answer = bench.buffer<int>(problem.rows);
  generate_input(problem, matrix);
  compute_reference(problem, matrix, answer);
  return {matrix, bench.output<int>(answer, problem.rows), problem.rows, problem.columns};
}

// The original gives any one of several equal values, and -1 for a row with no finite one. It also
// passes over NaN.
bool has_one_peak(const Problem& problem) {
  return problem.peak != Peak::tied && problem.peak != Peak::none && problem.peak != Peak::nans;
}

Launch bind_two_passes(const Arguments& arguments, Bench& bench) {
  auto* scratch = bench.buffer<std::byte>(two_passes_scratch_bytes(arguments));
  return {std::bind_front(launch_two_passes, arguments, scratch)};
}

Launch bind_early_start(const Arguments& arguments, Bench& bench) {
  const auto [values, winners, rows, columns] = arguments;
  const size_t bytes = argmax_rows_scratch_bytes(rows, columns);
  return {std::bind_front(argmax_rows, Matrix(values, rows, columns), DeviceSpan(winners, rows),
                          DeviceSpan(bench.buffer<std::byte>(bytes), bytes))};
}

Launch bind_optimized(const Arguments& arguments, Bench& bench) {
  const auto [values, winners, rows, columns] = arguments;
  return {std::bind_front(&ArgmaxPlan::run, &bench.own<ArgmaxPlan>(rows, columns),
                          Matrix(values, rows, columns), DeviceSpan(winners, rows))};
}

Launch bind_in_turn(const Arguments& arguments, Bench& bench) {
  const auto [values, winners, rows, columns] = arguments;
  auto* partials = bench.buffer<u64>(row_pieces(rows, columns).partials(rows));
  return {std::bind_front(launch_early_start, Matrix(values, rows, columns), winners, partials,
                          Overlap::never)};
}

#if CUDART_VERSION >= 12090
constexpr auto cub_if_built = bind_cub;
#else
constexpr LeftOut cub_if_built{"this form of CUB's ArgMax needs CUDA 12.9"};
#endif

}  // namespace

Ladder<Problem, Arguments> definition() {
  Ladder subject(
      "long-argmax", prepare,
      {{"original", "one block per row", launch_original, has_one_peak},
       {"unrolled", "one block per row, with 16 loads in flight per thread", launch_unrolled},
       {"two-passes", "one block per piece of the row, and a second kernel", bind_two_passes},
       {"early-start", "two passes, of which the second starts early", bind_early_start},
       {"optimized", "one block per piece, and the last block finishes", bind_optimized},
       {vendor_peer("cub", "CUB's ArgMax"), cub_if_built, has_one_peak},
       {{.name = "floor",
         .role = Role::floor,
         .summary = "read the row",
         .threshold_percent = short_copy_threshold_percent},
        move_bytes}});
  subject.puzzle = "Finding the largest of a million floats uses one SM";
  subject.source = "https://github.com/ggml-org/llama.cpp/pull/26812";
  subject.add_size("posted", "one row of 1,215,488 floats", {});
  for (const size_t columns : {1024, 151'936, 1 << 24}) {
    subject.add_shape("columns", columns, {1, columns},
                      {"original", "early-start", "optimized", "cub"});
  }
  for (const size_t rows : {8, 512, 4096, 65'536}) {
    subject.add_shape("rows", rows, {rows, (size_t{1} << 24) / rows},
                      {"original", "optimized", "cub"});
  }
  subject.add_off_ladder(
      {{"in-turn", "the kernels of early-start, as they run before Hopper", bind_in_turn}});
  add_claims(subject);
  return subject;
}

}  // namespace casebook::long_argmax
