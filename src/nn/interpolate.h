#pragma once

#include <optional>
#include <string_view>

#include "tensor/tensor.h"

namespace tensorlane::nn {

using ScaleFactors = InlineVector<double, kMaxRank>;

/// PyTorch's arguments. Exactly one of the first two is given, with one value or one per dim.
struct Interpolation {
  std::optional<Dims> size = std::nullopt;
  std::optional<ScaleFactors> scale_factors = std::nullopt;
  std::string_view mode = "nearest";
  bool align_corners = false;
  bool recompute_scale_factor = false;
  bool antialias = false;
};

/// Resizes the one to three dims after the first two.
Tensor interpolate(const Tensor& input, const Interpolation& how);

}  // namespace tensorlane::nn
