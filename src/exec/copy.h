// Moving elements between tensors. The callers have checked shapes, devices and overlap.
#pragma once

#include "tensor/operand.h"
#include "tensor/tensor.h"

namespace tensorlane {

/// Writes `source`, cast and broadcast, into `target`, which it does not overlap.
void write_elements(const Tensor& target, const Operand& source);

/// A new tensor with the elements of `source`, and the strides that PyTorch would give it.
Tensor copy_as(const Tensor& source, ValueType type, MemoryFormat format = MemoryFormat::kPreserve);

/// The elements as a contiguous, strong tensor of this dtype, which is a copy only if it must be.
Tensor contiguous_as(const Tensor& source, DType dtype);

/// Whether writing `target` elementwise could change an element of `source` before it is read.
bool clobbers(const Tensor& target, const Tensor& source);

/// A view in which each expanded dim has size 1.
Tensor without_repeats(const Tensor& source);

/// A copy that shows the same elements, but stores those of an expanded dim only once.
Tensor compact_copy(const Tensor& source, DType dtype);

}  // namespace tensorlane
