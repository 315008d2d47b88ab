// The harness's validation and timer as C functions, so that record.py can time the library,
// cuBLAS, CUB and PyTorch in one process and on one clock. Each function answers in JSON.
#include <nlohmann/json.hpp>

#include "casebook/harness.hpp"
#include "casebook/support/summary.hpp"
#include "cases/column-histogram/case.hpp"
#include "cases/layer-norm/case.hpp"
#include "cases/long-argmax/case.hpp"
#include "cases/pairwise-distance/case.hpp"
#include "cases/row-sums/case.hpp"
#include "cases/tile-transpose/case.hpp"
#include "common/harness/machine.hpp"
#include "common/harness/validation.hpp"

namespace casebook {
namespace {

using Json = nlohmann::json;
using Contenders = std::map<std::string, Enqueue>;

constexpr int warm_ups = 2;
constexpr int samples = 15;

Timer& shared_timer() {
  static Timer timer(open_device(0));
  return timer;
}

Case case_at(const std::string& name, const std::vector<unsigned>& shape) {
  const unsigned rows = shape.at(0);
  const unsigned columns = shape.at(1);
  if (name == "row-sums") {
    return row_sums::definition().at({rows, columns});
  }
  if (name == "tile-transpose") {
    return tile_transpose::definition().at({rows, columns});
  }
  if (name == "column-histogram") {
    return column_histogram::definition().at({rows, columns, shape.at(2)});
  }
  if (name == "long-argmax") {
    return long_argmax::definition().at({rows, columns});
  }
  if (name == "layer-norm") {
    return layer_norm::definition().at({rows, columns});
  }
  if (name == "pairwise-distance") {
    return pairwise_distance::definition().at({rows, columns, shape.at(2)});
  }
  throw std::invalid_argument("the library has no general function from " + name);
}

// The optimized rung and each peer that takes the problem. A wrong one throws.
Contenders validated(const Case& subject, Bench& bench) {
  const BindVariant bind = subject.sizes.front().load(bench);
  check(cudaDeviceSynchronize(), "compute the inputs and the reference answer");
  Contenders contenders;
  for (const Variant& variant : subject.variants) {
    if (variant.experiment || (variant.role != Role::optimized && variant.role != Role::peer)) {
      continue;
    }
    if (!variant.left_out.empty()) {
      throw std::runtime_error(variant.name + " cannot be compared: " + variant.left_out);
    }
    if (const Enqueue enqueue = bind(variant.name).enqueue) {
      const std::string failure =
          Validation(bench, shared_timer(), variant.role).before_timing(enqueue);
      if (!failure.empty()) {
        throw std::runtime_error(variant.name + " " + failure);
      }
      contenders[variant.name] = enqueue;
    }
  }
  return contenders;
}

// They take turns, so that a drift of the clocks reaches them all alike.
Json median_times(const Contenders& contenders) {
  std::map<std::string, std::vector<double>> times;
  for (int sample = -warm_ups; sample < samples; ++sample) {
    for (const auto& [name, enqueue] : contenders) {
      const double time_us = shared_timer().sample_us(enqueue);
      if (sample >= 0) {
        // A launch that the host was slow to queue, or that waits for the GPU, has no true time.
        if (auto& own = times[name]; !shared_timer().gate_timed_out()) {
          own.push_back(time_us);
        }
      }
    }
  }
  Json medians;
  for (const auto& [name, own] : times) {
    if (2 * own.size() < samples) {
      throw std::runtime_error(name + " could not be queued before its clock started");
    }
    medians[name] = median(own);
  }
  return medians;
}

// Valid until the next call.
const char* answer_of(const std::function<Json()>& work) {
  static std::string text;
  try {
    text = work().dump();
  } catch (const std::exception& error) {
    text = Json{{"error", error.what()}}.dump();
  }
  return text.c_str();
}

}  // namespace

extern "C" const char* casebook_open() {
  return answer_of([] {
    const Timer& timer = shared_timer();
    return Json{{"machine", describe_machine(timer.device())},
                {"stream", reinterpret_cast<std::uintptr_t>(timer.stream())}};
  });
}

// The request has a `case`, a `shape`, and the names of the caller's own peers, its `guests`.
// `launch_guest` queues one of those on the timer's stream.
extern "C" const char* casebook_compare(const char* request, void (*launch_guest)(const char*)) {
  return answer_of([&] {
    const Json asked = Json::parse(request);
    Bench bench(shared_timer());
    Contenders contenders = validated(case_at(asked.at("case"), asked.at("shape")), bench);
    for (const std::string& name : asked.at("guests").get<std::vector<std::string>>()) {
      contenders[name] = [=](cudaStream_t) { launch_guest(name.c_str()); };
    }
    return median_times(contenders);
  });
}

}  // namespace casebook
