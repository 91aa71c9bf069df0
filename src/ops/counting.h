// Which values occur, and how often.
#pragma once

#include <optional>

#include "tensor/tensor.h"

namespace tensorlane {

struct Unique {
  Tensor values;
  Tensor inverse;  // For each element or slice of the input, its index among the values.
  Tensor counts;
};

/// The distinct elements, or slices along `dim`, in sorted order. All NaNs count as one value. The
/// inverse is computed only if it is wanted.
Unique unique(const Tensor& input, std::optional<int64_t> dim = std::nullopt,
              bool wants_inverse = false);

/// How often each integer from 0 occurs in a vector, or the sum of the weights where it does.
Tensor bincount(const Tensor& input, const Tensor* weights = nullptr, int64_t min_length = 0);

}  // namespace tensorlane
