#include <catch2/matchers/catch_matchers_string.hpp>

#include <cmath>

#include "case.hpp"
#include "casebook/gpu/graph.hpp"
#include "casebook/pairwise_distance.hpp"
#include "casebook/testing.hpp"

namespace casebook::pairwise_distance {

// [right]
TEST_CASE("Every rung gives Thrust's distances at the posted size", "[correctness]") {
  CHECK_THAT(definition().at_every_size(), AllRungsMatchReference());
}

TEST_CASE("Every rung gives Thrust's distances on awkward shapes", "[correctness][sanitize]") {
  // Scales of 1e9 and 1e-9 are far outside a half's range.
  const auto problem = GENERATE(values<Problem>({
      {.a_rows = 1, .b_rows = 20, .depth = 1, .offset = -0.5},
      {.a_rows = 77, .b_rows = 1, .depth = 33, .scale = 1e-9},
      {.a_rows = 13, .b_rows = 70, .depth = 70, .scale = 1e9, .offset = 50},
      {.a_rows = 10, .b_rows = 144, .depth = 7},
      {.a_rows = 19, .b_rows = 137, .depth = 128, .scale = 1e-9, .offset = -0.5},
      {.a_rows = 52, .b_rows = 24, .depth = 70, .scale = 1e-9, .cluster_gap = 5},
      {.a_rows = 19, .b_rows = 85, .depth = 7, .scale = 1e9, .offset = -0.5, .twin_gap = 1e-6},
      {.a_rows = 116, .b_rows = 57, .depth = 128, .twin_gap = 1e-6},
      {.a_rows = 21, .b_rows = 36, .depth = 450},
      {.a_rows = 5, .b_rows = 17, .depth = 1027},
      // Rows too near for halves, and then for doubles too.
      {.a_rows = 131, .b_rows = 200, .depth = 40, .cluster_gap = 5},
      {.a_rows = 131, .b_rows = 200, .depth = 41, .cluster_gap = 1e5},
  }));
  CHECK_THAT(definition().at(problem), AllRungsMatchReference());
}

TEST_CASE("Our rungs keep the distance between near-equal rows", "[correctness]") {
  const double gap = GENERATE(1e-9, 1e-4, 1e-2, 0.2, 0.3);
  CHECK_THAT(definition().at({.a_rows = 900, .b_rows = 1100, .twin_gap = gap}),
             AllRungsMatchReference());
}

TEST_CASE("A bare matrix product loses the distance between near-equal rows", "[correctness]") {
  const Problem twins{.a_rows = 900, .b_rows = 1100, .twin_gap = GENERATE(1e-9, 1e-4)};
  if (const auto error = worst_error(definition().at(twins), "cublas-fp32")) {
    CHECK(*error > twins.tolerance());
  }
}

TEST_CASE("The optimized kernel is as accurate as cuBLAS's float product", "[correctness]") {
  const auto ours = worst_error(definition().at_size("posted"), "optimized");
  const auto peer = worst_error(definition().at_size("posted"), "cublas");
  if (ours && peer) {
    // Tensor cores of other generations round their sums in other ways.
    CHECK(*ours <= (family_of(current_device()) == hopper ? 1 : 2) * *peer);
  }
}
// [/right]

namespace {

void check_against_float_product(const Problem& problem, std::initializer_list<const char*> rungs) {
  const auto peer = worst_error(definition().at(problem), "cublas-fp32");
  for (const char* rung : rungs) {
    CAPTURE(problem_text(problem), rung);
    if (const auto ours = worst_error(definition().at(problem), rung); ours && peer) {
      CHECK(*ours <= 2 * *peer);
    }
  }
}

}  // namespace

TEST_CASE("On tensor cores the error is at most twice a float product's", "[correctness]") {
  // A mean of zero suits the float product best. The deep rows end in each slab of a chunk.
  const double offset = GENERATE(-0.5, -0.35, 0.0);
  const unsigned depth = GENERATE(33, 64, 128, 129, 210, 300, 1024, 2500);
  check_against_float_product({.a_rows = 1100, .b_rows = 1000, .depth = depth, .offset = offset},
                              {"optimized", "portable-tensor"});
}

TEST_CASE("In direct sums the error is at most twice a float product's", "[correctness]") {
  const unsigned depth = GENERATE(3, 16, 32, 128, 1024, 2500);
  check_against_float_product({.a_rows = 500, .b_rows = 500, .depth = depth, .offset = -0.5},
                              {"optimized"});
  check_against_float_product({.a_rows = 16, .b_rows = 40'000, .depth = depth, .offset = -0.5},
                              {"optimized"});
}

TEST_CASE("A tile that is summed again keeps its last bits on long rows", "[correctness]") {
  // Every tile has near pairs. The distance between the clusters is near 160, where floats are
  // 2^-16 apart.
  const Problem clusters{.a_rows = 600, .b_rows = 600, .depth = 1024, .cluster_gap = 5};
  if (const auto error = worst_error(definition().at(clusters), "optimized")) {
    CHECK(*error <= 2 * 0x1p-16);
  }
}

TEST_CASE("A block may take many tiles, with rows of any number of chunks", "[correctness]") {
  const unsigned depth = GENERATE(21, 64, 100, 129, 260);
  const unsigned b_rows = GENERATE(2904, 2901);
  CHECK_THAT(definition().at({2500, b_rows, depth}), AllRungsMatchReference());
}

TEST_CASE("Tight clusters are worked out again, in every tile", "[correctness]") {
  CHECK_THAT(definition().at({.a_rows = 1610, .b_rows = 1475, .depth = 40, .cluster_gap = 5}),
             AllRungsMatchReference());
}

// [fast]
TEST_CASE("Reusing each value is faster than loading it for every pair", "[speed]") {
  const Times times = measure(definition().at_size("posted"));
  CHECK_THAT(times.speedup("optimized", "original"),
             AtLeast(200).on(hopper).elsewhere(2, "reuse pays even with slow tensor cores"));
  CHECK_THAT(times.speedup("register-sum", "original"),
             Between(1, 1.3).on(hopper).because("the loads bound it, not the stores"));
  CHECK_THAT(times.speedup("tiled", "register-sum"),
             AtLeast(30).on(hopper).elsewhere(3, "a value loaded once serves 64 pairs"));
  CHECK_THAT(times.speedup("optimized", "tiled"),
             AtLeast(4.5).on(hopper).because("tensor cores do the products"));
  CHECK_THAT(times.speedup("optimized", "cublas"),
             AtLeast(4.5).on(hopper).because("it uses tensor cores, and writes once"));
  CHECK_THAT(times.speedup("optimized", "floor"),
             AtLeast(0.47).on(hopper).because("its stores overlap its products"));
  CHECK_THAT(times.speedup("cublas", "tiled"),
             AtLeast(1.05).on(hopper).because("a product takes one instruction, not two"));
  CHECK_THAT(times.speedup("floor", every_other), AtLeast(0.95).on(hopper));
}
// [/fast]

TEST_CASE("On tight clusters, products in doubles are faster than direct sums", "[speed]") {
  const Times times = measure(definition().at_size("clusters"));
  CHECK_THAT(times.speedup("optimized", "tiled"), AtLeast(1.5).on(hopper));
}

TEST_CASE("The optimized kernel holds up at every shape of the grid", "[shapes]") {
  const Times times = measure(definition().on_grid());
  CHECK_THAT(times.speedup("optimized", "original"), AtLeast(0.91).or_within_us(2));
  CHECK_THAT(times.speedup("optimized", "cublas"), AtLeast(1));
}

namespace {

// One call of the library's function.
struct Trial {
  enum Twist : u8 { none, same_matrix, not_finite, repeated };

  Problem problem;
  // The floats between one row and the next, and between an aligned address and the first row.
  size_t gap = 0;
  size_t shift = 0;
  Twist twist = none;
};

std::ostream& operator<<(std::ostream& out, const Trial& trial) {
  return out << problem_text(trial.problem) << ", gap " << trial.gap << ", shift " << trial.shift
             << ", twist " << int{trial.twist};
}

// It ends with its allocation, and its gaps hold NaN, which spoils any distance that reads one.
DeviceMatrix<const float> place(Bench& bench, const Trial& trial, const float* values,
                                size_t rows) {
  const size_t depth = trial.problem.depth;
  const size_t pitch = depth + trial.gap;
  std::vector<float> placed(trial.shift + (rows - 1) * pitch + depth, NAN);
  for (size_t row = 0; row < rows; ++row) {
    std::copy_n(values + row * depth, depth, placed.data() + trial.shift + row * pitch);
  }
  return {bench.input(placed) + trial.shift, rows, depth, pitch};
}

Enqueue prepare_call(Bench& bench, const Trial& trial) {
  const Problem& problem = trial.problem;
  const auto& dense = bench.own<DeviceBuffer<float>>(problem.floats());
  generate_input(problem, dense.data());
  std::vector<float> values = dense.download();
  float* b_values = values.data() + problem.a_floats();
  if (trial.twist == Trial::same_matrix) {
    std::copy_n(values.data(), problem.a_floats(), b_values);
  } else if (trial.twist == Trial::not_finite) {
    *(b_values - 1) = NAN;
    b_values[trial.shift * problem.depth] = INFINITY;
  }
  const auto a = place(bench, trial, values.data(), problem.a_rows);
  const auto b =
      trial.twist == Trial::same_matrix ? a : place(bench, trial, b_values, problem.b_rows);

  const size_t bytes = pairwise_distances_scratch_bytes(a.rows(), b.rows(), a.columns());
  const DeviceSpan scratch(bench.buffer(std::vector(1 + bytes, std::byte{0xff})) + 1, bytes);
  const size_t pitch = b.rows() + trial.gap;
  const Layout layout{a.rows(), b.rows() * sizeof(float), pitch * sizeof(float),
                      trial.shift * sizeof(float)};
  float* distances = nullptr;
  if (trial.twist == Trial::repeated) {
    auto* first = bench.buffer<float>(problem.pairs());
    pairwise_distances(a, b, {first, a.rows(), b.rows()}, scratch, nullptr);
    check(cudaDeviceSynchronize(), "make the first call");
    distances = bench.output<float>(first, layout);
  } else {
    auto* answer = bench.buffer<double>(problem.pairs());
    compute_reference(problem, bench.buffer(values), answer);
    // With no absolute tolerance, near rows must keep their digits and equal rows must give 0.
    distances = bench.output<float>(answer, layout, {.relative = 0x1p-23 * (64 + problem.depth)});
  }
  return std::bind_front(pairwise_distances, a, b,
                         DeviceMatrix(distances, a.rows(), b.rows(), pitch), scratch);
}

// Capture fails on a call that synchronizes or allocates, so the replay proves that it does not.
Case library_calls(const Trial& trial) {
  const auto plain = [](const Enqueue& call, cudaStream_t stream) { call(stream); };
  const auto captured = [](const Enqueue& call, Bench& bench) {
    return Launch{std::bind_front(&Graph::launch, &bench.own<Graph>(bench.stream(), call))};
  };
  return Ladder("pairwise_distances", prepare_call, {{"optimized", plain}, {"captured", captured}})
      .at(trial);
}

}  // namespace

TEST_CASE("pairwise_distances takes any pitch and alignment", "[correctness][sanitize]") {
  const auto problem = GENERATE(values<Problem>({
      // Teams, of each form.
      {.a_rows = 1, .b_rows = 1, .depth = 1},
      {.a_rows = 200, .b_rows = 5, .depth = 19},
      {.a_rows = 37, .b_rows = 75, .depth = 141},
      {.a_rows = 4501, .b_rows = 2, .depth = 36},
      {.a_rows = 71, .b_rows = 150, .depth = 7},
      {.a_rows = 2050, .b_rows = 19, .depth = 35},
      {.a_rows = 13, .b_rows = 2051, .depth = 516},
      // Short rows, in wide tiles and in tall ones.
      {.a_rows = 700, .b_rows = 50, .depth = 3},
      {.a_rows = 405, .b_rows = 333, .depth = 11},
      {.a_rows = 400, .b_rows = 350, .depth = 16},
      {.a_rows = 400, .b_rows = 350, .depth = 19},
      {.a_rows = 35, .b_rows = 2050, .depth = 30},
      {.a_rows = 33'001, .b_rows = 5, .depth = 7},
      // Small tiles, and few rows.
      {.a_rows = 237, .b_rows = 275, .depth = 141},
      {.a_rows = 25, .b_rows = 2050, .depth = 516},
      {.a_rows = 3500, .b_rows = 19, .depth = 35},
      // Tensor cores, in halves and in doubles.
      {.a_rows = 900, .b_rows = 1200, .depth = 24, .twin_gap = 1e-4},
      {.a_rows = 900, .b_rows = 1200, .depth = 24, .cluster_gap = 5},
      {.a_rows = 900, .b_rows = 1200, .depth = 24, .cluster_gap = 1e5},
  }));
  CHECK_THAT(library_calls({problem, 4, 0}), AllRungsMatchReference());
  CHECK_THAT(library_calls({problem, 3, 1}), AllRungsMatchReference());
}

TEST_CASE("pairwise_distances takes any shape", "[correctness]") {
  const auto problem = GENERATE(values<Problem>({
      {.a_rows = 4'300'000, .b_rows = 1, .depth = 2},
      {.a_rows = 2, .b_rows = 70'000, .depth = 19},
      {.a_rows = 2, .b_rows = 70'000, .depth = 23},
      {.a_rows = 70'000, .b_rows = 33, .depth = 23},
      {.a_rows = 33, .b_rows = 70'000, .depth = 23},
      {.a_rows = 70'001, .b_rows = 47, .depth = 36},
      {.a_rows = 1, .b_rows = 70'001, .depth = 191},
      {.a_rows = 49, .b_rows = 70'000, .depth = 33},
      {.a_rows = 70'000, .b_rows = 49, .depth = 33},
      {.a_rows = 70, .b_rows = 50, .depth = 20'001},
      {.a_rows = 9, .b_rows = 2048, .depth = 20'001},
      {.a_rows = 230, .b_rows = 220, .depth = 5001},
      {.a_rows = 25, .b_rows = 2048, .depth = 5001},
  }));
  CHECK_THAT(library_calls({problem, 0, 0}), AllRungsMatchReference());
  CHECK_THAT(library_calls({problem, 1, 3}), AllRungsMatchReference());
}

TEST_CASE("pairwise_distances takes small problems with teams of every size", "[correctness]") {
  const unsigned depth = GENERATE(4, 8, 13, 32, 61, 64, 128, 255, 260);
  const auto [a_rows, b_rows] = GENERATE(
      table<unsigned, unsigned>({{1, 333}, {4501, 2}, {3, 45'001}, {9001, 4}, {101, 161}}));
  CHECK_THAT(library_calls({{a_rows, b_rows, depth}}), AllRungsMatchReference());
}

TEST_CASE("pairwise_distances keeps the digits of near rows, however far off the others are",
          "[correctness]") {
  // From clusters that halves can tell apart to those that doubles cannot.
  const double gap = GENERATE(1, 30, 1000, 1e4, 1e6);
  const double scale = GENERATE(1e-15, 1.0, 1e11);
  const Problem problem{1000, 1100, 100, scale, -gap / 2, 0, gap};
  CHECK_THAT(library_calls({problem}), AllRungsMatchReference());
}

TEST_CASE("pairwise_distances gives 0 for equal rows, confines a NaN, and repeats its bits",
          "[correctness]") {
  const auto twist = GENERATE(Trial::same_matrix, Trial::not_finite, Trial::repeated);
  const auto problem = GENERATE(
      Problem{50, 50, 3}, Problem{50, 50, 70}, Problem{300, 300, 3}, Problem{300, 300, 70},
      Problem{990, 990, 70}, Problem{.a_rows = 990, .b_rows = 990, .depth = 70, .cluster_gap = 5});
  // The shift also picks the row of B with an infinity, and the centre's sample has the first.
  const size_t shift = GENERATE(0, 5);
  CHECK_THAT(library_calls({problem, 0, shift, twist}), AllRungsMatchReference());
}

TEST_CASE("Rows with no columns are at a distance of 0", "[correctness][sanitize]") {
  const auto prepare = [](Bench& bench, const size_t& rows) {
    bench.input(random_floats(4));
    return DeviceMatrix(bench.output<float>(std::vector<float>(rows * 2)), rows, 2);
  };
  const auto call = [](const DeviceMatrix<float>& distances, cudaStream_t stream) {
    pairwise_distances({nullptr, distances.rows(), 0}, {nullptr, 2, 0}, distances, {}, stream);
  };
  CHECK_THAT(Ladder("pairwise_distances", +prepare, {{"optimized", call}}).at(3),
             AllRungsMatchReference());
}

TEST_CASE("pairwise_distances names a bad argument, and takes empty work", "[correctness]") {
  using Catch::Matchers::ContainsSubstring;
  std::vector<float> floats(2'000'000);
  const DeviceMatrix<float> a(floats.data(), 2, 3);
  const DeviceMatrix<float> large(floats.data(), 1000, 100);
  float* spare = floats.data() + 500'000;
  CHECK_THROWS_WITH(pairwise_distances(a, {floats.data(), 2, 4}, {spare, 2, 2}, {}, nullptr),
                    "pairwise_distances: b is 2 by 4, but must be 2 by 3");
  CHECK_THROWS_WITH(pairwise_distances(a, a, {spare, 2, 3}, {}, nullptr),
                    "pairwise_distances: distances is 2 by 3, but must be 2 by 2");
  CHECK_THROWS_WITH(pairwise_distances(a, a, {floats.data() + 5, 2, 2}, {}, nullptr),
                    "pairwise_distances: distances overlaps a");
  CHECK_THROWS_WITH(pairwise_distances(large, large, {spare, 1000, 1000}, {}, nullptr),
                    ContainsSubstring("scratch holds 0"));
  CHECK_THROWS_WITH(pairwise_distances_scratch_bytes(size_t{1} << 32, 1, 1),
                    ContainsSubstring("a.rows()"));
  CHECK_THROWS_WITH(pairwise_distances_scratch_bytes(1 << 21, 1 << 20, 1),
                    ContainsSubstring("a.rows() * b.rows()"));
  CHECK_NOTHROW(pairwise_distances({nullptr, 0, 3}, a, {nullptr, 0, 2}, {}, nullptr));
}

}  // namespace casebook::pairwise_distance
