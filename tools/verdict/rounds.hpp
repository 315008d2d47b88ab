// One result's rounds, as the verdicts see them. Times are logarithms, so that noise and change are
// both relative.
#pragma once

#include <cmath>

#include "tools/verdict/policy.hpp"
#include "tools/verdict/variance.hpp"

namespace casebook {

inline double to_percent(double log_ratio) {
  // An interval from one degree of freedom can be wide enough to overflow.
  return 100 * std::expm1(std::min(log_ratio, 50.0));
}

inline double to_log_ratio(double percent) {
  return std::log1p(percent / 100);
}

// The threshold that `result` is held to, when `asked_percent` is the comparison's.
double threshold_percent_of(const Result& result, const Policy& policy, double usual_us,
                            double asked_percent);

struct Rounds {
  // Needs timed().
  explicit Rounds(const Result& result);

  // A round that stands far from all the others would move the mean and hide a change in the rest.
  void set_aside_stray_round(double least_gap);

  // Whether the control shows that the host was busy in this round. `quiet` is its usual level.
  [[nodiscard]] bool was_busy(size_t round, std::optional<double> quiet) const;
  // The others, in rising order.
  [[nodiscard]] std::vector<double> quiet_rounds(std::optional<double> quiet) const;
  // Whether its control was at the level of the quietest rounds, or there is none.
  [[nodiscard]] bool was_calm(size_t round) const;

  std::vector<double> in_order;
  std::vector<double> rising;
  double middle = 0;
  // The lower quartile of the rounds in which the host was quiet, and the same of its control where
  // there is one. The very quickest round may have met a burst of the processor's clock.
  double quick = 0;
  std::optional<double> quick_control;
  // Of the rounds that are not set aside.
  double mean = 0;
  double kept = 0;
  Variance variance;

 private:
  void summarize(std::span<const double> logs);

  std::vector<double> controls_;
};

// The two sides of one timed result, and the terms on which they are judged.
struct TimedPair {
  // The control's time means something only between records of one build of it.
  TimedPair(const Result& old_result, const Result& new_result, double asked_percent,
            bool controls_compare);

  [[nodiscard]] Variance variance() const { return pool(before.variance, after.variance); }

  Noise noise;
  Policy policy;
  Rounds before;
  Rounds after;
  double threshold_percent;
  double threshold;
  // The control's level on a quiet host, and how much slower it is now than at the baseline.
  std::optional<double> quiet_control;
  double host_change = 0;
  // The host matters, and the records cannot tell whether it has changed.
  bool host_is_unknown = false;
  // Whether its noise is like that of most kernels, which then say something about it.
  bool has_typical_noise;
};

}  // namespace casebook
