#include "tools/verdict/rounds.hpp"

#include <algorithm>
#include <numeric>

#include "casebook/support/summary.hpp"

namespace casebook {
namespace {

// A short kernel's samples fall on two speeds, a microsecond apart, and their median on either. The
// mean of those near the median is steady. For a longer time, that is all but the median itself.
double level_of(const std::vector<double>& samples_us, Noise noise) {
  constexpr double near_us = 2;
  const double middle = median(samples_us);
  double sum = 0;
  double count = 0;
  for (const double time_us : samples_us) {
    if (noise == Noise::kernel && std::abs(time_us - middle) <= near_us) {
      sum += time_us;
      count += 1;
    }
  }
  return std::log(count > 0 ? sum / count : middle);
}

std::vector<double> sorted(std::vector<double> values) {
  std::ranges::sort(values);
  return values;
}

}  // namespace

double threshold_percent_of(const Result& result, const Policy& policy, double usual_us,
                            double asked_percent) {
  return std::max({asked_percent, result.threshold_percent, policy.least_percent,
                   100 * policy.least_us / usual_us});
}

Rounds::Rounds(const Result& result) {
  for (const std::vector<double>& samples_us : result.rounds_us) {
    in_order.push_back(level_of(samples_us, result.noise));
  }
  for (const double control_us : result.host_control_us) {
    controls_.push_back(std::log(control_us));
  }
  rising = sorted(in_order);
  middle = std::midpoint(rising[(rising.size() - 1) / 2], rising[rising.size() / 2]);
  if (!controls_.empty()) {
    std::vector<double> quiet = controls_;
    const double limit = std::ranges::min(quiet) + std::log(busy_control_factor);
    std::erase_if(quiet, [&](double control) { return control > limit; });
    quick_control = quantile(quiet, 0.25);
  }
  quick = quantile(quiet_rounds(quick_control), 0.25);
  summarize(rising);
}

void Rounds::set_aside_stray_round(double least_gap) {
  const size_t count = rising.size();
  const auto is_stray = [&](double gap, double rest) {
    return gap > std::max(least_gap, 3 * rest);
  };
  if (count < 5) {
    return;
  }
  if (is_stray(rising[count - 1] - rising[count - 2], rising[count - 2] - rising[0])) {
    summarize(std::span(rising).first(count - 1));
  } else if (is_stray(rising[1] - rising[0], rising[count - 1] - rising[1])) {
    summarize(std::span(rising).last(count - 1));
  }
}

bool Rounds::was_busy(size_t round, std::optional<double> quiet) const {
  return quiet && controls_.size() == in_order.size() &&
         controls_[round] > *quiet + std::log(busy_control_factor);
}

bool Rounds::was_calm(size_t round) const {
  return !quick_control || controls_.size() != in_order.size() ||
         controls_[round] <= *quick_control + std::log(calm_control_factor);
}

std::vector<double> Rounds::quiet_rounds(std::optional<double> quiet) const {
  std::vector<double> logs;
  for (size_t round = 0; round < in_order.size(); ++round) {
    if (!was_busy(round, quiet)) {
      logs.push_back(in_order[round]);
    }
  }
  return sorted(logs);
}

void Rounds::summarize(std::span<const double> logs) {
  kept = static_cast<double>(logs.size());
  mean = std::accumulate(logs.begin(), logs.end(), 0.0) / kept;
  double squares = 0;
  for (const double value : logs) {
    squares += (value - mean) * (value - mean);
  }
  variance = {kept > 1 ? squares / (kept - 1) : 0, kept - 1};
}

TimedPair::TimedPair(const Result& old_result, const Result& new_result, double asked_percent,
                     bool controls_compare)
    : noise(noise_of(old_result, new_result)),
      policy(policy_for(noise)),
      before(old_result),
      after(new_result),
      threshold_percent(
          threshold_percent_of(new_result, policy, std::exp(before.middle), asked_percent)),
      threshold(to_log_ratio(threshold_percent)),
      // A result is given a threshold of its own because it is noisier than other kernels.
      has_typical_noise(new_result.noise == Noise::kernel && new_result.role != Role::probe &&
                        new_result.threshold_percent == 0) {
  before.set_aside_stray_round(threshold / 2);
  after.set_aside_stray_round(threshold / 2);
  if (policy.feels_the_host) {
    quiet_control = after.quick_control;
    host_is_unknown = !controls_compare;
    if (controls_compare && before.quick_control && after.quick_control) {
      quiet_control = std::min(*before.quick_control, *after.quick_control);
      host_change = *after.quick_control - *before.quick_control;
    }
  }
}

}  // namespace casebook
