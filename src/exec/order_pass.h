// Orders each line along the last dim of a tensor. The lines are contiguous, hold data and have a
// sortable dtype. Positions are int32.
#pragma once

#include "kernels/sort.h"
#include "tensor/tensor.h"

namespace tensorlane {

enum class Direction : uint8_t { kAscending, kDescending };

/// The sorted values. If `positions` is not null, it gets where each of them was.
Tensor sort_lines(const Tensor& lines, Direction direction, Tensor* positions);

/// The positions of the first `count` values in sorted order. That is at least 1, and less than the
/// lines' length.
Tensor first_in_lines(const Tensor& lines, int64_t count, Direction direction);

/// The first position of each line's lower median, or of a NaN, along a last dim of size 1.
Tensor median_in_lines(const Tensor& lines);

/// The elements at positions that one of those has found.
Tensor take_from_lines(const Tensor& lines, const Tensor& positions);

/// Where each value belongs in its sorted line, or in the only one. Both have the same dtype.
Tensor search_lines(const Tensor& sorted, const Tensor& values, bool after_equals);

}  // namespace tensorlane
