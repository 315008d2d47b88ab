#include "tools/verdict/shift.hpp"

#include <algorithm>

#include "common/support/student.hpp"

namespace casebook {
namespace {

const Decision too_noisy{Verdict::inconclusive, Ground::noise,
                         "the rounds differ too much to rule out a slowdown past the threshold"};

Figures figures_of(const TimedPair& pair, double change, double margin) {
  return {pair.threshold_percent, to_percent(change),
          Interval{to_percent(change - margin), to_percent(change), to_percent(change + margin)}};
}

// A t-test.
Judgement shift_of_means(const TimedPair& pair, const Company& company) {
  const Rounds& before = pair.before;
  const Rounds& after = pair.after;
  const double change = after.mean - before.mean;
  const Variance variance =
      pool(pair.variance(), pair.has_typical_noise ? company.typical : Variance{});
  const double error = std::max(pair.policy.least_deviation, std::sqrt(variance.value)) *
                       std::sqrt(1 / before.kept + 1 / after.kept);
  const double margin = error * company.critical(company.chance, variance.freedom);
  const Figures figures = figures_of(pair, change, margin);
  const bool proven = std::abs(change) > std::max(pair.threshold, margin);
  // Neither the other side's quiet nor the other results' may clear a noisy one.
  const double own_error =
      std::sqrt(before.variance.value / before.kept + after.variance.value / after.kept);
  const double bound =
      change + std::max(error, own_error) * company.critical(clearing_chance, variance.freedom);

  if (proven && change > 0) {
    const bool is_plain = after.rising.size() >= convincing_rounds &&
                          after.rising.front() - before.middle > pair.threshold &&
                          change - margin > pair.threshold / 2;
    return {{.verdict = Verdict::slower, .close_call = !is_plain}, figures};
  }
  if (bound > pair.threshold) {
    return {too_noisy, figures};
  }
  return {{proven ? Verdict::faster : Verdict::same}, figures};
}

// The slowest speed that the baseline showed on a quiet host. One round in five may have strayed.
double slowest_known(const TimedPair& pair) {
  const std::vector<double> quiet = pair.before.quiet_rounds(pair.quiet_control);
  return quiet.empty() ? pair.before.middle : quiet[quiet.size() - (quiet.size() < 5 ? 1 : 2)];
}

// Other work never makes a call quicker, so quick rounds rule a slowdown out however slow the
// others are. A slower driver moves even the quickest. A call may follow the host's speed wholly or
// not at all, so each verdict must hold either way.
Decision decide_on_quickest(const TimedPair& pair, double change, double margin) {
  const double most = most_host_log_slowdown;
  // What a host that was slower at the baseline may hide, and what one that is slower now explains.
  const double hidden = std::clamp(-pair.host_change, 0.0, most);
  const bool is_busy = pair.host_change > std::log(busy_control_factor);
  const double explained = is_busy || pair.host_is_unknown ? most : std::max(pair.host_change, 0.0);
  if (change + hidden + margin <= pair.threshold) {
    return {-change > pair.threshold + hidden ? Verdict::faster : Verdict::same};
  }
  const std::vector<double>& rounds = pair.after.rising;
  if (change - explained > pair.threshold && rounds.front() > slowest_known(pair) &&
      rounds.size() >= convincing_rounds) {
    // Near the threshold, a few rounds may have met something that the control does not feel.
    const bool is_plain = rounds.front() - pair.before.quick > 2 * pair.threshold ||
                          rounds.size() >= 2 * convincing_rounds;
    return {.verdict = Verdict::slower, .close_call = !is_plain};
  }
  if (change + margin <= pair.threshold) {
    return {Verdict::inconclusive, Ground::busy_baseline, "the host was slower at the baseline"};
  }
  if (pair.host_is_unknown && change > pair.threshold && change - explained <= pair.threshold) {
    return {Verdict::inconclusive, Ground::unknown_host, "a busier host could explain it"};
  }
  if (!pair.host_is_unknown && explained > margin && change - explained <= pair.threshold) {
    return {Verdict::inconclusive, Ground::busy_host, "the host itself is slower"};
  }
  return too_noisy;
}

Judgement shift_of_quickest(const TimedPair& pair) {
  // For a one-sided 95% bound. A lower quartile is about as steady as a mean of two rounds.
  constexpr double deviations = 1.645;
  const double change = pair.after.quick - pair.before.quick;
  const double margin = deviations * pair.policy.least_deviation;
  return {decide_on_quickest(pair, change, margin), figures_of(pair, change, margin)};
}

}  // namespace

double CriticalValues::operator()(double chance, double freedom) {
  const auto [place, is_new] = known_.try_emplace({chance, freedom});
  if (is_new) {
    place->second = student_critical(chance, freedom);
  }
  return place->second;
}

Judgement shift_of(const TimedPair& pair, const Company& company) {
  if (pair.variance().freedom == 0) {
    return {{Verdict::inconclusive, Ground::noise,
             "one round on each side shows no spread between processes; use --rounds 5"},
            {pair.threshold_percent, to_percent(pair.after.mean - pair.before.mean)}};
  }
  return pair.policy.goes_by_quickest ? shift_of_quickest(pair) : shift_of_means(pair, company);
}

}  // namespace casebook
