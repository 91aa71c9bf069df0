// Comparisons of whole tensors.
#pragma once

#include "tensor/operand.h"

namespace tensorlane {

/// Whether both have the same shape and equal elements.
bool equal(const Tensor& a, const Tensor& b);

/// Whether a bool tensor holds only true.
bool holds_everywhere(const Tensor& condition);

}  // namespace tensorlane
