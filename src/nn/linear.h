// Functions that map features or indices to features.
#pragma once

#include <optional>

#include "tensor/tensor.h"

namespace tensorlane::nn {

/// `input` times the transpose of `weight`, plus `bias`.
Tensor linear(const Tensor& input, const Tensor& weight, const Tensor* bias = nullptr);

/// The rows of `weight` at the indices. Those whose norm exceeds `max_norm` are scaled down to it.
Tensor embedding(const Tensor& indices, const Tensor& weight,
                 std::optional<double> max_norm = std::nullopt, double norm_type = 2);

/// With -1 classes, there is one more than the largest index.
Tensor one_hot(const Tensor& indices, int64_t classes = -1);

}  // namespace tensorlane::nn
