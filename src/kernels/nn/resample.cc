#include "kernels/nn/resample.h"

#include <array>
#include <limits>

#include "kernels/bytes.h"
#include "kernels/intrinsics.h"

namespace tensorlane::kernels {
namespace {

constexpr size_t kWideVectors = 4;

template <class T, bool kIsMaximum, size_t kVectors>
HWY_INLINE std::array<Vec<T>, kVectors> combine(const std::byte* in, size_t step, size_t count,
                                                const T* weights) {
  std::array<Vec<T>, kVectors> results;
  results.fill(kIsMaximum ? constant<-std::numeric_limits<T>::infinity()>() : hn::Zero(Tag<T>()));
  HWY_UNROLL(1)
  for (size_t tap = 0; tap < count; ++tap, in += step) {
    HWY_UNROLL(4)
    for (size_t i = 0; i < kVectors; ++i) {
      const Vec<T> values = load_bytes<T>(in + i * kVectorBytes);
      if constexpr (kIsMaximum) {
        // A lane of ones is a NaN, which `pseudo_max` then keeps.
        results[i] = hn::Or(pseudo_max(results[i], values),
                            hn::VecFromMask(Tag<T>(), hn::Ne(values, values)));
      } else {
        results[i] += values * splat(weights[tap]);
      }
    }
  }
  return results;
}

template <class T, bool kIsMaximum>
void resample(std::byte* out, const std::byte* in, size_t pitch, size_t bytes, Filter filter) {
  const size_t step = pitch * filter.dilation;
  for (size_t line = 0; line < filter.count; ++line, out += pitch) {
    const Window window = filter.windows[line];
    const std::byte* const first = in + window.first * pitch;
    const auto* weights = reinterpret_cast<const T*>(filter.weights + line * filter.weight_stride);
    size_t at = 0;
    for (; at + kWideVectors * kVectorBytes <= bytes; at += kWideVectors * kVectorBytes) {
      const auto wide =
          combine<T, kIsMaximum, kWideVectors>(first + at, step, window.count, weights);
      HWY_UNROLL(4)
      for (size_t i = 0; i < kWideVectors; ++i) store_bytes(wide[i], out + at + i * kVectorBytes);
    }
    for (; at < bytes; at += kVectorBytes) {
      const Bytes last =
          as<uint8_t>(combine<T, kIsMaximum, 1>(first + at, step, window.count, weights)[0]);
      bytes - at >= kVectorBytes ? store_bytes(last, out + at)
                                 : store_first(last, last, out + at, bytes - at);
    }
  }
}

}  // namespace

void resample_lines(DType dtype, std::byte* out, const std::byte* in, size_t pitch, size_t bytes,
                    const Filter& filter) {
  const bool is_maximum = filter.weights == nullptr;
  const auto run = dtype == DType::kFloat32
                       ? (is_maximum ? resample<float, true> : resample<float, false>)
                       : (is_maximum ? resample<double, true> : resample<double, false>);
  run(out, in, pitch, bytes, filter);
}

}  // namespace tensorlane::kernels
