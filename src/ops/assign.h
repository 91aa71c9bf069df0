// Ops that overwrite a tensor's elements.
#pragma once

#include "tensor/operand.h"

namespace tensorlane {

/// Writes `source`, cast and broadcast, into `target`, as if the source had been copied first.
/// A scalar must fit the target's dtype.
void assign(const Tensor& target, const Operand& source);

}  // namespace tensorlane
