// Softmax on a block that stays in cache between its passes. This header does not include Highway.
#pragma once

#include <cstddef>

#include "kernels/fold.h"

namespace tensorlane::kernels {

enum class SoftmaxKind : uint8_t { kPlain, kLogarithm };

/// Normalizes each row, or each column, into `out`, which has the rows' stride and may be the same
/// memory unless the logarithm is wanted. The dtype is float32 or float64. A line whose largest
/// element is not finite becomes NaN. Across rows, their length is bound by `kMaxAcrossBytes`.
void softmax_along(SoftmaxKind kind, DType dtype, std::byte* out, const Rows& rows);
void softmax_across(SoftmaxKind kind, DType dtype, std::byte* out, const Rows& rows);

}  // namespace tensorlane::kernels
