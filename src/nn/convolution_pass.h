// The two ways to compute a convolution.
#pragma once

#include "kernels/copy.h"
#include "nn/operands.h"

namespace tensorlane::nn {

/// All have data. The result is dense in its format, and float32 or float64. The bias is a
/// contiguous vector of that dtype.
struct Convolution {
  const Tensor& input;
  const Tensor& weight;
  const Tensor& bias;
  const Tensor& result;
  Sliding down;
  Sliding across;
  size_t groups;
  bool channels_last;
};

/// Copies between planes of [channels, pixels], in the order in which the target lies in memory.
inline void copy_channels(kernels::TargetPlane to, kernels::SourcePlane from, size_t channels,
                          size_t pixels, size_t itemsize, bool to_channels_last) {
  if (to_channels_last) {
    std::swap(to.row_stride, to.column_stride);
    std::swap(from.row_stride, from.column_stride);
    std::swap(channels, pixels);
  }
  kernels::copy_plane(to, from, channels, pixels, itemsize);
}

/// Multiplies the weight by the input's patches, which are gathered a block at a time.
void convolve_by_products(const Convolution& convolution);

/// For as many groups as there are input and output channels.
void convolve_depthwise(const Convolution& convolution);

}  // namespace tensorlane::nn
