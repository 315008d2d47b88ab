// Starting a block takes longer than binning a very short column does, so a block takes a group.
#include "../pieces.cuh"
#include "casebook/gpu/small_divisor.hpp"
#include "pooling.cuh"

namespace casebook::column_histogram {
namespace {

constexpr unsigned loads = 4;

__global__ void bin_short_columns(Table table, SmallDivisor rows, SmallDivisor bins,
                                  unsigned group) {
  extern __shared__ float cells[];
  const size_t first = size_t{blockIdx.x} * group;
  const unsigned columns = min(size_t{group}, table.columns() - first);

  float weight[loads];
  u64 bin[loads];
  CASEBOOK_UNROLL
  for (unsigned step = 0; step < loads; ++step) {
    const unsigned index = threadIdx.x + step * most_threads;
    const bool inside = rows.quotient(index) < columns;
    const size_t column = first + rows.quotient(index);
    const unsigned row = rows.remainder(index);
    weight[step] = inside ? __ldg(table.weights.data() + column * table.weights.pitch() + row) : 0;
    bin[step] = inside ? __ldg(table.bins.data() + column * table.bins.pitch() + row) : -1;
  }
  for (unsigned cell = threadIdx.x; cell < columns * bins.value(); cell += most_threads) {
    cells[cell] = 0;
  }
  __syncthreads();

  CASEBOOK_UNROLL
  for (unsigned step = 0; step < loads; ++step) {
    const u32 start = rows.quotient(threadIdx.x + step * most_threads) * bins.value();
    const u32 own = bin[step] < bins.value() ? start + bin[step] : no_cell<u32>;
    if (const u32 cell = pooled(whole_warp, own, weight[step]); cell != no_cell<u32>) {
      atomicAdd(cells + cell, weight[step]);
    }
  }
  __syncthreads();

  for (unsigned cell = threadIdx.x; cell < columns * bins.value(); cell += most_threads) {
    const size_t column = first + bins.quotient(cell);
    table.histograms.data()[column * table.histograms.pitch() + bins.remainder(cell)] = cells[cell];
  }
}

}  // namespace

void launch_short_columns(const Table& table, cudaStream_t stream) {
  const unsigned rows = table.rows();
  const unsigned bins = table.bin_count();
  const unsigned group = std::min(most_threads * loads / rows, shared_floats / bins);
  bin_short_columns<<<blocks_for(table.columns(), group), most_threads,
                      sizeof(float) * group * bins, stream>>>(table, SmallDivisor(rows),
                                                              SmallDivisor(bins), group);
}

}  // namespace casebook::column_histogram
