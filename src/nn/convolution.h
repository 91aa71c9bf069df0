#pragma once

#include <optional>

#include "tensor/tensor.h"

namespace tensorlane::nn {

/// Each list has one value, or one per dim.
struct Convolving {
  Dims stride = {1};
  std::optional<Dims> padding = Dims{0};  // Absent for as much as keeps the size.
  Dims dilation = {1};
  int64_t groups = 1;
};

/// Cross-correlates images, as [N, C, H, W] or [C, H, W], with a weight [out, C / groups, h, w].
/// The result is channels-last if either of them is.
Tensor conv2d(const Tensor& input, const Tensor& weight, const Tensor* bias = nullptr,
              const Convolving& how = {});

}  // namespace tensorlane::nn
