// Sorting and selection. Both are stable, with NaN largest and the two zeros equal.
#pragma once

#include <optional>

#include "ops/values_and_indices.h"
#include "tensor/operand.h"

namespace tensorlane {

ValuesAndIndices sort(const Tensor& input, int64_t dim = -1, bool descending = false);

/// As `sort`, without the indices.
Tensor sorted(const Tensor& input, int64_t dim = -1, bool descending = false);

ValuesAndIndices topk(const Tensor& input, int64_t count, int64_t dim = -1, bool largest = true);

/// The lower of two middle elements, or NaN if there is one.
Tensor median(const Tensor& input);
ValuesAndIndices median(const Tensor& input, int64_t dim, bool keepdim = false);

/// Where each value would go in the last dim of `sequence`: before its equals, or with `right`
/// after them. The sequence is a vector, or has the values' leading dims.
Tensor searchsorted(const Tensor& sequence, const Operand& values, bool right = false);

}  // namespace tensorlane
