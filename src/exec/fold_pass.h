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

}  // namespace tensorlane
