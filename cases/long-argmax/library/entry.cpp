#include "casebook/argmax.hpp"
#include "casebook/gpu/matrix_checks.hpp"
#include "casebook/gpu/memory.hpp"
#include "tuned.hpp"

namespace casebook {
namespace {

void check_columns(const MatrixChecks& checks, const char* name, size_t columns) {
  checks.at_least(name, columns, 1);
  checks.at_most(name, columns, INT32_MAX);
}

}  // namespace

size_t argmax_rows_scratch_bytes(size_t rows, size_t columns) {
  return with_room_to_align(row_pieces(rows, columns).partials(rows) * sizeof(u64));
}

void argmax_rows(DeviceMatrix<const float> matrix, DeviceSpan<std::int32_t> winners,
                 DeviceSpan<std::byte> scratch, cudaStream_t stream) {
  const MatrixChecks checks("argmax_rows");
  const Footprint read = checks.matrix("matrix", matrix);
  if (matrix.rows() == 0) {
    return;
  }
  check_columns(checks, "matrix.columns()", matrix.columns());
  const size_t scratch_bytes = argmax_rows_scratch_bytes(matrix.rows(), matrix.columns());
  checks.separate({checks.span("winners", winners, matrix.rows()),
                   checks.span("scratch", scratch, scratch_bytes)},
                  {read});
  long_argmax::launch_early_start(matrix, winners.data(), aligned_start(scratch),
                                  long_argmax::Overlap::where_possible, stream);
}

struct ArgmaxPlan::State {
  size_t rows;
  size_t columns;
  bool in_one_pass;
  DeviceBuffer<std::byte> scratch;
};

ArgmaxPlan::ArgmaxPlan(size_t rows, size_t columns) {
  if (rows > 0) {
    check_columns(MatrixChecks("ArgmaxPlan"), "columns", columns);
  }
  const bool in_one_pass = long_argmax::suits_one_pass(rows, columns);
  const size_t bytes =
      in_one_pass ? long_argmax::meetings_bytes(rows) : argmax_rows_scratch_bytes(rows, columns);
  state_ =
      std::make_unique<State>(State{rows, columns, in_one_pass, DeviceBuffer<std::byte>(bytes)});
  state_->scratch.zero();
}

ArgmaxPlan::ArgmaxPlan(ArgmaxPlan&& other) noexcept = default;
ArgmaxPlan& ArgmaxPlan::operator=(ArgmaxPlan&& other) noexcept = default;
ArgmaxPlan::~ArgmaxPlan() = default;

void ArgmaxPlan::run(DeviceMatrix<const float> matrix, DeviceSpan<std::int32_t> winners,
                     cudaStream_t stream) {
  const auto& [rows, columns, in_one_pass, scratch] = *state_;
  const MatrixChecks checks("ArgmaxPlan::run");
  const Footprint read = checks.matrix("matrix", matrix, rows, columns);
  checks.separate({checks.span("winners", winners, rows)}, {read});
  if (in_one_pass) {
    long_argmax::launch_one_pass(matrix, winners.data(), scratch.data(), stream);
  } else if (rows > 0) {
    long_argmax::launch_early_start(matrix, winners.data(), scratch.data(),
                                    long_argmax::Overlap::where_possible, stream);
  }
}

}  // namespace casebook
