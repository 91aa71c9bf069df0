#include "kernels/nn/depthwise.h"

#include <array>

#include "kernels/bytes.h"

namespace tensorlane::kernels {
namespace {

/// A step that is known, and not 0, spares an addition for each load.
template <class T, size_t kStep = 0>
void convolve(DepthwiseRow row) {
  if constexpr (kStep != 0) row.in_step = kStep;
  for (size_t first = 0; first < row.pixels; first += kDepthwisePixels) {
    for (size_t channel = 0; channel < row.channel_bytes; channel += kVectorBytes) {
      std::array<Vec<T>, kDepthwisePixels> sums;
      sums.fill(load_bytes<T>(row.bias + channel));
      const std::byte* const window = row.in + first * row.in_step + channel;
      const std::byte* weights = row.weights + channel;
      HWY_UNROLL(1)
      for (const uint32_t tap : row.taps) {
        const Vec<T> weight = load_bytes<T>(weights);
        weights += row.weight_step;
        const std::byte* const pixels = window + tap;
        HWY_UNROLL(8)
        for (size_t i = 0; i < kDepthwisePixels; ++i)
          sums[i] += weight * load_bytes<T>(pixels + i * row.in_step);
      }
      HWY_UNROLL(8)
      for (size_t i = 0; i < kDepthwisePixels; ++i) {
        if (first + i >= row.pixels) break;
        store_bytes(sums[i], row.out + (first + i) * row.out_step + channel);
      }
    }
  }
}

}  // namespace

void convolve_depthwise(DType dtype, const DepthwiseRow& row) {
  if (dtype == DType::kFloat64) return convolve<double>(row);
  switch (row.in_step) {
    case kNarrowPixelBytes: return convolve<float, kNarrowPixelBytes>(row);
    case kWidePixelBytes: return convolve<float, kWidePixelBytes>(row);
    default: return convolve<float>(row);
  }
}

}  // namespace tensorlane::kernels
