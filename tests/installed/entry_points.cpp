// Links every entry point, and prints how each refuses a bad argument. That needs no GPU.
#include <casebook/argmax.hpp>
#include <casebook/bit_masks.hpp>
#include <casebook/column_histograms.hpp>
#include <casebook/delta_modulator.hpp>
#include <casebook/fir_filter.hpp>
#include <casebook/layer_norm.hpp>
#include <casebook/pairwise_distance.hpp>
#include <casebook/pitched_scan.hpp>
#include <casebook/row_sums.hpp>
#include <casebook/texture_gather.hpp>
#include <casebook/transpose.hpp>

#include <iostream>
#include <stdexcept>

namespace {

void print_refusal(void (*call)()) {
  try {
    call();
  } catch (const std::invalid_argument& error) {
    std::cout << error.what() << '\n';
  }
}

}  // namespace

int main() {
  print_refusal([] { casebook::gather_windows({}, {nullptr, 1}, 1, {}, nullptr); });
  print_refusal([] { casebook::delta_modulate({nullptr, 1}, {}, 3072, nullptr); });
  print_refusal([] { casebook::expand_masks({nullptr, 1}, {}, nullptr); });
  print_refusal([] { casebook::scan_lines({}, {}, {1, 1, 1, 1, 1}, nullptr); });
  print_refusal([] { const casebook::FirFilter filter(std::span<const float>{}); });
  print_refusal([] { casebook::sum_rows({nullptr, 1, 1}, {}, {}, nullptr); });
  print_refusal([] { casebook::transpose({nullptr, 1, 1}, {}, nullptr); });
  print_refusal([] { casebook::histogram_columns({nullptr, 1, 1}, {}, {}, nullptr); });
  print_refusal([] { casebook::argmax_rows({nullptr, 1, 1}, {}, {}, nullptr); });
  print_refusal([] { const casebook::ArgmaxPlan plan(1, 0); });
  print_refusal([] { casebook::normalize_rows({nullptr, 1, 1}, {}, {}, 1, {}, {}, nullptr); });
  print_refusal([] { casebook::pairwise_distances({nullptr, 1, 1}, {}, {}, {}, nullptr); });
}
