#include "case.hpp"

#include <algorithm>

#include "casebook/harness.hpp"

namespace casebook::skewed_rows {
namespace {

Arguments prepare(Bench& bench, const Problem& problem) {
  auto* offsets = bench.input<int>(problem.vertices + 1);
  auto* neighbours = bench.input<int>(problem.edges);
  auto* weights = bench.input<float>(problem.edges);
  // No edge leads to many of the vertices, so their values are never read.
  auto* values = bench.buffer<float>(problem.vertices);
  generate_input(problem, offsets, neighbours, weights, values);
  Arguments arguments{offsets, neighbours,       weights,      values,
                      nullptr, problem.vertices, problem.edges};
  auto* answer = bench.buffer<double>(problem.vertices);
  compute_reference(arguments, answer);
  arguments.sums = bench.output<float>(answer, problem.vertices, {.relative = relative_tolerance});
  bench.work.flops = 2.0 * problem.edges;
  return arguments;
}

Launch bind_three_kernels(const Arguments& arguments, Bench& /*bench*/) {
  return {std::bind_front(launch_three_kernels, arguments, find_ranges(arguments))};
}

template <int wanted_cached>
Launch bind_shares(const Arguments& arguments, Bench& bench) {
  Plan plan = plan_shares(arguments, bench.device().index, wanted_cached);
  plan.first_rows = bench.buffer<int>(plan.shares + 1);
  return {std::bind_front(launch_shares, arguments, plan, bench.device().multiprocessors)};
}

bool is_sorted(const Problem& problem) {
  return problem.order == Order::longest_first;
}

// Edges may repeat, but cuSPARSE takes no more of them than the matrix has places.
bool fits_matrix(const Problem& problem) {
  return problem.edges <= static_cast<long long>(problem.vertices) * problem.vertices;
}

}  // namespace

Ladder<Problem, Arguments> definition() {
  Ladder subject("skewed-rows", prepare,
                 {{"original", "one thread per row", launch_original},
                  {{"three-kernels", Role::step, "a block, a warp or a thread per row, by length",
                    "", "finding where the three ranges end"},
                   bind_three_kernels,
                   is_sorted},
                  {"equal-shares", "an equal share of the edges for each warp", bind_shares<0>},
                  {"optimized", "equal shares, and the most wanted values in shared memory",
                   bind_shares<most_cached>},
                  {vendor_peer("cusparse", "cuSPARSE's sparse product",
                               "the handle and its study of the matrix"),
                   CASEBOOK_WITH_CUSPARSE(bind_cusparse), fits_matrix},
                  {"floor", "read the edges in order, and gather nothing", move_bytes}});
  subject.puzzle = "PageRank is slow on a graph in which a few vertices have most of the edges";
  subject.source = "https://github.com/rapidsai/cugraph/pull/1447";
  subject.add_size("posted", "an R-MAT graph of 2^22 vertices and 2^26 edges", {});
  const std::vector<std::string> compared{"original", "optimized", "cusparse"};
  for (const int vertices : {1 << 12, 1 << 16, 1 << 20}) {
    subject.add_shape("vertices", vertices, {vertices, 16 * vertices}, compared);
  }
  for (const int degree : {4, 32, 512}) {
    subject.add_shape("even-degree", degree,
                      {(1 << 24) / degree, 1 << 24, Degrees::even, Order::shuffled}, compared);
  }
  add_claims(subject);
  // Its rounds agree, but its time moves by up to 8% with what else the process has run.
  std::ranges::find(subject.variants, "cusparse", &Variant::name)->threshold_percent = 10;
  return subject;
}

}  // namespace casebook::skewed_rows
