#include "kernels/nn/standardize.h"

#include <algorithm>
#include <cmath>

#include "kernels/bytes.h"
#include "kernels/kernel.h"
#include "types/element.h"

namespace tensorlane::kernels {
namespace {

/// Rows that are few and short enough to stay in the L1 cache between the passes over them.
constexpr size_t kBlockRows = 32;
constexpr size_t kBlockElements = 4096;

/// The mean is `center + correction`, which one number would round too coarsely when it is large.
template <class T>
void scale_row(std::byte* out, const std::byte* in, size_t bytes, T center, T correction, T scale,
               Standardization how) {
  HWY_UNROLL(1)
  for (size_t at = 0; at < bytes; at += kVectorBytes) {
    Vec<T> value = (load_bytes<T>(in + at) - splat(center) - splat(correction)) * splat(scale);
    if (how.weight != nullptr) value *= load_bytes<T>(how.weight + at);
    if (how.bias != nullptr) value += load_bytes<T>(how.bias + at);
    if (HWY_UNLIKELY(bytes - at < kVectorBytes))
      return store_first(as<uint8_t>(value), as<uint8_t>(value), out + at, bytes - at);
    store_bytes(value, out + at);
  }
}

template <class T>
void standardize_block(std::byte* out, Rows rows, const Standardization& how) {
  alignas(kStepBytes) T centers[kBlockRows + kStepBytes / sizeof(T)];
  alignas(kStepBytes) T sums[2 * kBlockRows + kStepBytes / sizeof(T)];
  const auto length = static_cast<T>(rows.length);
  if (how.centers) {
    fold_kernel(Fold::kSum, dtype_of<T>()).along(reinterpret_cast<std::byte*>(centers), rows);
    HWY_UNROLL(1)
    for (size_t row = 0; row < rows.count; ++row) centers[row] /= length;
    rows.centers = reinterpret_cast<const std::byte*>(centers);
  }
  fold_kernel(how.centers ? Fold::kDeviations : Fold::kSumOfSquares, dtype_of<T>())
      .along(reinterpret_cast<std::byte*>(sums), rows);
  for (size_t row = 0; row < rows.count; ++row, out += rows.stride) {
    const T correction = how.centers ? sums[2 * row] / length : 0;
    const T square = sums[how.centers ? 2 * row + 1 : row] / length - correction * correction;
    scale_row<T>(out, rows.row(row), rows.length * sizeof(T), how.centers ? centers[row] : 0,
                 correction, 1 / std::sqrt(std::max<T>(square, 0) + static_cast<T>(how.eps)), how);
  }
}

}  // namespace

void standardize(DType dtype, std::byte* out, const Rows& rows, const Standardization& how) {
  const size_t together = std::clamp<size_t>(kBlockElements / rows.length, 1, kBlockRows);
  for (size_t row = 0; row < rows.count; row += together) {
    (dtype == DType::kFloat32
         ? standardize_block<float>
         : standardize_block<double>)(out + (rows.row(row) - rows.data),
                                      {rows.row(row), rows.stride,
                                       std::min(together, rows.count - row), rows.length},
                                      how);
  }
}

}  // namespace tensorlane::kernels
