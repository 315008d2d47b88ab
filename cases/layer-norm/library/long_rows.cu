// A row that no block's registers can hold is walked twice: once for both its mean and its
// variance, and once for the output. When the rows are few, each walk is a kernel of many blocks.
#include "casebook/gpu/dependent_launch.cuh"
#include "spread.cuh"

namespace casebook::layer_norm {
namespace {

constexpr int piece_threads = 256;

template <int Threads>
__device__ Spread spread_of(const float* values, size_t length, Origin origin) {
  constexpr int loads = 16;
  // The thread starts from a value of its own, so that its loads need not wait for the origin's.
  float own_origin = 0;
  Spread own{};
  for (size_t first = threadIdx.x; first < length; first += Threads * loads) {
    const int count = min(size_t{loads}, ceil_div(length - first, Threads));
    float loaded[loads];
    for (int step = 0; step < loads; ++step) {
      loaded[step] = step < count ? __ldg(values + first + step * Threads) : 0;
    }
    own_origin = first == threadIdx.x ? loaded[0] : own_origin;
    float sum = 0;
    for (int step = 0; step < loads; ++step) {
      loaded[step] -= own_origin;
      sum += step < count ? loaded[step] : 0;
    }
    Spread batch{static_cast<float>(count), sum / count, 0};
    for (int step = 0; step < loads; ++step) {
      const float distance = step < count ? loaded[step] - batch.mean : 0;
      batch.squares += distance * distance;
    }
    own = joined(own, batch);
  }
  own.mean += own_origin - origin.value();
  return joined_over_block<Threads>(own, length);
}

// For `length` columns of a row, from `start` on.
template <int Threads>
__device__ void write_output(const Layer& layer, size_t row, size_t start, size_t length,
                             float origin, Spread whole) {
  constexpr int loads = 8;
  const RowScale scale = scale_of_row(origin, whole, layer.epsilon);
  const float* input = layer.input.data() + row * layer.input.pitch();
  float* output = layer.output.data() + row * layer.output.pitch();
  for (size_t first = threadIdx.x; first < length; first += Threads * loads) {
    const int count = min(size_t{loads}, ceil_div(length - first, Threads));
    const size_t column = start + first;
    float values[loads];
    float weights[loads];
    float biases[loads];
    for (int step = 0; step < loads; ++step) {
      // This is their last use, and the cache is better spent on rows that are still to be reread.
      values[step] = step < count ? __ldcs(input + column + step * Threads) : 0;
      weights[step] = step < count ? __ldg(layer.weights + column + step * Threads) : 0;
      biases[step] = step < count ? __ldg(layer.biases + column + step * Threads) : 0;
    }
    for (int step = 0; step < loads; ++step) {
      const float result = scale.of(values[step], weights[step], biases[step]);
      if (step < count) {
        __stcs(output + column + step * Threads, result);
      }
    }
  }
}

template <int Threads>
__global__ __launch_bounds__(Threads) void norm_long_rows(Layer layer) {
  const size_t columns = layer.input.columns();
  const float* row = layer.input.data() + blockIdx.x * layer.input.pitch();
  const Origin origin(row, columns);
  const Spread whole = spread_of<Threads>(row, columns, origin);
  write_output<Threads>(layer, blockIdx.x, 0, columns, origin.value(), whole);
}

__global__ void measure_pieces(Layer layer, RowPieces pieces, Spread* partials) {
  let_next_kernel_start();
  const float* row = layer.input.data() + blockIdx.y * layer.input.pitch();
  const size_t columns = layer.input.columns();
  const Spread spread =
      spread_of<piece_threads>(row + blockIdx.x * pieces.length,
                               pieces.length_of(blockIdx.x, columns), Origin(row, columns));
  if (threadIdx.x == 0) {
    partials[blockIdx.y * pieces.count + blockIdx.x] = spread;
  }
}

__global__ void norm_pieces(Layer layer, RowPieces pieces, const Spread* partials) {
  const size_t columns = layer.input.columns();
  const Origin origin(layer.input.data() + blockIdx.y * layer.input.pitch(), columns);
  wait_for_previous_kernel();
  const Spread whole =
      joined_pieces<piece_threads>(partials + blockIdx.y * pieces.count, pieces.count, columns);
  write_output<piece_threads>(layer, blockIdx.y, blockIdx.x * pieces.length,
                              pieces.length_of(blockIdx.x, columns), origin.value(), whole);
}

}  // namespace

void launch_long_rows(const Layer& layer, Spread* partials, cudaStream_t stream) {
  const auto rows = static_cast<unsigned>(layer.input.rows());
  const size_t columns = layer.input.columns();
  if (const RowPieces pieces = row_pieces(rows, columns); pieces.count > 1) {
    const dim3 blocks(pieces.count, rows);
    measure_pieces<<<blocks, piece_threads, 0, stream>>>(layer, pieces, partials);
    if (rows >= 8 && suits_quads(layer)) {
      launch_bands(layer, pieces.count, partials, stream);
    } else {
      launch_dependent(norm_pieces, blocks, piece_threads, stream, layer, pieces, partials);
    }
  } else if (columns <= 32'768) {
    norm_long_rows<512><<<rows, 512, 0, stream>>>(layer);
  } else {
    // With fewer rows under way at once, more of them are still in L2 for their second walk.
    norm_long_rows<1024><<<rows, 1024, 0, stream>>>(layer);
  }
}

}  // namespace casebook::layer_norm
