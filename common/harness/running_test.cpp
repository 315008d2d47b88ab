#include "common/harness/running_test.hpp"

#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <catch2/internal/catch_test_failure_exception.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "casebook/support/words.hpp"
#include "common/gpu/partition.hpp"

namespace casebook::testing {
namespace {

// To Catch2 a name on the command line is a pattern, or with a leading hyphen an option.
std::string as_pattern(const std::string& name) {
  std::string pattern = name.starts_with('-') ? "\\" : "";
  for (const char letter : name) {
    pattern += std::string_view(R"(\,[]"~)").find(letter) == std::string_view::npos ? "" : "\\";
    pattern += letter;
  }
  return pattern;
}

}  // namespace

bool gpu_is_required() {
  const char* required = std::getenv("CASEBOOK_REQUIRE_GPU");
  return required != nullptr && std::string_view(required) == "1";
}

void skip_test(const std::string& reason) {
  SKIP(reason);
  std::abort();
}

void give_up(const std::string& reason) {
  if (gpu_is_required()) {
    FAIL("CASEBOOK_REQUIRE_GPU is set, but " << reason);
  }
  skip_test(reason);
}

Timer require_gpu() {
  try {
    return Timer(open_device(0));
  } catch (const GpuUnavailable& error) {
    give_up(error.what());
  }
}

Timer require_free_memory(size_t gibibytes) {
  Timer timer = require_gpu();
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "ask how much memory is free");
  if (free < gibibytes << 30) {
    skip_test("This needs " + std::to_string(gibibytes) + " GiB of free GPU memory.");
  }
  return timer;
}

Timer require_idle_gpu() {
  Timer timer = require_gpu();
  if (timer.is_kept_busy()) {
    give_up_for_sharing();
  }
  return timer;
}

void give_up_for_sharing() {
  give_up("another process keeps the GPU busy, so no time can be judged. Stop it and try again");
}

std::optional<Timer> gpu_or_skip_part() {
  try {
    return require_gpu();
  } catch (const Catch::TestSkipException&) {
    return std::nullopt;
  }
}

void skip_part(const std::string& reason) {
  try {
    SKIP(reason);
  } catch (const Catch::TestSkipException&) {
    // Catch2 has counted the skip by now.
    return;
  }
}

void report_skipped(const Record& record, const std::vector<Variant>& variants) {
  for (const auto& [key, skip] : record.skipped) {
    const std::string& reason = skip.reason;
    const auto variant = std::ranges::find(variants, key.variant, &Variant::name);
    // A test can do without a peer, but with no original it has proved no speedup.
    if (variant != variants.end() && !variant->left_out.empty() &&
        variant->role != Role::original) {
      std::puts((key.path() + " is left out: " + reason).c_str());
    } else {
      skip_part(key.path() + " cannot run here: " + reason);
    }
  }
}

std::string test_name() {
  return Catch::getResultCapture().getCurrentTestName();
}

std::vector<std::string> rerun_arguments() {
  std::vector<std::string> arguments{std::filesystem::read_symlink("/proc/self/exe"),
                                     as_pattern(test_name()), "--rng-seed",
                                     std::to_string(Catch::getSeed())};
  if (multiprocessor_limit() > 0) {
    arguments.insert(arguments.end(), {"--sms", std::to_string(multiprocessor_limit())});
  }
  return arguments;
}

std::string repeat_advice() {
  std::vector<std::string> words = rerun_arguments();
  std::ranges::transform(words, words.begin(), shell_quoted);
  return "To repeat it: " + join(words, " ");
}

}  // namespace casebook::testing
