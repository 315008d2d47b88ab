// A row is loaded once, all at the same time, and stays in registers for all its walks.
#include <cfloat>

#include "library/tuned.hpp"
#include "row_sum.cuh"

namespace casebook::layer_norm {
namespace {

constexpr int least_threads = 128;

// The floats of one load.
template <int Width>
struct alignas(Width * sizeof(float)) Piece {
  float values[Width];
};

template <int Lanes>
constexpr int block_threads = Lanes <= warp_size ? least_threads : Lanes;

// A thread's weights and biases. Loaded early, they arrive during the sums, but take registers.
template <int Width, int Lanes, int Held, bool Early>
class Factors {
 public:
  __device__ Factors(const Piece<Width>* weights, const Piece<Width>* biases, int lane, int pieces)
      : weights_(weights), biases_(biases) {
    if constexpr (Early) {
      for (int step = 0; step < Held; ++step) {
        own_weights_[step] = weights[min(lane + step * Lanes, pieces - 1)];
        own_biases_[step] = biases[min(lane + step * Lanes, pieces - 1)];
      }
    }
  }

  [[nodiscard]] __device__ Piece<Width> weight(int step, int piece) const {
    return Early ? own_weights_[step] : weights_[piece];
  }
  [[nodiscard]] __device__ Piece<Width> bias(int step, int piece) const {
    return Early ? own_biases_[step] : biases_[piece];
  }

