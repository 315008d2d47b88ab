// What is decided about one result.
#pragma once

#include <array>

#include "casebook/record/record.hpp"
#include "casebook/support/summary.hpp"

namespace casebook {

// From the gravest down.
enum class Verdict : std::uint8_t {
  wrong,
  missing,
  slower,
  grew,
  inconclusive,
  faster,
  added,
  retired,
  same,
  // Its answer is right, and it has no time to compare.
  correct,
  // Only a report gives this, to an experiment that it did not compare.
  meant_to_differ,
};

// Those that a comparison gives.
inline constexpr std::array all_verdicts{
    Verdict::wrong,  Verdict::missing, Verdict::slower,  Verdict::grew, Verdict::inconclusive,
    Verdict::faster, Verdict::added,   Verdict::retired, Verdict::same, Verdict::correct};

inline std::string verdict_name(Verdict verdict) {
  return std::array{"wrong", "missing", "slower", "grew",    "inconclusive",   "faster",
                    "new",   "retired", "same",   "correct", "meant to differ"}
      .at(static_cast<size_t>(verdict));
}

constexpr bool fails(Verdict verdict) {
  return verdict <= Verdict::grew;
}

constexpr bool passes(Verdict verdict) {
  return verdict > Verdict::inconclusive;
}

inline bool has_time(const Result* result) {
  return result != nullptr && result->timed();
}

inline bool has_amount(const Result* result) {
  return result != nullptr && result->correct && result->amount && !result->amount->rounds.empty();
}

inline constexpr const char* workload_not_run = "this workload was not run";

// What a verdict rests on, where its name does not say.
enum class Ground : std::uint8_t {
  plain,
  // Wrong.
  other_output,
  // Missing.
  withdrawn,
  // Slower.
  stalls,
  // Inconclusive.
  noise,
  intermittent,
  shared_gpu,
  busy_host,
  busy_baseline,
  unknown_host,
  other_command,
  skipped,
  narrow_baseline,
};

struct Decision {
  Verdict verdict = Verdict::same;
  Ground ground = Ground::plain;
  std::string reason{};
  // More rounds might well give another verdict.
  bool close_call = false;
};

// The figures that a decision rests on.
struct Figures {
  double threshold_percent = 0;
  // In percent of the old time, when both have one.
  std::optional<double> change{};
  // When there are rounds enough.
  std::optional<Interval> interval{};
  // In the amount's unit, when both have one.
  std::optional<double> growth{};
};

// NOLINTNEXTLINE(misc-multiple-inheritance): both bases are plain data.
struct Judgement : Decision, Figures {
  [[nodiscard]] const Decision& decision() const { return *this; }
  [[nodiscard]] const Figures& figures() const { return *this; }
};

// It points into the two records. One of the results may be null.
struct Finding : Judgement {
  const Result* before = nullptr;
  const Result* after = nullptr;
  // The new record.
  const Record* source = nullptr;

  [[nodiscard]] const Result& either() const { return after != nullptr ? *after : *before; }
  [[nodiscard]] const ResultKey& key() const { return either().key; }
};

}  // namespace casebook
