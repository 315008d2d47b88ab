// The rungs' memory requests, for the docs' figure. The docs suite compares them with ncu's counts.
#include "../../access_model.hpp"
#include "../indexing.hpp"

namespace casebook::texture_gather {
namespace {

std::vector<AccessPattern> patterns() {
  const auto own_pixel = [](unsigned lane) { return output_offset({lane, 0, 0, 0}); };
  const auto two_windows = [](unsigned lane) { return output_offset(store_of(lane, 0)); };
  return {{{"original"}, "store", {{1, own_pixel}}},
          {{"staged"}, "store", {{1, [](unsigned lane) { return lane; }}}},
          {{"uchar4"}, "store", {{4, own_pixel}}},
          {{"coalesced-uchar4"}, "store", {{4, [](unsigned lane) { return 4 * lane; }}}},
          {{"optimized"}, "store", {{2 * taps, two_windows}}}};
}

}  // namespace
}  // namespace casebook::texture_gather

int main() {
  return casebook::print_access_patterns(casebook::texture_gather::patterns);
}