 private:
  const Piece<Width>* weights_;
  const Piece<Width>* biases_;
  Piece<Width> own_weights_[Held];
  Piece<Width> own_biases_[Held];
};

// [kernel]
template <int Width, int Lanes, int Held, bool Early>
__global__ __launch_bounds__(block_threads<Lanes>) void norm_in_registers(
    const Piece<Width>* __restrict__ input, const Piece<Width>* __restrict__ weights,
    const Piece<Width>* __restrict__ biases, Piece<Width>* __restrict__ output, Layer layer) {
  // Lanes past the last row are needed for the shuffles, so they repeat it.
  const size_t row = min(global_thread() / Lanes, layer.input.rows() - 1);
  const int lane = threadIdx.x % Lanes;
  const int columns = layer.input.columns();
  const int pieces = static_cast<unsigned>(columns) / Width;
  input += row * (layer.input.pitch() / Width);
  output += row * (layer.output.pitch() / Width);

  Piece<Width> held[Held]{};
  CASEBOOK_UNROLL
  for (int step = 0; step < Held; ++step) {
    if (const int piece = lane + step * Lanes; piece < pieces) {
      held[step] = input[piece];
    }
  }
  const Factors<Width, Lanes, Held, Early> factors(weights, biases, lane, pieces);

  // A first estimate of the mean. It stays finite for a row of the largest floats.
  const float share = __fdividef(1, columns);
  float estimate = 0;
  CASEBOOK_UNROLL
  for (const Piece<Width>& piece : held) {
    for (const float value : piece.values) {
      estimate += value * share;
    }
  }
  estimate = fminf(fmaxf(row_sum<Lanes>(estimate), -FLT_MAX), FLT_MAX);

  // What is left of the values is small, so its mean has the digits that the estimate lacks.
  float sum = 0;
  CASEBOOK_UNROLL
  for (int step = 0; step < Held; ++step) {
    for (float& value : held[step].values) {
      value -= estimate;
      sum += lane + step * Lanes < pieces ? value : 0;
    }
  }
  const float mean = row_sum<Lanes>(sum) / columns;

  float squares = 0;
  CASEBOOK_UNROLL
  for (int step = 0; step < Held; ++step) {
    for (float& value : held[step].values) {
      value -= mean;
      squares += lane + step * Lanes < pieces ? value * value : 0;
    }
  }
  const float scale = rsqrtf(row_sum<Lanes>(squares) / columns + layer.epsilon);

  CASEBOOK_UNROLL
  for (int step = 0; step < Held; ++step) {
    if (const int piece = lane + step * Lanes; piece < pieces) {
      const Piece<Width> weight = factors.weight(step, piece);
      Piece<Width> result = factors.bias(step, piece);
      for (int place = 0; place < Width; ++place) {
        result.values[place] += held[step].values[place] * scale * weight.values[place];
      }
      output[piece] = result;
    }
  }
}
// [/kernel]

// Launches if a row fits, and says whether it does.
template <int Width, int Lanes, int Held>
bool hold_in(const Layer& layer, cudaStream_t stream) {
  if (layer.input.columns() > Width * Lanes * Held) {
    return false;
  }
  const auto as_pieces = [](const float* values) {
    return reinterpret_cast<const Piece<Width>*>(values);
  };
  // A small matrix has registers to spare, and no later blocks to hide a second wait for DRAM.
  constexpr size_t most_small_values = size_t{1} << (Width == 1 || Lanes < 16 ? 22 : 20);
  constexpr bool early_if_large = (Held <= 2 && Lanes >= 128) || Held == 5;
  constexpr bool early_if_small = Width * Held <= 20;
  const bool is_small = layer.input.rows() * layer.input.columns() <= most_small_values;
  const auto kernel = is_small ? norm_in_registers<Width, Lanes, Held, early_if_small>
                               : norm_in_registers<Width, Lanes, Held, early_if_large>;
  const unsigned blocks = blocks_for(layer.input.rows(), block_threads<Lanes> / Lanes);
  kernel<<<blocks, block_threads<Lanes>, 0, stream>>>(
      as_pieces(layer.input.data()), as_pieces(layer.weights), as_pieces(layer.biases),
      reinterpret_cast<Piece<Width>*>(layer.output.data()), layer);
  return true;
}

}  // namespace

// Each list starts with the smallest, and the first that can hold a row takes it.
bool hold_in_quads(const Layer& layer, cudaStream_t stream) {
  return hold_in<4, 1, 2>(layer, stream) || hold_in<4, 4, 2>(layer, stream) ||
         hold_in<4, 8, 2>(layer, stream) || hold_in<4, 16, 2>(layer, stream) ||
         hold_in<4, 16, 3>(layer, stream) || hold_in<4, 32, 2>(layer, stream) ||
         hold_in<4, 32, 3>(layer, stream) || hold_in<4, 64, 2>(layer, stream) ||
         hold_in<4, 32, 5>(layer, stream) || hold_in<4, 96, 2>(layer, stream) ||
         hold_in<4, 128, 2>(layer, stream) || hold_in<4, 128, 3>(layer, stream) ||
         hold_in<4, 256, 2>(layer, stream) || hold_in<4, 256, 3>(layer, stream) ||
         hold_in<4, 512, 2>(layer, stream) || hold_in<4, 512, 3>(layer, stream) ||
         hold_in<4, 256, 8>(layer, stream) || hold_in<4, 512, 8>(layer, stream);
}

bool hold_in_floats(const Layer& layer, cudaStream_t stream) {
  return hold_in<1, 1, 4>(layer, stream) || hold_in<1, 2, 4>(layer, stream) ||
         hold_in<1, 4, 4>(layer, stream) || hold_in<1, 4, 6>(layer, stream) ||
         hold_in<1, 8, 4>(layer, stream) || hold_in<1, 8, 6>(layer, stream) ||
         hold_in<1, 8, 8>(layer, stream) || hold_in<1, 16, 6>(layer, stream) ||
         hold_in<1, 16, 8>(layer, stream) || hold_in<1, 32, 6>(layer, stream) ||
         hold_in<1, 32, 8>(layer, stream) || hold_in<1, 32, 12>(layer, stream) ||
         hold_in<1, 64, 8>(layer, stream) || hold_in<1, 64, 12>(layer, stream) ||
         hold_in<1, 128, 8>(layer, stream) || hold_in<1, 128, 16>(layer, stream) ||
         hold_in<1, 256, 12>(layer, stream) || hold_in<1, 256, 16>(layer, stream) ||
         hold_in<1, 512, 12>(layer, stream) || hold_in<1, 512, 16>(layer, stream);
}

}  // namespace casebook::layer_norm
