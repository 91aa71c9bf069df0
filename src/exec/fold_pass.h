// Reduces a program's value along some dims, without storing that value.
#pragma once

#include "exec/program.h"
#include "kernels/fold.h"

namespace tensorlane {

using kernels::Fold;

/// Folds `value` over those dims of `shape` where `kept_shape` has 1. The shape must not be empty,
/// and the program must have no output yet. The result is a vector in row-major order. Its dtype is
/// one that holds the results, and may be wider than the value's. `Fold::kDeviations` takes
/// `centers`, one of the value's dtype for each result and in the same order.
Tensor run_fold_pass(Program& program, Program::Value value, const Dims& shape,
                     const Dims& kept_shape, Fold fold, const std::byte* centers = nullptr);

/// Whether a tensor is so short and plain that planning a fold would take longer than running it.
bool is_short_float_span(const Tensor& tensor);

/// Folds all of such a tensor, paired with `others` if the fold takes pairs, into a 0-d one.
Tensor fold_short_span(Fold fold, const Tensor& tensor, const std::byte* others = nullptr);

}  // namespace tensorlane
