// Elementwise calls that are one run of one kernel, and so need no program.
#pragma once

#include <span>

#include "exec/lowering.h"

namespace tensorlane {

/// Does or records the commonest call, which needs no promotion or checks. Its tensors have one
/// strong dtype, and are spans of one shape or have no dims. Floats may meet real scalars too.
/// Without a `result` it writes to the first operand. Returns false, with nothing done, for any
/// other call.
bool try_plain(Op op, std::span<const Operand> operands, Tensor* result);

/// Does a checked call whose operands turn out to be scalars, and spans that need no cast.
bool try_single_kernel(const ElementwiseCall& call, const Tensor& target);

/// Whether this is the power 2 of floats, which `square` gives sooner and can fuse better.
bool is_square(Op op, std::span<const Operand> operands);

}  // namespace tensorlane
