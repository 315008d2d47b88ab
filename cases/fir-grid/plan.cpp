#include "plan.hpp"

#include <algorithm>

#include "casebook/gpu/multiprocessors.hpp"

namespace casebook::fir_grid {
namespace {

// Tiles for each SM. With fewer, the fused kernel starts them all at once. With more, a quick start
// counts for little, and the fused kernel was the faster on a long signal.
constexpr size_t fewest_streamed_tiles = 4;
constexpr size_t most_streamed_tiles = 16;

bool pays_to_stream(const Signal& signal, const FusedPart& part, cudaStream_t stream) {
  const size_t tiles = ceil_div(signal.fresh_count, fft_points - (part.tap_count - 1));
  const size_t each = ceil_div(tiles, usable_multiprocessors(stream));
  return each >= fewest_streamed_tiles && each <= most_streamed_tiles;
}

}  // namespace

FilterPlan::FilterPlan(std::span<const float> taps, size_t most_direct, Path path)
    : taps_(taps),
      tables_(taps.size() > most_direct ? ceil_div(taps.size(), most_fused_taps) : 0),
      path_(can_stream() ? path : Path::fused) {
  for (size_t part = 0; part < tables_.size(); ++part) {
    // Equal parts waste the least on overlap.
    const size_t length = ceil_div(taps.size(), tables_.size());
    const size_t first = part * length;
    const auto own = taps.subspan(first, std::min(length, taps.size() - first));
    copy_and_wait(tables_.data() + part, fused_tables(own).get(), sizeof(FusedTables));
    parts_.push_back({tables_.data() + part, first, static_cast<int>(own.size())});
  }
}

void FilterPlan::run(const Signal& signal, Complex* output, cudaStream_t stream) const {
  if (signal.fresh_count == 0) {
    return;
  }
  if (parts_.empty()) {
    launch_register_tiled(signal, taps_.data(), output, stream);
  }
  for (const FusedPart& part : parts_) {
    const bool streams =
        path_ == Path::fastest ? pays_to_stream(signal, part, stream) : path_ == Path::streamed;
    (streams ? launch_streamed : launch_fused)(signal, part, output, stream);
  }
}

}  // namespace casebook::fir_grid
