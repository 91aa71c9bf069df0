#include "kernels/nn/depthwise.h"

#include <array>

#include "kernels/bytes.h"

namespace tensorlane::kernels {
namespace {

template <class T>
void convolve(DepthwiseRow row) {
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
        HWY_UNROLL(8)
        for (size_t i = 0; i < kDepthwisePixels; ++i)
          sums[i] += weight * load_bytes<T>(window + tap + i * row.in_step);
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
  dtype == DType::kFloat32 ? convolve<float>(row) : convolve<double>(row);
}

}  // namespace tensorlane::kernels
