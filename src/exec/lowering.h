// Turns one elementwise op into program steps: its casts, its checks and its kernel.
#pragma once

#include <span>

#include "exec/program.h"
#include "schema/typing.h"
#include "tensor/operand.h"

namespace tensorlane {

struct ElementwiseCall {
  Op op;
  Typing typing;
  std::span<const Operand> operands;
  const Scalar* alpha = nullptr;  // Scales the second operand.
};

/// Makes the checks that need only the call's scalars. They apply even without data.
void check_scalars(const ElementwiseCall& call);

/// Whether the op's kernel on the operating dtype is all that the call needs, once every tensor
/// has that dtype.
bool needs_only_kernel(const ElementwiseCall& call);

/// Whether the call has checks that depend on its tensors' elements.
bool may_fail(const ElementwiseCall& call);

/// A bound on the values that such a call adds to a program, with the cast of its result, if it
/// cannot fail.
size_t most_values(const ElementwiseCall& call);

/// Appends the call. `values[i]` holds operand `i` if that is a tensor. The result may be wider
/// than the natural dtype, so that a sum can take it before it is rounded.
Program::Value lower(Program& program, const ElementwiseCall& call,
                     std::span<const Program::Value> values);

}  // namespace tensorlane
