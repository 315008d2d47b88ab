// Chooses a kernel by the table's shape and its number of bins.
#include "../pieces.cuh"

namespace casebook::column_histogram {

// The more bins there are, the fewer copies fit, and the less spread-out data contends.
void launch_optimized(const Table& table, cudaStream_t stream) {
  const size_t rows = table.rows();
  const size_t bins = table.bin_count();
  const bool has_too_many_bins =
      bins > shared_floats && (bins > 4 * shared_floats || rows < 4 * bins);
  // Long columns of few bins queue for the same cells, so global atomics stop paying sooner.
  const size_t most_if_crowded = few_elements / (bins > 64 ? 2 : 4);
  const size_t most_elements = rows >= 512 && bins <= 256 ? most_if_crowded : few_elements;
  const bool is_small = rows * table.columns() <= most_elements && rows <= few_elements / 4;
  if (rows == 0) {
    clear(table.histograms, stream);
  } else if (bins <= shared_floats / most_threads && rows > std::max<size_t>(1024, 64 * bins)) {
    launch_private(table, stream);
  } else if (has_too_many_bins || is_small) {
    launch_global_atomics(table, stream);
  } else if (rows <= 128) {
    launch_short_columns(table, stream);
  } else {
    launch_shared_copies(table, stream);
  }
  check_launch("the histograms");
}

}  // namespace casebook::column_histogram
