// For tables with too many bins, or too few rows, for a histogram per thread.
#include <bit>

#include "../pieces.cuh"
#include "casebook/gpu/dependent_launch.cuh"
#include "pooling.cuh"

namespace casebook::column_histogram {
namespace {

// A block keeps `copies` of `width` bins. When that is not all of them, `count` neighbouring blocks
// read the same piece, so that all but the first find it in L2.
struct Windows {
  unsigned count;
  unsigned width;
  unsigned copies;
};

// Neighbouring lanes add to different copies, which lie in neighbouring banks. With few copies
// that helps little, so they pool their weights.
template <bool Pools>
__global__ void bin_in_copies(Table table, Pieces pieces, Windows windows) {
  extern __shared__ float copies[];
  const unsigned first_bin = blockIdx.x % windows.count * windows.width;
  const unsigned width = min(size_t{windows.width}, table.bin_count() - first_bin);
  const unsigned piece = blockIdx.x / windows.count % pieces.count;
  const unsigned column = blockIdx.x / windows.count / pieces.count;
  for (unsigned word = threadIdx.x; word < width * windows.copies; word += blockDim.x) {
    copies[word] = 0;
  }
  __syncthreads();

  const unsigned last_copy = windows.copies - 1;
  float* own = copies + (threadIdx.x & last_copy);
  for_each_element(table, pieces, column, piece, blockDim.x, [&](u64 bin, float weight) {
    u32 cell = bin - first_bin < width ? bin - first_bin : no_cell<u32>;
    if constexpr (Pools) {
      cell = pooled(__activemask(), cell, weight);
    }
    if (cell != no_cell<u32>) {
      atomicAdd(own + cell * windows.copies, weight);
    }
  });
  __syncthreads();

  wait_for_previous_kernel();
  for (unsigned bin = threadIdx.x; bin < width; bin += blockDim.x) {
    float sum = 0;
    // Each lane starts at another copy, and so in another bank.
    for (unsigned copy = 0; copy < windows.copies; ++copy) {
      sum += copies[bin * windows.copies + ((bin + copy) & last_copy)];
    }
    hand_in(table, pieces, column, first_bin + bin, sum);
  }
}

}  // namespace

void launch_shared_copies(const Table& table, cudaStream_t stream) {
  // More copies than fill this would cost more to clear and to add up than they save.
  constexpr size_t most_words = 4096;
  const unsigned count = blocks_for(table.bin_count(), shared_floats);
  const Pieces pieces = pieces_of(table, count);
  const size_t rows = std::min<size_t>(table.rows(), pieces.rows);
  const unsigned width = blocks_for(table.bin_count(), count);
  const unsigned copies =
      std::bit_floor(std::clamp<size_t>(std::min(rows, most_words) / width, 1, warp_size));
  const size_t warps = ceil_div(std::max<size_t>(rows, width), in_flight * warp_size);
  const unsigned threads = std::min<size_t>(warps * warp_size, most_threads);
  const auto kernel = copies <= 2 ? bin_in_copies<true> : bin_in_copies<false>;
  const unsigned blocks = count * pieces.count * table.columns();
  const size_t shared_bytes = sizeof(float) * width * copies;
  const Windows windows{count, width, copies};
  if (pieces.count > 1) {
    launch_clearing(table.histograms, stream);
    launch_dependent_with_shared(kernel, blocks, threads, shared_bytes, stream, table, pieces,
                                 windows);
  } else {
    kernel<<<blocks, threads, shared_bytes, stream>>>(table, pieces, windows);
  }
}

}  // namespace casebook::column_histogram
