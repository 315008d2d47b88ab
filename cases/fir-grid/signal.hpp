// What the kernels of the installed filter read, and their launches.
#pragma once

#include "case.hpp"

namespace casebook::fir_grid {

// An input whose history need not lie next to its fresh samples, as between a stream's chunks.
struct Signal {
  const Complex* history;
  const Complex* fresh;
  size_t history_count;
  // As many as there are outputs.
  size_t fresh_count;

  // Counted from the start of the history. Zero past the end.
  [[nodiscard]] CASEBOOK_HD Complex at(size_t index) const {
    // One load from a chosen address, so that a run of these needs no branch.
    const Complex* sample =
        index < history_count ? history + index : fresh + (index - history_count);
    return index < history_count + fresh_count ? *sample : Complex{};
  }

  // Where `count` samples from `first` lie side by side, or null when they do not.
  [[nodiscard]] CASEBOOK_HD const Complex* run_of(size_t first, size_t count) const {
    const bool in_fresh = first >= history_count && first + count <= history_count + fresh_count;
    return in_fresh ? fresh + (first - history_count) : nullptr;
  }
};

inline Signal signal_of(const Arguments& arguments) {
  const size_t history = arguments.tap_count - 1;
  return {arguments.input, arguments.input + history, history, arguments.outputs};
}

// The filter has one tap more than the signal has history, and 2049 at most.
void launch_register_tiled(const Signal& signal, const float* taps, Complex* output,
                           cudaStream_t stream);

struct FusedTables;

// A run of a filter's taps that fits one transform.
struct FusedPart {
  const FusedTables* tables;
  size_t first_tap;
  int tap_count;
};

// The part that starts at tap 0 stores its results. Later ones add to them.
void launch_fused(const Signal& signal, const FusedPart& part, Complex* output,
                  cudaStream_t stream);

// Moves the signal's last samples into `history`, which is the signal's own.
void launch_keep_history(const Signal& signal, Complex* history, cudaStream_t stream);

}  // namespace casebook::fir_grid
