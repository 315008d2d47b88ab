// The library's general functions against plain loops on the host, with every kind of pitch and
// alignment, guarded outputs and dirty scratch memory.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "casebook/argmax.hpp"
#include "casebook/column_histograms.hpp"
#include "casebook/gpu/graph.hpp"
#include "casebook/gpu/random.hpp"
#include "casebook/layer_norm.hpp"
#include "casebook/row_sums.hpp"
#include "casebook/transpose.hpp"
#include "common/harness/running_test.hpp"
#include "common/harness/validation.hpp"

namespace casebook {
namespace {

struct Sides {
  size_t rows;
  size_t columns;
};

// Where a trial puts its matrices: dense, pitched so that quads still fit, or anywhere at all.
enum class Placing : u8 { dense, aligned, odd };

class Trial {
 public:
  Trial(Timer& timer, Sides sides, Placing placing)
      : timer_(&timer),
        bench_(timer),
        random_(sides.rows * 31 + sides.columns),
        placing_(placing) {}

  // Whole numbers from `least` up, whose sums are exact in any order.
  template <class T>
  std::vector<T> numbers(size_t count, int least, size_t choices) {
    std::vector<T> values(count);
    for (T& value : values) {
      value = static_cast<T>(least + static_cast<std::int64_t>(random_.bits() % choices));
    }
    return values;
  }

  // It ends with its allocation, so that compute-sanitizer sees any read beyond it. The gaps hold
  // `stray`, which should spoil the answer if it is read.
  template <class T>
  DeviceMatrix<const T> input(const std::vector<T>& values, Sides sides, T stray) {
    const size_t shift = next_shift();
    const size_t pitch = next_pitch(sides.columns);
    std::vector<T> placed(shift + (sides.rows - 1) * pitch + sides.columns, stray);
    for (size_t row = 0; row < sides.rows; ++row) {
      std::copy_n(values.data() + row * sides.columns, sides.columns,
                  placed.data() + shift + row * pitch);
    }
    return {bench_.buffer(placed) + shift, sides.rows, sides.columns, pitch};
  }

  DeviceSpan<const float> input(const std::vector<float>& values) {
    return {input(values, {1, values.size()}, NAN).data(), values.size()};
  }

  template <class T>
  DeviceMatrix<T> output(const std::vector<T>& answer, Sides sides, const Match& match = {}) {
    const size_t pitch = next_pitch(sides.columns);
    const Layout layout{sides.rows, sides.columns * sizeof(T), pitch * sizeof(T),
                        next_shift() * sizeof(T)};
    return {bench_.output<T>(bench_.buffer(answer), layout, match), sides.rows, sides.columns,
            pitch};
  }

  template <class T>
  DeviceSpan<T> output(const std::vector<T>& answer) {
    return {output(answer, {1, answer.size()}).data(), answer.size()};
  }

  // All ones, which are NaN as a float and the largest of keys, at an odd address between guards.
  DeviceSpan<std::byte> scratch(size_t bytes) {
    scratch_ = &bench_.own<DeviceBuffer<std::byte>>(
        std::vector(bytes + 2 * scratch_guard, std::byte{0xff}));
    return {scratch_->data() + scratch_guard, bytes};
  }

  // Capture fails on a call that synchronizes or allocates, so the replay proves that it does not.
  void check_plain_and_captured(const Enqueue& call) {
    check_right(call);
    const Graph graph(timer_->stream(), call);
    check_right(std::bind_front(&Graph::launch, &graph));
    if (scratch_ != nullptr) {
      const std::vector<std::byte> bytes = scratch_->download();
      CHECK(std::count(bytes.begin(), bytes.begin() + scratch_guard, std::byte{0xff}) +
                std::count(bytes.end() - scratch_guard, bytes.end(), std::byte{0xff}) ==
            2 * scratch_guard);
    }
  }

 private:
  static constexpr std::ptrdiff_t scratch_guard = 257;

