// Where the largest or smallest element is: the first NaN, or else the first of equals.
#pragma once

#include <optional>

#include "ops/values_and_indices.h"

namespace tensorlane {

enum class Extreme : uint8_t { kLargest, kSmallest };

/// Without a dim, the index is into the flattened input.
ValuesAndIndices find_extreme(Extreme extreme, const Tensor& input, std::optional<int64_t> dim,
                              bool keepdim = false);

}  // namespace tensorlane
