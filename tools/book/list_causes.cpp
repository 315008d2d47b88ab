// Prints the causes of `casebook diagnose` as JSON, for the docs and the tests. With --counters, it
// prints the counters that their rules need instead.
#include <nlohmann/json.hpp>

#include <iostream>
#include <string_view>

#include "tools/diagnose/causes/list.hpp"
#include "tools/diagnose/rules/rules.hpp"

namespace {

bool is_only_of_libraries(const casebook::diagnose::KnownCause& cause) {
  return cause.in_libraries != nullptr && cause.suspects.empty() && cause.across_kernels == nullptr;
}

nlohmann::ordered_json json_of(const std::vector<casebook::diagnose::KnownCause>& causes) {
  auto by_id = nlohmann::ordered_json::object();
  for (const auto& cause : causes) {
    by_id[cause.id] = {{"title", cause.title},
                       {"symptom", cause.symptom},
                       {"case", cause.chapter.case_name},
                       {"rung", cause.chapter.rung},
                       {"is_of_host", cause.on_host != nullptr},
                       {"is_of_timeline", cause.on_host != nullptr || is_only_of_libraries(cause)},
                       {"forms", json_of(cause.forms)}};
  }
  return by_id;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): a crash fails the docs' build, as it should.
int main(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "--counters") {
    std::cout << nlohmann::json(casebook::diagnose::counters_to_collect(""));
  } else {
    std::cout << json_of(casebook::diagnose::causes());
  }
}
