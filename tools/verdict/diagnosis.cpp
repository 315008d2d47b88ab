#include "tools/verdict/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "casebook/support/words.hpp"
#include "common/record/partition.hpp"
#include "tools/verdict/explanations.hpp"
#include "tools/verdict/faults.hpp"

namespace casebook {
namespace {

// The clock under load and the throttling are measured, so they stand with the results.
Machine facts_of(const Record& record) {
  Machine facts = record.machine;
  const std::set<std::string> throttling = throttling_of(record);
  if (const double clock_mhz = clock_under_load_mhz(record); clock_mhz > 0) {
    facts["sm_clock_mhz"] = fmt::format("{:.0f}", clock_mhz);
    facts["throttling"] = throttling.empty() ? "none" : join(throttling, ", ");
  }
  return facts;
}

std::vector<MachineChange> machine_changes(const Comparison& comparison) {
  const Record before{.machine = facts_of(*comparison.before)};
  const Record after{.machine = facts_of(*comparison.after)};
  Machine fields = before.machine;
  fields.insert(after.machine.begin(), after.machine.end());
  std::vector<MachineChange> changes;
  for (const auto& [field, ignored] : fields) {
    // An older Casebook noted fewer facts. Only the absence of these is itself a fact.
    const bool was_noted =
        before.machine.contains(field) || field.starts_with("CUDA_") || field == partition_fact;
    // A check that could not measure knows only a few.
    const bool is_noted = after.machine.contains(field) || comparison.after->error() == nullptr;
    if (was_noted && is_noted && before.fact(field) != after.fact(field)) {
      changes.push_back({field, before.fact(field), after.fact(field)});
    }
  }
  std::ranges::stable_partition(changes, [](const MachineChange& change) {
    return change.field == "driver" || change.field == "gpu";
  });
  return changes;
}

Findings with_verdicts(const Comparison& comparison, Verdict gravest, Verdict mildest) {
  Findings found;
  for (const Finding& finding : comparison.findings) {
    if (gravest <= finding.verdict && finding.verdict <= mildest) {
      found.push_back(&finding);
    }
  }
  return found;
}

// Another compiler gives other machine code, which is no edit. A record from before launch hashes
// has a hash of another kind, which says nothing about a newer one.
bool has_other_code(const Finding& finding, bool same_compiler) {
  const Result* before = finding.before;
  const Result* after = finding.after;
  if (before == nullptr || before->code_hash.empty() || after->code_hash.empty() ||
      before->launch_hash.empty() != after->launch_hash.empty()) {
    return false;
  }
  return same_compiler || before->launch_hash.empty() ? before->code_hash != after->code_hash
                                                      : before->launch_hash != after->launch_hash;
}

std::string reasons_of(const Comparison& comparison, MachineFault::Kind kind) {
  std::vector<std::string> reasons;
  for (const MachineFault& fault : comparison.faults) {
    if (fault.kind == kind) {
      reasons.push_back(fault.reason);
    }
  }
  return join(reasons, "; ");
}

// What a fault of the machine that is no setting means, and what to do.
Explanations explain_fault(const Comparison& comparison, MachineFault::Kind kind, Cause cause,
                           const std::string& advice) {
  const std::string reasons = reasons_of(comparison, kind);
  return reasons.empty()
             ? Explanations{}
             : Explanations{{cause, fmt::format("In the machine, {}. {}", reasons, advice)}};
}

Explanations explain_settings(const Comparison& comparison, MachineFault::Kind kind,
                              const char* advice) {
  const std::string reasons = reasons_of(comparison, kind);
  if (reasons.empty()) {
    return {};
  }
  return {{Cause::configuration,
           fmt::format("The set-up is not the baseline's: {}. {}", reasons, advice)}};
}

Explanations explain_environment(const Comparison& comparison) {
  Explanations found;
  for (const char* name : {"CUDA_MODULE_LOADING", "CUDA_DEVICE_MAX_CONNECTIONS"}) {
    if (comparison.before->fact(name) != comparison.after->fact(name)) {
      found.push_back({Cause::configuration,
                       fmt::format("{} differs between the two sides. Set it alike.", name)});
    }
  }
  return found;
}

Explanations explain_failures(const Comparison& comparison) {
  using Kind = MachineFault::Kind;
  Findings wrong = with_verdicts(comparison, Verdict::wrong, Verdict::wrong);
  Findings worse = with_verdicts(comparison, Verdict::slower, Verdict::grew);
  Explanations found;
  const auto add = [&](const Explanations& more) {
    found.insert(found.end(), more.begin(), more.end());
  };

  const bool other_model = !reasons_of(comparison, Kind::other_model).empty();
  if (extent_of(*comparison.before) != extent_of(*comparison.after)) {
    found.push_back({Cause::other_gpu,
                     "The records are from different numbers of SMs, so a difference says little "
                     "about the driver. Give the same --sms for both, or for neither."});
  } else if (other_model || is_other_gpu(*comparison.before, *comparison.after)) {
    found.push_back({Cause::other_gpu,
                     "The baseline is from another GPU, so a difference says little about the "
                     "driver. Take a baseline on this one."});
  }
  add(explain_fault(comparison, Kind::half_upgraded, Cause::configuration,
                    "The upgrade is half done. Finish it with a reboot, and check again."));
  add(explain_fault(comparison, Kind::memory_errors, Cause::hardware, memory_errors_advice));
  add(explain_fault(comparison, Kind::gpu_links, Cause::transfers, gpu_link_advice));
  const bool same_compiler = std::ranges::none_of(
      std::array{"nvcc", "gpu_archs", "build_options"},
      [&](const char* fact) { return fact_changed(*comparison.before, *comparison.after, fact); });
  const auto was_edited = [&](const Finding* each) { return has_other_code(*each, same_compiler); };
  Findings changed = take_out(worse, was_edited);
  std::ranges::copy(take_out(wrong, was_edited), std::back_inserter(changed));
  if (!changed.empty()) {
    found.push_back({Cause::case_changed,
                     fmt::format("The case's code changed ({}). Check with the build that took the "
                                 "baseline before you blame the machine.",
                                 some_names(changed, &ResultKey::case_name))});
  }

  // What was wrong before the upgrade matters less than anything that came with it.
  Explanations wrongs = explain_wrong(comparison, wrong);
  const auto old_ones = std::ranges::find(wrongs, Cause::already_wrong, &Explanation::cause);
  add({wrongs.begin(), old_ones});
  constexpr const char* restore = "Put that right, or take a new baseline if it is meant.";
  add(explain_settings(comparison, Kind::setting, restore));
  add(explain_settings(comparison, Kind::other_build, "Use one binary for both."));
  if (!worse.empty() && !other_model) {
    add(explain_environment(comparison));
    add(explain_worse(comparison, worse));
  }
  add(explain_settings(comparison, Kind::speed_limit, restore));
  add({old_ones, wrongs.end()});
  add(explain_fault(comparison, Kind::unsaved, Cause::not_saved,
                    "Make room in that folder or allow writing to it, and check again."));
  return found;
}

Explanations explain_gaps(const Comparison& comparison) {
  Findings missing = with_verdicts(comparison, Verdict::missing, Verdict::missing);
  const Findings withdrawn = take_out(
      missing, [](const Finding* finding) { return finding->ground == Ground::withdrawn; });
  const Findings workloads = take_out(missing, with_role(Role::workload));
  const Findings unclear = with_verdicts(comparison, Verdict::inconclusive, Verdict::inconclusive);
  const auto has = [&](Ground ground) {
    return std::ranges::find(unclear, ground, &Finding::ground) != unclear.end();
  };
  Explanations found;
  const auto add_if = [&](bool applies, Cause cause, const std::string& text) {
    if (applies) {
      found.push_back({cause, text});
    }
  };
  add_if(!reasons_of(comparison, MachineFault::Kind::unchecked).empty(), Cause::not_checked,
         "Only part of the baseline has been checked since the driver changed. Run a whole "
         "`casebook check`.");
  add_if(!withdrawn.empty(), Cause::configuration,
         fmt::format("The driver no longer offers what the baseline used ({}). Programs that need "
                     "it will fail. Check the kernel module's kind and options, or keep the old "
                     "driver.",
                     some_names(withdrawn, &ResultKey::variant)));
  add_if(has(Ground::other_command), Cause::case_changed,
         "A workload's command has changed, so its results cannot be set against the baseline's. "
         "Restore the command, or take a new baseline.");
  add_if(!missing.empty(), Cause::not_measured,
         "Some results of the baseline were not measured. Run the same selection on both sides.");
  add_if(!workloads.empty(), Cause::not_measured,
         fmt::format("Results of the baseline's workloads are missing ({}). Give the same "
                     "--workloads on both sides.",
                     some_names(workloads, &ResultKey::case_name)));
  add_if(has(Ground::skipped) && comparison.error() == nullptr, Cause::skipped,
         "Some results of the baseline were skipped, because this build or machine cannot run "
         "them. Supply what their notes ask for, or take a new baseline.");
  add_if(has(Ground::shared_gpu), Cause::shared_gpu,
         "Another process was using the GPU. Stop it (nvidia-smi lists it) and measure again.");
  add_if(has(Ground::busy_host), Cause::busy_host,
         "The host's processor is slower than at the baseline, even with no driver call. Stop its "
         "other work, look at its frequency governor, and check again.");
  add_if(has(Ground::busy_baseline), Cause::busy_host,
         "The host's processor was slower at the baseline, which could hide a slower driver. Take "
         "a baseline on the host as it is now.");
  add_if(has(Ground::unknown_host), Cause::busy_host,
         "Calls of the driver slowed, but the baseline is from another version of Casebook, so "
         "the host cannot be ruled out. Check again with the version that took the baseline.");
  add_if(has(Ground::narrow_baseline), Cause::narrow_baseline,
         "The baseline measured only part of what its build had, so the rest cannot be judged. Use "
         "a whole baseline, or select the same part on both sides.");
  add_if(has(Ground::intermittent), Cause::intermittent,
         "Some results were slow in some processes and not in others, with no other load in sight. "
         "Check again on a quiet machine; if it comes back, suspect the driver.");
  add_if(
      has(Ground::noise) && !has(Ground::shared_gpu), Cause::noise,
      "Some results are too noisy to judge. Use more --rounds on both sides, on a quiet machine.");
  add_if(comparison.outcome() == Outcome::inconclusive && unclear.empty() &&
             !comparison.compared_any(),
         Cause::narrow_baseline,
         "The two records have no timed result in common. Take a new baseline.");
  return found;
}

std::string kind_of_result(const Result& result) {
  if (result.role == Role::workload) {
    return "workload result";
  }
  if (result.role == Role::probe) {
    return "probe";
  }
  if (result.key.code == jit_code) {
    return "jit result";
  }
  return result.role == Role::peer ? "peer" : "other kernel result";
}

std::string describe_left_out(const Comparison& comparison) {
  std::map<std::string, size_t> kinds;
  for (const Result* result : comparison.left_out) {
    ++kinds[kind_of_result(*result)];
  }
  std::vector<std::string> parts;
  parts.reserve(kinds.size());
  for (const auto& [kind, count] : kinds) {
    parts.push_back(counted(count, kind));
  }
  const size_t covered = std::ranges::count_if(
      comparison.findings, [](const Finding& finding) { return finding.before != nullptr; });
  return parts.empty()
             ? ""
             : fmt::format("This verdict covers {} of the baseline's {}, and leaves out {}.",
                           covered, counted(covered + comparison.left_out.size(), "result"),
                           join(parts, ", "));
}

std::string repeat_command(const Comparison& comparison, const std::vector<std::string>& options) {
  const bool has_workloads = std::ranges::find(options, "--workloads") != options.end();
  const auto first = std::ranges::find_if(comparison.findings, [&](const Finding& finding) {
    return !passes(finding.verdict) && finding.ground != Ground::narrow_baseline &&
           finding.source->error() == nullptr &&
           (has_workloads || finding.either().role != Role::workload);
  });
  if (first == comparison.findings.end()) {
    return {};
  }
  const ResultKey& key = first->key();
  // A check neither uses a partition nor takes one's record for a baseline.
  const bool can_check =
      !is_partition(comparison.before->machine) && !is_partition(comparison.after->machine);
  std::vector<std::string> words{"casebook", can_check ? "check" : "run", key.case_name};
  // A workload's command gives all of its results at once.
  if (first->either().role != Role::workload) {
    words.insert(words.end(), {"--size", key.size, "--variant", key.variant, "--code", key.code});
  }
  if (can_check) {
    words.insert(words.end(), options.begin(), options.end());
  } else if (is_partition(comparison.after->machine)) {
    words.insert(words.end(), {"--sms", comparison.after->fact(partition_fact)});
  }
  for (std::string& word : words) {
    word = shell_quoted(printable(word));
  }
  return join(words, " ");
}

}  // namespace

std::string some_names(const Findings& findings, std::string ResultKey::* name) {
  constexpr size_t most_named = 4;
  std::set<std::string> seen;
  std::vector<std::string> named;
  for (const Finding* finding : findings) {
    if (seen.insert(finding->key().*name).second && named.size() < most_named) {
      named.push_back(finding->key().*name);
    }
  }
  const size_t others = seen.size() - named.size();
  return join(named, ", ") + (others > 0 ? fmt::format(" and {} more", others) : "");
}

Diagnosis diagnosis_of(Comparison comparison, const std::vector<std::string>& check_options) {
  Diagnosis diagnosis{std::move(comparison), {}, {}, {}, {}};
  diagnosis.machine_changes = machine_changes(diagnosis.comparison);
  diagnosis.repeat_command = repeat_command(diagnosis.comparison, check_options);
  std::ranges::set_difference(throttling_of(*diagnosis.comparison.after),
                              throttling_of(*diagnosis.comparison.before),
                              std::back_inserter(diagnosis.new_throttling));
  diagnosis.left_out = describe_left_out(diagnosis.comparison);
  std::vector<std::string>& ids = diagnosis.cause_ids;
  for (const auto explain : {explain_failures, explain_gaps}) {
    for (const auto& [cause, text] : explain(diagnosis.comparison)) {
      if (const auto known = std::ranges::find(ids, cause_id(cause)); known != ids.end()) {
        diagnosis.causes[known - ids.begin()] += " " + text;
      } else {
        ids.push_back(cause_id(cause));
        diagnosis.causes.push_back(text);
      }
    }
  }
  if (const CheckError* error = diagnosis.comparison.error()) {
    ids.push_back(error->cause_id);
    diagnosis.causes.push_back("A check could not measure it: " + error->message);
  }
  return diagnosis;
}

}  // namespace casebook
