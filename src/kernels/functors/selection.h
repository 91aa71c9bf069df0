// Ops whose result is one of their operands.
#pragma once

#include <array>
#include <type_traits>

#include "kernels/op_table.h"

namespace tensorlane::kernels::functors {

/// The larger or smaller operand, or `a` if either is NaN.
template <bool kLarger, class V>
HWY_INLINE V extreme_or_first(V a, V b) {
  using T = hn::TFromV<V>;
  if constexpr (std::is_floating_point_v<T>) {
    return kLarger ? pseudo_max(a, b) : pseudo_min(a, b);
  } else if constexpr (sizeof(T) == 8) {
    return hn::IfThenElse(kLarger ? less(a, b) : less(b, a), b, a);
  } else {
    return kLarger ? hn::Max(a, b) : hn::Min(a, b);
  }
}

template <bool kLarger>
struct Extreme : Hot {
  template <class V>
  HWY_INLINE V operator()(V a, V b) const {
    const V chosen = extreme_or_first<kLarger>(a, b);
    if constexpr (std::is_integral_v<hn::TFromV<V>>) {
      return chosen;
    } else {
      // A lane of all ones is a NaN.
      return hn::Or(chosen, hn::VecFromMask(hn::DFromV<V>(), hn::Ne(b, b)));
    }
  }
};

using Maximum = Extreme<true>;
using Minimum = Extreme<false>;

template <bool kLarger>
struct ExtremeNumber {
  template <class T>
    requires std::is_integral_v<T>
  static constexpr Kernel kKernel = Map<Extreme<kLarger>, T, 2>::kKernel;

  template <class V>
  HWY_INLINE V operator()(V a, V b) const {
    return hn::IfThenElse(hn::Ne(a, a), b, extreme_or_first<kLarger>(a, b));
  }
};

using Fmax = ExtremeNumber<true>;
using Fmin = ExtremeNumber<false>;

struct Clamp : Hot {
  template <class V>
  HWY_INLINE V operator()(V value, V low, V high) const {
    return Minimum()(Maximum()(value, low), high);
  }
};

/// Selects whole elements, so one kernel serves every dtype of a size.
struct Where {
  /// Widens bools into `kVectors` masks for elements of `kSize` bytes.
  template <size_t kSize, size_t kVectors>
  static HWY_INLINE std::array<Bytes, kVectors> widened_masks(const std::byte* bools) {
    std::array<Bytes, kVectors> masks;
    if constexpr (kSize == 1) {
      for (size_t i = 0; i < kVectors; ++i) {
        masks[i] = as<uint8_t>(hn::Neg(load_bytes<int8_t>(bools + i * kVectorBytes)));
      }
    } else {
      using Half = Word<kSize / 2>;
      const auto halves = widened_masks<kSize / 2, (kVectors + 1) / 2>(bools);
      for (size_t i = 0; i < kVectors; ++i) {
        const Vec<Half> half = as<Half>(halves[i / 2]);
        masks[i] = as<uint8_t>(i % 2 == 0 ? hn::InterleaveLower(Tag<Half>(), half, half)
                                          : hn::InterleaveUpper(Tag<Half>(), half, half));
      }
    }
    return masks;
  }

  template <size_t kSize>
  static void run_steps(std::byte* out, const Source* given, size_t steps) {
    constexpr size_t kVectors = kStepBytes / kVectorBytes;
    std::array<Source, 3> sources = {given[0], given[1], given[2]};
    for (; steps != 0; --steps, out += kStepBytes) {
      const auto masks = widened_masks<kSize, kVectors>(sources[0].data);
      for (size_t i = 0; i < kVectors; ++i) {
        const Bytes yes = load_bytes(sources[1].data + i * kVectorBytes);
        const Bytes no = load_bytes(sources[2].data + i * kVectorBytes);
        store_bytes(hn::IfVecThenElse(masks[i], yes, no), out + i * kVectorBytes);
      }
      for (Source& source : sources) source.data += source.stride * (kStepBytes / kSize);
    }
  }

  template <class T>
  static constexpr Kernel kKernel = {run_steps<sizeof(T)>, std::countr_zero(kStepBytes / sizeof(T)),
                                     3, sizeof(T)};
};

}  // namespace tensorlane::kernels::functors
