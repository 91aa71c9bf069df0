// Ops on any number of operands, which are all broadcast and promoted together. Each is a chain of
// binary ops that runs as one pass.
#pragma once

#include <span>

#include "ops/elementwise.h"

namespace tensorlane {

/// `op` is add, mul, maximum or minimum.
Tensor combine_all(Op op, std::span<const Operand> operands,
                   const ElementwiseOptions& options = {});

/// The sum as floats, divided once by the number of operands.
Tensor mean_of_all(std::span<const Operand> operands, const ElementwiseOptions& options = {});

}  // namespace tensorlane
