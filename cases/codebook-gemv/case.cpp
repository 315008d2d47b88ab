#include "case.hpp"

#include "casebook/harness.hpp"

namespace casebook::codebook_gemv {
namespace {

Arguments prepare(Bench& bench, const Problem& problem) {
  auto* weights = bench.input<u8>(problem.weight_bytes());
  auto* vectors = bench.input<float>(static_cast<size_t>(problem.matrices) * problem.columns);
  generate_input(problem, weights, vectors);
  Arguments arguments{.weights = weights,
                      .codebook = bench.buffer(std::vector<Codebook>{make_codebook()}),
                      .vectors = vectors,
                      .products = nullptr,
                      .matrices = problem.matrices,
                      .rows = problem.rows,
                      .columns = problem.columns,
                      .multiprocessors = bench.device().multiprocessors};
  auto* answer = bench.buffer<double>(problem.outputs());
  compute_reference(arguments, answer);
  arguments.products =
      bench.output<float>(answer, problem.outputs(), {.absolute = problem.tolerance()});
  bench.work.flops = 2.0 * static_cast<double>(problem.outputs()) * problem.columns;
  return arguments;
}

}  // namespace

Ladder<Problem, Arguments> definition() {
  Ladder subject(
      "codebook-gemv", prepare,
      {{"original", "one block per row, and the table in constant memory", launch_original},
       {"warp-per-row", "one warp per row, and the table still in constant memory",
        launch_warp_per_row},
       {"shared-table", "the table in shared memory", launch_shared_table},
       {"optimized", "copies of the table, and the products on tensor cores", launch_optimized},
       {vendor_peer("cublas", "cuBLAS on weights expanded to floats",
                    "the expansion and the handle"),
        CASEBOOK_WITH_CUBLAS(bind_cublas)},
       {"floor", "read the packed weights", move_bytes}});
  subject.puzzle = "A product with compressed weights reaches a thirteenth of the bandwidth";
  subject.source = "https://github.com/JustVugg/colibri/pull/935";
  subject.add_size("posted", "8 matrices of 6144 rows and 2048 columns", {});
  const std::vector<std::string> compared{"original", "optimized", "cublas"};
  for (const int columns : {256, 1100, 6144}) {
    subject.add_shape("columns", columns, {8, (1 << 22) / columns, columns}, compared);
  }
  for (const int rows : {1, 500, 16'384}) {
    subject.add_shape("rows", rows, {.rows = rows}, compared);
  }
  add_claims(subject);
  return subject;
}

}  // namespace casebook::codebook_gemv
