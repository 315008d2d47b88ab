// What the harness asks of the Catch2 test that is running, and tells it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "casebook/harness/case.hpp"
#include "common/harness/timer.hpp"

namespace casebook::testing {

// CASEBOOK_REQUIRE_GPU=1, under which a missing GPU or a noisy ratio fails and does not skip.
bool gpu_is_required();

[[noreturn]] void skip_test(const std::string& reason);

// Ends the test for lack of a GPU.
[[noreturn]] void give_up(const std::string& reason);

// A timer on the first visible GPU. With none it gives up.
Timer require_gpu();

// The same for a test that needs more memory than many cards have free. With less it is skipped.
Timer require_free_memory(size_t gibibytes);

// The same for a test that times something itself. Beside another process's work it gives up.
Timer require_idle_gpu();
[[noreturn]] void give_up_for_sharing();

// As require_gpu for a matcher, from which Catch2 lets no skip escape. The test goes on, as
// skipped.
std::optional<Timer> gpu_or_skip_part();

// Marks the test as skipped, and goes on with its other checks.
void skip_part(const std::string& reason);

// Reports what a round skipped. A vendor library that the build lacks is only mentioned.
void report_skipped(const Record& record, const std::vector<Variant>& variants);

std::string test_name();
// The command line that runs the present test alone, with the same random values and SMs.
std::vector<std::string> rerun_arguments();
// "To repeat it: ..."
std::string repeat_advice();

}  // namespace casebook::testing
