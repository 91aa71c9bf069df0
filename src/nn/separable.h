// Filters that work along one dim at a time. Pooling and resizing differ only in their tables.
#pragma once

#include <functional>
#include <span>

#include "kernels/nn/resample.h"
#include "tensor/tensor.h"

namespace tensorlane::nn {

/// For each position along one dim of a result, the input positions that it combines.
struct AxisFilter {
  int64_t size = 0;  // 0 leaves the dim as it is.
  int64_t taps = 0;  // The most weights that a window has. 0 takes the maximum instead of a sum.

  /// A position's window. It sets the window's weights, which start as 0.
  std::function<kernels::Window(int64_t position, double* weights)> window_at;
  int64_t dilation = 1;

  /// How many positions are tabulated at a time. A whole table could outweigh the result.
  int64_t band() const;
};

inline kernels::Window window(int64_t first, int64_t count) {
  return {static_cast<uint32_t>(first), static_cast<uint32_t>(count)};
}

/// Applies a filter to each dim after the first two, in `dtype`. The result is new, and has the
/// input's format.
Tensor filter_separably(const Tensor& input, DType dtype, std::span<const AxisFilter> filters);

/// The same in float32 and in one pass, for two filters that each interpolate linearly, and have
/// one band.
Tensor blend_bilinearly(const Tensor& images, std::span<const AxisFilter> filters);

}  // namespace tensorlane::nn
