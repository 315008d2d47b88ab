// The inputs, and the definition of the right answer.
#include "case.hpp"
#include "casebook/gpu/uniform.hpp"

namespace casebook::codebook_gemv {
namespace {

// Each scale is a half with this exponent field, which keeps every weight below 2.
constexpr int scale_exponent = 5;
constexpr double scale_unit = 1.0 / (1 << (15 - scale_exponent));

CASEBOOK_HD int bit_at(const u8* bytes, int bit) {
  return (bytes[bit / 8] >> (bit % 8)) & 1;
}

CASEBOOK_HD double weight_at(const Arguments& arguments, size_t output, int column) {
  const u8* pack = arguments.weights + output * row_bytes(arguments.columns) +
                   column / pack_weights * pack_bytes;
  const int place = column % pack_weights;
  const u8* word = pack + words_offset + place / run_weights * 4;
  const int first_sign = place % run_weights / group_weights * 7;

  int negations = bit_at(pack + scale_offset, 15);
  for (int sign = 0; sign < 7; ++sign) {
    const bool counts = place % group_weights == sign || place % group_weights == 7;
    negations += counts ? bit_at(word, first_sign + sign) : 0;
  }
  const int fraction = pack[scale_offset] + pack[scale_offset + 1] % 4 * 256;
  const int step = word[3] / 16;
  const u8 magnitude =
      arguments.codebook->entries[pack[place / entry_weights]][place % entry_weights];
  const double weight = magnitude * (1 + fraction / 1024.0) * scale_unit * (step + 0.5) / 4;
  return negations % 2 == 0 ? weight : -weight;
}

}  // namespace

void generate_input(const Problem& problem, u8* weights, float* vectors) {
  thrust::tabulate(thrust::device, weights, weights + problem.weight_bytes(),
                   [problem] CASEBOOK_HD(size_t byte) -> u8 {
                     const auto bits = static_cast<u8>(random_bits(1, byte));
                     if (byte % pack_bytes == scale_offset + 1) {
                       return (bits & 0x83) | scale_exponent << 2;
                     }
                     return byte % pack_bytes < words_offset ? bits % problem.entries_used : bits;
                   });
  fill_uniform(vectors, static_cast<size_t>(problem.matrices) * problem.columns);
}

void compute_reference(const Arguments& arguments, double* answer) {
  const size_t outputs = static_cast<size_t>(arguments.matrices) * arguments.rows;
  thrust::tabulate(
      thrust::device, answer, answer + outputs, [arguments] CASEBOOK_HD(size_t output) -> double {
        const float* vector = arguments.vectors + output / arguments.rows * arguments.columns;
        double sum = 0;
        for (int column = 0; column < arguments.columns; ++column) {
          sum += weight_at(arguments, output, column) * vector[column];
        }
        return sum;
      });
}

void expand_weights(const Arguments& arguments, float* expanded) {
  const size_t count = static_cast<size_t>(arguments.matrices) * arguments.rows * arguments.columns;
  thrust::tabulate(
      thrust::device, expanded, expanded + count, [arguments] CASEBOOK_HD(size_t index) -> float {
        const auto column = static_cast<int>(index % arguments.columns);
        return static_cast<float>(weight_at(arguments, index / arguments.columns, column));
      });
}

}  // namespace casebook::codebook_gemv
