// Global atomics, for tables too small to repay a histogram in shared memory, or with too many bins
// for one. A kernel clears the histograms, and the next loads its elements meanwhile.
#include "../pieces.cuh"
#include "casebook/gpu/dependent_launch.cuh"
#include "pooling.cuh"

namespace casebook::column_histogram {
namespace {

constexpr unsigned cleared_per_thread = 4;

__global__ void clear_cells(DeviceMatrix<float> cells) {
  let_next_kernel_start();
  const size_t first = size_t{blockIdx.x} * most_threads * cleared_per_thread + threadIdx.x;
  const bool is_dense = cells.pitch() == cells.columns();
#pragma unroll 1
  for (unsigned step = 0; step < cleared_per_thread; ++step) {
    if (const size_t index = first + step * most_threads; index < cells.rows() * cells.columns()) {
      const size_t gaps = is_dense ? 0 : index / cells.columns();
      cells.data()[index + gaps * (cells.pitch() - cells.columns())] = 0;
    }
  }
}

// The original, for any pitch and any bins.
__global__ void bin_in_global(Table table) {
  const size_t column = global_thread() / table.rows();
  const size_t row = global_thread() % table.rows();
  const bool inside = column < table.columns();
  float weight = inside ? __ldg(table.weights.data() + column * table.weights.pitch() + row) : 0;
  const u64 bin = inside ? __ldg(table.bins.data() + column * table.bins.pitch() + row) : -1;
  const u64 own = bin < table.bin_count() ? column * table.histograms.pitch() + bin : no_cell<u64>;
  const u64 cell = pooled(whole_warp, own, weight);
  wait_for_previous_kernel();
  if (cell != no_cell<u64>) {
    atomicAdd(table.histograms.data() + cell, weight);
  }
}

// In a long column, a popular bin would make all the blocks queue for its cell. So bins contend for
// a block's few slots in shared memory, where the popular ones mostly win, and are summed there.
template <unsigned Loads>
__global__ void bin_through_slots(Table table, unsigned pieces) {
  constexpr unsigned slots = Loads * most_threads / 2;
  __shared__ u32 owners[slots];
  __shared__ float sums[slots];
  const size_t column = blockIdx.x / pieces;
  const size_t first = size_t{blockIdx.x % pieces} * Loads * most_threads + threadIdx.x;
  float weights[Loads];
  u64 loaded[Loads];
  for (unsigned step = 0; step < Loads; ++step) {
    const size_t row = first + step * most_threads;
    const bool inside = row < table.rows();
    weights[step] = inside ? __ldg(table.weights.data() + column * table.weights.pitch() + row) : 0;
    loaded[step] = inside ? __ldg(table.bins.data() + column * table.bins.pitch() + row) : -1;
  }
  for (unsigned slot = threadIdx.x; slot < slots; slot += most_threads) {
    sums[slot] = 0;
  }

  u32 bins[Loads];
  CASEBOOK_UNROLL
  for (unsigned step = 0; step < Loads; ++step) {
    const u32 own = loaded[step] < table.bin_count() ? loaded[step] : no_cell<u32>;
    bins[step] = pooled(whole_warp, own, weights[step]);
    if (bins[step] != no_cell<u32>) {
      atomicExch(&owners[bins[step] % slots], bins[step]);
    }
  }
  __syncthreads();
  for (unsigned step = 0; step < Loads; ++step) {
    if (bins[step] != no_cell<u32> && owners[bins[step] % slots] == bins[step]) {
      atomicAdd(&sums[bins[step] % slots], weights[step]);
      bins[step] = no_cell<u32>;
    }
  }
  __syncthreads();

  wait_for_previous_kernel();
  float* histogram = table.histograms.data() + column * table.histograms.pitch();
  for (unsigned step = 0; step < Loads; ++step) {
    if (bins[step] != no_cell<u32>) {
      atomicAdd(histogram + bins[step], weights[step]);
    }
  }
  for (unsigned slot = threadIdx.x; slot < slots; slot += most_threads) {
    if (sums[slot] != 0) {
      atomicAdd(histogram + owners[slot], sums[slot]);
    }
  }
}

template <unsigned Loads>
void launch_through_slots(const Table& table, cudaStream_t stream) {
  const unsigned pieces = blocks_for(table.rows(), size_t{Loads} * most_threads);
  launch_dependent(bin_through_slots<Loads>, pieces * table.columns(), most_threads, stream, table,
                   pieces);
}

}  // namespace

void launch_clearing(DeviceMatrix<float> histograms, cudaStream_t stream) {
  const size_t cells = histograms.rows() * histograms.columns();
  const unsigned blocks = blocks_for(cells, size_t{most_threads} * cleared_per_thread);
  clear_cells<<<blocks, most_threads, 0, stream>>>(histograms);
}

void launch_global_atomics(const Table& table, cudaStream_t stream) {
  // Even if so many all queue for one cell, that takes only a few microseconds.
  constexpr size_t most_queued_rows = 8192;
  const size_t elements = table.rows() * table.columns();
  launch_clearing(table.histograms, stream);
  if (table.rows() <= most_queued_rows || table.bin_count() > no_cell<u32>) {
    launch_dependent(bin_in_global, blocks_for(elements, most_threads), most_threads, stream,
                     table);
  } else if (elements <= few_elements) {
    launch_through_slots<2>(table, stream);
  } else {
    launch_through_slots<in_flight>(table, stream);
  }
}

}  // namespace casebook::column_histogram
