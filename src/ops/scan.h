// Ops along one dim whose result has the input's shape. A `dtype` casts the input first.
#pragma once

#include <optional>

#include "tensor/tensor.h"

namespace tensorlane {

Tensor cumsum(const Tensor& input, int64_t dim, std::optional<DType> dtype = std::nullopt);
Tensor cumprod(const Tensor& input, int64_t dim, std::optional<DType> dtype = std::nullopt);
Tensor softmax(const Tensor& input, int64_t dim, std::optional<DType> dtype = std::nullopt);
Tensor log_softmax(const Tensor& input, int64_t dim, std::optional<DType> dtype = std::nullopt);

}  // namespace tensorlane