  void check_right(const Enqueue& call) {
    const auto with_dirty_scratch = [&](cudaStream_t stream) {
      if (scratch_ != nullptr) {
        auto* start = scratch_->data() + scratch_guard;
        check(cudaMemsetAsync(start, 0xff, scratch_->size() - 2 * scratch_guard, stream),
              "dirty the scratch memory");
      }
      call(stream);
    };
    CHECK_THAT(Validation(bench_, *timer_, Role::optimized).before_timing(with_dirty_scratch),
               Catch::Matchers::Equals(""));
  }

  size_t next_shift() { return placing_ == Placing::odd ? random_.between(1, 7) : 0; }
  size_t next_pitch(size_t columns) {
    if (placing_ == Placing::aligned) {
      return 8 * (ceil_div(columns, 8) + random_.between(1, 2));
    }
    return columns + next_shift();
  }

  Timer* timer_;
  Bench bench_;
  Random random_;
  Placing placing_;
  const DeviceBuffer<std::byte>* scratch_ = nullptr;
};

void in_each_placing(std::initializer_list<Sides> shapes,
                     const std::function<void(Trial&, Sides)>& work) {
  Timer timer = testing::require_gpu();
  for (const Sides sides : shapes) {
    for (const Placing placing : {Placing::dense, Placing::aligned, Placing::odd}) {
      CAPTURE(sides.rows, sides.columns, placing);
      Trial trial(timer, sides, placing);
      work(trial, sides);
    }
  }
}

void try_sums(Trial& trial, Sides sides) {
  const auto [rows, columns] = sides;
  const auto values = trial.numbers<float>(rows * columns, 1, 3);
  std::vector<float> answer(rows);
  for (size_t index = 0; index < values.size(); ++index) {
    answer[index / columns] += values[index];
  }
  trial.check_plain_and_captured(
      std::bind_front(sum_rows, trial.input(values, sides, NAN), trial.output(answer),
                      trial.scratch(sum_rows_scratch_bytes(rows, columns))));
}

void try_transpose(Trial& trial, Sides sides) {
  const auto [rows, columns] = sides;
  const auto values = trial.numbers<float>(rows * columns, 0, 1 << 24);
  std::vector<float> answer(values.size());
  for (size_t index = 0; index < values.size(); ++index) {
    answer[index % columns * rows + index / columns] = values[index];
  }
  trial.check_plain_and_captured(std::bind_front(transpose, trial.input(values, sides, NAN),
                                                 trial.output(answer, {columns, rows})));
}

void try_histograms(size_t bin_count, Trial& trial, Sides sides) {
  const auto [rows, columns] = sides;
  const auto weights = trial.numbers<float>(rows * columns, 1, 3);
  // Some lie just outside the bins, and some would lie inside if they were cut to 32 bits.
  auto bins = trial.numbers<std::int64_t>(rows * columns, -1, bin_count + 2);
  std::vector<float> answer(rows * bin_count);
  for (size_t index = 0; index < bins.size(); ++index) {
    // In every other stretch, neighbours are mostly alike, as a photograph's are.
    if (index / 97 % 2 == 1 && index % 7 != 0) {
      bins[index] = bins[index - 1 - index % 3] % (std::int64_t{1} << 32);
    }
    bins[index] += index % 13 == 5 ? std::int64_t{1} << 32 : 0;
    if (static_cast<u64>(bins[index]) < bin_count) {
      answer[index / columns * bin_count + bins[index]] += weights[index];
    }
  }
  trial.check_plain_and_captured(std::bind_front(
      histogram_columns, trial.input(weights, sides, NAN),
      trial.input(bins, sides, std::int64_t{0}), trial.output(answer, {rows, bin_count})));
}

void check_argmax(Trial& trial, Sides sides, const std::vector<float>& values) {
  const auto [rows, columns] = sides;
  std::vector<std::int32_t> answer(rows);
  for (size_t row = 0; row < rows; ++row) {
    const std::span own(values.data() + row * columns, columns);
    const auto nan = std::ranges::find_if(own, [](float value) { return std::isnan(value); });
    const auto winner = nan != own.end() ? nan : std::ranges::max_element(own);
    answer[row] = static_cast<std::int32_t>(winner - own.begin());
  }
  const auto matrix = trial.input(values, sides, NAN);
  const auto winners = trial.output(answer);
  trial.check_plain_and_captured(std::bind_front(
      argmax_rows, matrix, winners, trial.scratch(argmax_rows_scratch_bytes(rows, columns))));
  ArgmaxPlan plan(rows, columns);
  trial.check_plain_and_captured(std::bind_front(&ArgmaxPlan::run, &plan, matrix, winners));
}

void try_argmax(Trial& trial, Sides sides) {
  const auto [rows, columns] = sides;
  // So few different values that most rows have a tie. Each third row has no finite one.
  auto values = trial.numbers<float>(rows * columns, -static_cast<int>(columns), columns / 3 + 2);
  for (size_t row = 2; row < rows; row += 3) {
    std::fill_n(values.data() + row * columns, columns, -INFINITY);
  }
  check_argmax(trial, sides, values);
}

void try_argmax_of_nans(Trial& trial, Sides sides) {
  const auto [rows, columns] = sides;
  auto values = trial.numbers<float>(rows * columns, 0, 100);
  const auto firsts = trial.numbers<size_t>(rows, 0, columns);
  // Each row starts with infinity. Its first NaN has the sign bit, and every other row has more.
  for (size_t row = 0; row < rows; ++row) {
    float* own = values.data() + row * columns;
    own[0] = INFINITY;
    std::fill(own + firsts[row], own + (row % 2 == 0 ? columns : firsts[row]), NAN);
    own[firsts[row]] = -NAN;
  }
  check_argmax(trial, sides, values);
}

void check_norms(Trial& trial, Sides sides, const std::vector<float>& values, float epsilon,
                 const Match& match) {
  const auto [rows, columns] = sides;
  const auto weights = trial.numbers<float>(columns, 1, 2);
  const auto biases = trial.numbers<float>(columns, -9, 19);
  std::vector<float> answer(values.size());
  for (size_t first = 0; first < values.size(); first += columns) {
    const std::span row(values.data() + first, columns);
    const auto count = static_cast<double>(columns);
    const double mean = std::accumulate(row.begin(), row.end(), 0.0) / count;
    double variance = 0;
    for (const float value : row) {
      variance += (value - mean) * (value - mean) / count;
    }
    for (size_t column = 0; column < columns; ++column) {
      const double normal = (row[column] - mean) / std::sqrt(variance + epsilon);
      answer[first + column] = static_cast<float>(normal * weights[column] + biases[column]);
    }
  }
  trial.check_plain_and_captured(
      std::bind_front(normalize_rows, trial.input(values, sides, NAN), trial.input(weights),
                      trial.input(biases), epsilon, trial.output(answer, sides, match),
                      trial.scratch(normalize_rows_scratch_bytes(rows, columns))));
}

// Some units in the last place of the outputs, which reach 16.
constexpr Match norm_rounding{.absolute = 1e-5};

void try_norms(Trial& trial, Sides sides) {
  // Far from zero, and with a step in each row, so that its pieces have different means.
  auto values = trial.numbers<float>(sides.rows * sides.columns, 10'000, 16);
  for (size_t first = 0; first < values.size(); first += sides.columns) {
    for (float& value : std::span(values.data() + first, sides.columns).last(sides.columns / 3)) {
      value += 20;
    }
  }
  check_norms(trial, sides, values, 0.5F, norm_rounding);
}

void try_constant_norms(Trial& trial, Sides sides) {
  // A float sum of the first is rounded, and one of the second overflows.
  constexpr std::array constants{1000.1F, -3e38F, 0.1F};
  std::vector<float> values(sides.rows * sides.columns);
  for (size_t index = 0; index < values.size(); ++index) {
    values[index] = constants.at(index / sides.columns % constants.size());
  }
  check_norms(trial, sides, values, 1e-5F, {});
}

void try_narrow_norms(Trial& trial, Sides sides) {
  // Eight neighbouring floats, between which the mean falls.
  auto values = trial.numbers<float>(sides.rows * sides.columns, 0, 8);
  for (float& value : values) {
    value = 1000 + value * 0x1p-14F;
  }
  check_norms(trial, sides, values, 1e-12F, norm_rounding);
}

void try_norms_with_outlier(Trial& trial, Sides sides) {
  auto values = trial.numbers<float>(sides.rows * sides.columns, -8, 17);
  for (size_t first = 0; first < values.size(); first += sides.columns) {
    values[first] = 1e6F;
  }
  // The outlier's own output is large.
  check_norms(trial, sides, values, 1e-5F, {.absolute = 6e-6, .relative = 2e-6});
}

}  // namespace

// The shapes reach every kernel that a function chooses from, and leave its last tile part empty.
// clang-format off
TEST_CASE("sum_rows is right at any pitch and alignment", "[sanitize]") {
  in_each_placing({{1, 1}, {1100, 3}, {300, 9}, {70, 10}, {70, 33}, {19, 65}, {37, 256}, {9, 257}, {5, 513}, {2, 8192},
                   {210'001, 20}, {70'001, 61}, {17'001, 255}, {2101, 2047},
                   {3, 12'288}, {3, 12'289}, {256, 12'290}, {1, 4'300'001}}, try_sums);
}

TEST_CASE("transpose is right at any pitch and alignment", "[sanitize]") {
  in_each_placing({{1, 1}, {44, 108}, {61, 107}, {5000, 1}, {1, 5000}, {4100, 2}, {12, 4104},
                   {4101, 4}, {4102, 7}, {4103, 15}, {3, 4105}, {7, 80'001}, {33'001, 16}, {17'001, 31}, {27, 20'001}, {17'001, 63}, {33, 32'001}, {1001, 1093}, {500, 36}}, try_transpose);
}

TEST_CASE("transpose is right on matrices too large for L2") {
  in_each_placing({{2520, 2508}, {65, 100'001}, {93'000, 68}}, try_transpose);
}

TEST_CASE("histogram_columns is right at any pitch and alignment, and leaves out stray bins", "[sanitize]") {
  const auto bin_count = GENERATE(as<size_t>(), 1, 48, 49, 700, 12'289, 49'153);
  CAPTURE(bin_count);
  in_each_placing({{1, 1}, {3, 300}, {2, 8193}, {2, 131'073}}, std::bind_front(try_histograms, bin_count));
}

TEST_CASE("histogram_columns is right on tables that are not small", "[sanitize]") {
  in_each_placing({{2049, 1}, {105'000, 5}, {4100, 128}, {530, 1000}}, std::bind_front(try_histograms, 6));
  in_each_placing({{15'000, 35}}, std::bind_front(try_histograms, 100));
  in_each_placing({{130, 4095}}, std::bind_front(try_histograms, 3000));
  in_each_placing({{3, 180'001}}, std::bind_front(try_histograms, 49'153));
}

TEST_CASE("histogram_columns takes any number of columns") {
  in_each_placing({{70'000, 5}, {530'000, 1}, {66'000, 129}, {600, 4100}}, std::bind_front(try_histograms, 6));
}

TEST_CASE("argmax_rows gives the first NaN or largest value, at any pitch and alignment", "[sanitize]") {
  const bool with_nans = GENERATE(false, true);
  CAPTURE(with_nans);
  in_each_placing({{1, 1}, {300, 4}, {300, 8}, {200, 9}, {70, 32}, {37, 33}, {19, 128}, {9, 256},
                   {9, 257}, {1025, 2047}, {5, 513}, {5, 1025}, {5, 4097}, {3, 12'288}, {3, 12'289}, {256, 12'290}, {1, 4'300'001}},
                  with_nans ? try_argmax_of_nans : try_argmax);
}

TEST_CASE("An ArgmaxPlan refuses another shape than its own, and takes empty work") {
  const Timer timer = testing::require_gpu();
  const DeviceBuffer<float> values(6);
  const DeviceBuffer<std::int32_t> winners(3);
  CHECK_THROWS_WITH(ArgmaxPlan(2, 3).run({values.data(), 3, 2}, {winners.data(), 3}, nullptr),
                    "ArgmaxPlan::run: matrix is 3 by 2, but must be 2 by 3");
  CHECK_NOTHROW(ArgmaxPlan(0, 0).run({}, {}, nullptr));
}

namespace {

void in_each_norm_kernel(const std::function<void(Trial&, Sides)>& work) {
  in_each_placing({{3000, 1}, {1100, 2}, {1100, 3}, {300, 23}, {70, 12}, {70, 31}, {19, 60}, {9, 68}, {5, 256}, {5, 260}, {5, 600}, {5, 768},
                   {3, 772}, {3, 2044}, {3, 4092}, {2, 4100}, {2, 16'384}, {3, 16'385},
                   {2, 8193}, {1, 1'100'001}, {300, 4}, {300, 8}, {70, 40}, {19, 120}, {9, 188},
                   {5, 500}, {3, 1500}, {2, 3000}, {2, 8000}, {9, 16'388}}, work);
}

}  // namespace

TEST_CASE("normalize_rows is right at any pitch and alignment", "[sanitize]") {
  in_each_norm_kernel(try_norms);
}

TEST_CASE("normalize_rows is right on matrices that load their weights late") {
  in_each_placing({{270'000, 16}, {30'000, 144}, {5600, 768}}, try_norms);
}

TEST_CASE("normalize_rows gives exactly the biases for a constant row") {
  in_each_norm_kernel(try_constant_norms);
}

TEST_CASE("normalize_rows keeps a spread that is in the last bits of a large mean") {
  in_each_norm_kernel(try_narrow_norms);
}

TEST_CASE("normalize_rows loses no digits to an outlier in the first column") {
  in_each_norm_kernel(try_norms_with_outlier);
}

TEST_CASE("normalize_rows is right on many long rows") {
  in_each_placing({{256, 32'769}}, try_norms);
  in_each_placing({{256, 32'769}}, try_constant_norms);
}
// clang-format on

TEST_CASE("Rows with nothing in them have sums and histograms of zero", "[sanitize]") {
  Timer timer = testing::require_gpu();
  Trial trial(timer, {3, 0}, Placing::odd);
  const auto sums = trial.output(std::vector<float>(3));
  const auto histograms = trial.output(std::vector<float>(15), {3, 5});
  trial.check_plain_and_captured([&](cudaStream_t stream) {
    sum_rows({nullptr, 3, 0}, sums, {}, stream);
    histogram_columns({nullptr, 3, 0}, {nullptr, 3, 0}, histograms, stream);
  });
}

TEST_CASE("The manual's example finds each row's best word") {
  testing::require_gpu();
  constexpr size_t rows = 2;
  constexpr size_t words = 50'257;
  constexpr size_t pitch = 50'304;
  std::vector<float> values(rows * pitch);
  values[7] = 1;
  values[words] = 2;
  values[pitch + words - 1] = 1;
  const DeviceBuffer<float> on_device{std::span<const float>(values)};
  const DeviceBuffer<std::int32_t> winners(rows);
  const float* scores = on_device.data();
  std::int32_t* best = winners.data();
  cudaStream_t stream = nullptr;

  // [example]
  const size_t bytes = casebook::argmax_rows_scratch_bytes(rows, words);
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocate scratch memory");
  const casebook::DeviceSpan scratch(static_cast<std::byte*>(memory), bytes);
  casebook::argmax_rows({scores, rows, words, pitch}, {best, rows}, scratch, stream);
  // [/example]

  CHECK(winners.download() == std::vector<std::int32_t>{7, words - 1});
  check(cudaFree(memory), "free scratch memory");
}

TEST_CASE("One block of a matrix can be transposed into the block beside it") {
  testing::require_gpu();
  const std::vector<float> start{1, 2, 0, 0, 3, 4, 0, 0};
  const DeviceBuffer<float> matrix{std::span(start)};
  transpose({matrix.data(), 2, 2, 4}, {matrix.data() + 2, 2, 2, 4}, nullptr);
  CHECK(matrix.download() == std::vector<float>{1, 2, 1, 3, 3, 4, 2, 4});
  CHECK_THROWS_WITH(transpose({start.data(), 2, 2}, {matrix.data(), 2, 2}, nullptr),
                    "transpose: input does not point to device memory");
}

}  // namespace casebook
