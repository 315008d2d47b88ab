// On each side of every choice that a general function makes, a byte costs about the same.
#include <catch2/catch_test_macros.hpp>

#include <array>

#include "casebook/harness.hpp"
#include "casebook/support/summary.hpp"
#include "cases/column-histogram/case.hpp"
#include "cases/layer-norm/case.hpp"
#include "cases/long-argmax/case.hpp"
#include "cases/pairwise-distance/case.hpp"
#include "cases/row-sums/case.hpp"
#include "cases/tile-transpose/case.hpp"
#include "common/harness/running_test.hpp"
#include "common/harness/timer.hpp"

namespace casebook {
namespace {

double us_per_byte(const Case& subject, Timer& timer) {
  Bench bench(timer);
  const Enqueue call = subject.sizes.front().load(bench)("optimized").enqueue;
  call(timer.stream());
  std::array<double, 9> samples{};
  for (double& sample : samples) {
    sample = timer.sample_us(call);
  }
  return median(samples) / bench.work.bytes;
}

template <class Problem, class Arguments>
void check_neighbours(const Ladder<Problem, Arguments>& ladder,
                      const std::vector<std::array<Problem, 2>>& pairs, double most = 1.5) {
  Timer timer = testing::require_idle_gpu();
  if (family_of(timer.device()) != hopper) {
    SKIP("The choices were measured on a whole H100 and H200.");
  }
  for (const auto& [one, other] : pairs) {
    CAPTURE(problem_text(one), problem_text(other));
    const double ratio = us_per_byte(ladder.at(one), timer) / us_per_byte(ladder.at(other), timer);
    CHECK(std::max(ratio, 1 / ratio) <= most);
  }
}

// Rows of each length and of one float more, and the choices of row_pieces.
template <class Problem>
std::vector<std::array<Problem, 2>> around(std::initializer_list<size_t> lengths) {
  std::vector<std::array<Problem, 2>> pairs{{{{255, 65'536}, {256, 65'536}}}};
  for (const size_t columns : lengths) {
    for (const size_t rows : {size_t{1}, (size_t{1} << 24) / columns}) {
      pairs.push_back({{{rows, columns}, {rows, columns + 1}}});
    }
  }
  return pairs;
}

}  // namespace

TEST_CASE("sum_rows has no cliff", "[.cliffs]") {
  check_neighbours(row_sums::definition(),
                   around<row_sums::Problem>({4, 9, 20, 64, 256, 512, 896, 2048, 8192, 12'288}));
  check_neighbours(row_sums::definition(), {{{{1 << 18, 16}, {1 + (1 << 18), 16}}},
                                            {{{4096, 1024}, {4097, 1024}}},
                                            {{{512, 8192}, {513, 8192}}}});
}

TEST_CASE("argmax_rows has no cliff", "[.cliffs]") {
  check_neighbours(long_argmax::definition(),
                   around<long_argmax::Problem>({8, 16, 32, 64, 128, 192, 256, 512, 2048, 12'288}));
}

TEST_CASE("normalize_rows has no cliff", "[.cliffs]") {
  check_neighbours(
      layer_norm::definition(),
      around<layer_norm::Problem>({3,    4,    7,    8,    11,   16,   24,     31,     32,    48,
                                   64,   96,   128,  192,  256,  384,  512,    640,    768,   1024,
                                   1536, 2048, 3072, 4096, 6144, 8192, 12'288, 16'384, 32'768}));
  check_neighbours(layer_norm::definition(), {{{{1 << 24, 1}, {1 << 23, 2}}},
                                              {{{1 << 23, 2}, {1 << 23, 3}}},
                                              {{{7, 802'816}, {8, 802'816}}},
                                              {{{8, 802'816}, {8, 802'817}}}});
}

TEST_CASE("transpose has no cliff", "[.cliffs]") {
  check_neighbours(tile_transpose::definition(), {{{{1023, 1023}, {1024, 1024}}},
                                                  {{{723, 723}, {725, 725}}},
                                                  {{{19, 700'001}, {20, 700'001}}},
                                                  {{{32, 500'001}, {33, 500'001}}},
                                                  {{{500'001, 32}, {500'001, 33}}},
                                                  {{{65'537, 256}, {65'537, 257}}},
                                                  {{{2047, 2047}, {2048, 2048}}},
                                                  {{{8191, 8191}, {8192, 8192}}},
                                                  {{{1'000'000, 15}, {1'000'000, 16}}},
                                                  {{{15, 1'000'000}, {16, 1'000'000}}},
                                                  {{{250'001, 63}, {250'001, 65}}},
                                                  {{{63, 250'001}, {65, 250'001}}}});
}

TEST_CASE("histogram_columns has no cliff", "[.cliffs]") {
  check_neighbours(column_histogram::definition(),
                   {{{{100'000, 100, 48}, {100'000, 100, 49}}},
                    {{{100'000, 20, 12'288}, {100'000, 20, 12'289}}},
                    {{{100'000, 20, 2048}, {100'000, 20, 2049}}},
                    {{{100'000, 20, 25'000}, {100'000, 20, 25'001}}},
                    {{{500'000, 20, 49'152}, {500'000, 20, 49'153}}},
                    {{{128, 25'000}, {129, 25'000}}},
                    {{{64, 8192}, {64, 8193}}},
                    {{{1024, 128}, {1024, 129}}},
                    {{{1024, 512}, {1024, 513}}},
                    {{{511, 1000}, {512, 1000}}},
                    {{{4096, 128, 64}, {4096, 129, 64}}},
                    {{{8192, 8, 256}, {8193, 8, 256}}},
                    {{{131'072, 2, 256}, {131'073, 2, 256}}},
                    {{{1280, 5000}, {1281, 5000}}},
                    {{{3072, 2000, 48}, {3073, 2000, 48}}},
                    {{{4096, 200}, {4097, 200}}}});
}

TEST_CASE("pairwise_distances has no cliff", "[.cliffs]") {
  check_neighbours(
      pairwise_distance::definition(),
      {{{{2000, 2000, 4}, {2000, 2000, 5}}},       {{{2000, 2000, 16}, {2000, 2000, 17}}},
       {{{2000, 2000, 20}, {2000, 2000, 21}}},     {{{2896, 2896, 20}, {2904, 2896, 20}}},
       {{{7000, 4000, 16}, {7000, 4000, 17}}},     {{{7000, 4000, 64}, {7000, 4000, 65}}},
       {{{7000, 4000, 128}, {7000, 4000, 129}}},   {{{1024, 1024, 21}, {1025, 1025, 21}}},
       {{{724, 724, 128}, {725, 725, 128}}},       {{{512, 512, 1024}, {513, 513, 1024}}},
       {{{32, 100'000, 128}, {33, 100'000, 128}}}, {{{100'000, 32, 128}, {100'000, 33, 128}}},
       {{{48, 100'000, 128}, {49, 100'000, 128}}}, {{{100'000, 48, 128}, {100'000, 49, 128}}},
       {{{16, 100'000, 192}, {16, 100'000, 193}}}, {{{16, 2047, 384}, {16, 2048, 384}}},
       {{{32, 400'000, 16}, {32, 400'000, 17}}},   {{{32, 400'000, 17}, {33, 400'000, 17}}},
       {{{400'000, 32, 17}, {400'000, 33, 17}}},   {{{16, 400'000, 32}, {16, 400'000, 33}}},
       {{{301, 200'000, 17}, {302, 200'000, 17}}}, {{{200'000, 160, 32}, {200'000, 161, 32}}}});
  // Around the teams, and the tall tiles of short rows.
  check_neighbours(pairwise_distance::definition(), {{{{1, 100'000, 128}, {2, 100'000, 128}}},
                                                     {{{2, 100'000, 128}, {3, 100'000, 128}}},
                                                     {{{4, 400'000, 16}, {5, 400'000, 16}}},
                                                     {{{4, 100'000, 128}, {5, 100'000, 128}}},
                                                     {{{400'000, 4, 32}, {400'000, 4, 33}}},
                                                     {{{4, 32'768, 256}, {4, 32'769, 256}}},
                                                     {{{221, 221, 512}, {222, 222, 512}}},
                                                     {{{200, 200, 128}, {200, 200, 129}}},
                                                     {{{400'000, 64, 12}, {400'000, 65, 12}}}});
}

// docs/library.md gives this as a limit.
TEST_CASE("pairwise_distances pays for output rows that do not start on sectors", "[.cliffs]") {
  check_neighbours(pairwise_distance::definition(), {{{{7000, 4000, 128}, {7000, 4001, 128}}}},
                   1.65);
}

}  // namespace casebook
