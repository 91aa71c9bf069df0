// The engine behind every op that takes index tensors or masks.
#pragma once

#include "tensor/tensor.h"

namespace tensorlane {

/// Some elements of a tensor's storage: those of a layout, each moved on by an offset.
struct Selection {
  Layout base;     // Has stride 0 along the dims that only the offsets span.
  Tensor offsets;  // Contiguous int32, in elements. It broadcasts to the base's shape.
};

enum class NegativeIndices : uint8_t { kCountFromEnd, kRefused };

/// The offsets of these indices along a dim of `input`, in the index's shape and on the input's
/// device. Throws unless they are integers within range.
Tensor offsets_along(const Tensor& input, size_t dim, const Tensor& index,
                     NegativeIndices negatives);

/// The row-major positions of a tensor's nonzero elements, as int32.
Tensor nonzero_positions(const Tensor& input);

/// A new contiguous tensor with the selected elements.
Tensor read_selection(const Tensor& input, const Selection& selection);

enum class Store : uint8_t { kOverwrite, kAdd };

/// Stores values, which are cast and broadcast, as if they had been copied first. Where an element
/// is selected more than once, the last value in row-major order stays.
void write_selection(const Tensor& target, const Selection& selection, const Tensor& values,
                     Store store);

}  // namespace tensorlane
