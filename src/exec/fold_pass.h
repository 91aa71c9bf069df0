// Reduces a program's value along some dims, without storing that value.
#pragma once

#include <span>

#include "exec/program.h"
#include "kernels/fold.h"

namespace tensorlane {

using kernels::Fold;

/// Folds `value` over those dims of `shape` where `kept_shape` has 1. The shape must not be empty,
/// and the program must have no output yet. The result is a vector with the row-major results of
/// each fold in turn. Its dtype is one that holds them, and may be wider than the value's. Several
/// folds must all be sums of floats.
Tensor run_fold_pass(Program& program, Program::Value value, const Dims& shape,
                     const Dims& kept_shape, std::span<const Fold> folds);

}  // namespace tensorlane
