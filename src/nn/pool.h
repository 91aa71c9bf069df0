// Pooling of images, as [N, C, H, W] or [C, H, W]. Each list has one value, or one per dim.
#pragma once

#include <optional>

#include "tensor/tensor.h"

namespace tensorlane::nn {

struct Pooling {
  Dims kernel;
  std::optional<Dims> stride = std::nullopt;  // The kernel's size by default.
  Dims padding = {0};
  Dims dilation = {1};  // For the maximum alone.
  bool ceil_mode = false;
};

Tensor max_pool2d(const Tensor& input, const Pooling& pooling);
Tensor avg_pool2d(const Tensor& input, const Pooling& pooling, bool count_include_pad = true,
                  std::optional<int64_t> divisor = std::nullopt);
Tensor adaptive_avg_pool2d(const Tensor& input, const Dims& size);

/// Averages every dim after the first two down, or up, to the result's shape.
Tensor adaptive_average(const Tensor& input, const Dims& shape);

}  // namespace tensorlane::nn
