// A GPU that stands partly empty: from the start, or once the short work has ended.
#include <algorithm>

#include "tools/diagnose/rules/figures.hpp"
#include "tools/diagnose/rules/suspects.hpp"
#include "tools/diagnose/rules/thresholds.hpp"

namespace casebook::diagnose::rules {
namespace {

// A place stays empty for about so long after its block, as measured on an H100.
constexpr double block_change_cycles = 700;

// The share of the GPU's places for warps that the launch can take at once. ncu rounds its count of
// waves, so a tiny grid may have none.
double launch_share(const Facts& facts) {
  using enum Counter;
  constexpr double most_sm_threads = 2048;
  const double by_threads =
      ratio_of(facts[blocks] * facts[block_threads], facts[sms] * most_sm_threads);
  const double possible = facts.share(possible_occupancy);
  return std::max(std::min(std::max(facts[waves] * possible, by_threads), possible), 1e-4);
}

std::string launch_words(const Facts& facts) {
  using enum Counter;
  const std::string shape =
      fmt::format("{:.0f} {} of {:.0f} threads", facts[blocks],
                  facts[blocks] == 1 ? "block" : "blocks", facts[block_threads]);
  return facts.has({sms}) ? fmt::format("{} on {:.0f} SMs", shape, facts[sms]) : shape;
}

std::optional<Suspect> suspect_small_blocks(const Facts& facts) {
  const double threads = std::max(facts[Counter::block_threads], 1.0);
  const double starting = facts.load().block_starts;
  const bool wastes_lanes = threads <= few_lanes;
  if (threads >= small_block || (starting < least_starting_share && !wastes_lanes)) {
    return std::nullopt;
  }
  const double warps_left = std::min(threads / warp_lanes, 1.0);
  const double more_warps = 1 / launch_share(facts);
  return Suspect{
      .cause = "too-few-threads",
      .evidence = fmt::format(
          "{}: {}", launch_words(facts),
          wastes_lanes ? "a block is less than a warp"
                       : "starting them takes about " + percent(starting) + " of the time"),
      .cure =
          [=](Load& load) {
            load.block_starts *= threads / (2 * small_block);
            load.keep_instructions(warps_left);
            for (double* unit : {&load.l1, &load.load_store, &load.special, &load.fp64}) {
              *unit *= warps_left;
            }
            load.multiply_warps(more_warps);
            load.reachable_pace = good_pace;
          },
      .form = "small-blocks"};
}

// A warp that waits for its block's slowest keeps its place, so the GPU looks full.
std::optional<Suspect> suspect_uneven_warps(const Facts& facts) {
  const double waiting =
      std::min(ratio_of(facts[Counter::barrier_wait_cycles], facts[Counter::warp_cycles]), 0.99);
  if (waiting < least_barrier_wait || facts.load().pace > idle_pace) {
    return std::nullopt;
  }
  return Suspect{"imbalance",
                 fmt::format("warps spend {} of their time at barriers, waiting for the slowest of "
                             "their block",
                             percent(waiting)),
                 [=](Load& load) { load.multiply_warps(1 / (1 - waiting)); }};
}

}  // namespace

std::optional<Suspect> suspect_few_threads(const Facts& facts) {
  using enum Counter;
  if (!facts.has({blocks, block_threads})) {
    return std::nullopt;
  }

  if (!facts.has_load() || !facts.has({waves, possible_occupancy})) {
    const bool leaves_most = facts[blocks] < thin_launch * facts[sms];
    const bool could_gain = (facts.typical_us() == 0 || facts.typical_us() >= least_unweighed_us) &&
                            facts.share(dram_busy) <= idle_pace;
    return leaves_most && could_gain
               ? std::optional(Suspect{"too-few-threads", launch_words(facts)})
               : std::nullopt;
  }
  if (auto small = suspect_small_blocks(facts)) {
    return small;
  }
  const double share = launch_share(facts);
  const bool is_starved = share <= thin_launch && facts.load().pace <= idle_pace;
  if (!is_starved && facts[blocks] >= facts[sms]) {
    return std::nullopt;
  }
  // SMs that are busy enough gain only from the idle ones' help.
  const double more_warps = is_starved ? 1 / share : ratio_of(facts[sms], facts[blocks]);
  const std::string limit = facts[waves] < 1
                                ? "the launch, " + launch_words(facts) + ", fills"
                                : "a block's size, registers or shared memory let the launch fill";
  return Suspect{
      "too-few-threads",
      fmt::format("{} {} of the GPU's places for warps, and no unit is more than {} busy", limit,
                  percent(share), percent(std::max(facts.load().busiest().busy, 0.01))),
      [=](Load& load) { load.multiply_warps(more_warps); }};
}

std::optional<Suspect> suspect_imbalance(const Facts& facts) {
  using enum Counter;
  if (!facts.has_load() ||
      !facts.has({waves, possible_occupancy, occupancy, sm_active_cycles, cycles})) {
    return std::nullopt;
  }
  const double running = std::max(facts.resident_share() / launch_share(facts), 1e-4);
  // Places also stand empty between one block and the next, and when blocks end faster than others
  // can start.
  const double changing = ratio_of(facts[waves] * block_change_cycles, facts[cycles]);
  if (running + changing > uneven_share || facts.load().block_starts > least_starting_share) {
    return suspect_uneven_warps(facts);
  }
  Suspect uneven{"imbalance",
                 fmt::format("the launch can fill {} of the places for warps, but {} are filled on "
                             "average, and an SM has work for {} of the time",
                             percent(launch_share(facts)), percent(facts.resident_share()),
                             percent(facts.active_share())),
                 [=](Load& load) { load.multiply_warps(1 / running); }};
  if (facts.active_share() > uneven_share && !facts.has({atomic_busy})) {
    uneven.evidence += "; contended atomics can look the same, and were not counted";
    uneven.form = "unproved-imbalance";
  }
  return uneven;
}

}  // namespace casebook::diagnose::rules
