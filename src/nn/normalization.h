// Functions that scale values by their statistics or their norm.
#pragma once

#include <optional>

#include "tensor/tensor.h"

namespace tensorlane::nn {

/// What normalized values are multiplied by, and what is then added. Either may be null.
struct Affine {
  const Tensor* weight = nullptr;
  const Tensor* bias = nullptr;
};

/// These two normalize over the last dims, which must have the shape `normalized`.
Tensor layer_norm(const Tensor& input, const Dims& normalized, Affine affine = {},
                  double eps = 1e-5);
Tensor rms_norm(const Tensor& input, const Dims& normalized, const Tensor* weight = nullptr,
                std::optional<double> eps = std::nullopt);

/// Normalizes each channel of dim 1. Without the two statistics, it takes those of the batch.
Tensor batch_norm(const Tensor& input, const Tensor* running_mean, const Tensor* running_variance,
                  Affine affine = {}, double eps = 1e-5);

/// Divides by the vector norm over `dims`, or by `eps` if that is larger.
Tensor normalize(const Tensor& input, double power = 2, const Dims& dims = {1}, double eps = 1e-12);

Tensor cosine_similarity(const Tensor& a, const Tensor& b, int64_t dim = 1, double eps = 1e-8);

}  // namespace tensorlane::nn
