// Filters that work along one dim at a time. Pooling and resizing differ only in their tables.
#pragma once

#include <span>

#include "kernels/nn/resample.h"
#include "tensor/tensor.h"

namespace tensorlane::nn {

/// For each position along one dim of a result, the input positions that it combines.
class AxisFilter {
 public:
  /// A filter that leaves its dim as it is.
  AxisFilter() = default;

  /// Sums of at most `taps` weighted neighbours, whose weights start as 0.
  static AxisFilter weighted(int64_t size, int64_t taps);
  static AxisFilter maximum(int64_t size, int64_t dilation);

  /// Sets a position's window, and returns its weights if it has any.
  std::span<double> set_window(int64_t position, int64_t first, int64_t count);

  /// Gives every element of a position's window this weight.
  void set_uniform(int64_t position, int64_t first, int64_t count, double weight);

  /// 0 for a filter that does nothing.
  int64_t size() const { return size_; }

  /// The filter for a kernel. It borrows from this and from `weights`, which it sets.
  kernels::Filter table(DType dtype, Tensor& weights) const;

 private:
  int64_t size_ = 0;
  int64_t taps_ = 0;  // 0 for the maximum.
  int64_t dilation_ = 1;
  Tensor windows_;
  Tensor weights_;
};

/// Applies a filter to each dim after the first two, in `dtype`. The result is new, and has the
/// input's format.
Tensor filter_separably(const Tensor& input, DType dtype, std::span<const AxisFilter> filters);

/// The same in float32 and in one pass, for two filters that each interpolate linearly.
Tensor blend_bilinearly(const Tensor& images, std::span<const AxisFilter> filters);

}  // namespace tensorlane::nn
