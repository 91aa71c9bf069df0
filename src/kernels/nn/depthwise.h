// Convolution of each channel with a kernel of its own. This header does not include Highway.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "types/dtype.h"

namespace tensorlane::kernels {

/// The kernel reads, but does not write, a row's pixels in whole groups of this many.
inline constexpr size_t kDepthwisePixels = 8;

/// The steps between windows that are fastest.
inline constexpr size_t kNarrowPixelBytes = 16;
inline constexpr size_t kWidePixelBytes = 128;

/// One row of output pixels, in which a pixel's channels are a span. All distances are in bytes.
struct DepthwiseRow {
  std::byte* out;
  size_t out_step;
  const std::byte* in;
  size_t in_step;                  // Between the windows of neighbouring output pixels.
  std::span<const uint32_t> taps;  // Where a window's pixels lie in it.
  const std::byte* weights;        // The channels of each tap.
  size_t weight_step;
  const std::byte* bias;
  size_t pixels;
  size_t channel_bytes;  // A multiple of 16.
};

/// The dtype is float32 or float64.
void convolve_depthwise(DType dtype, const DepthwiseRow& row);

}  // namespace tensorlane::kernels
