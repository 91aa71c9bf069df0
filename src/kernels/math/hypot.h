// sqrt(x^2 + y^2) without overflow or underflow.
#pragma once

#include "kernels/math/lanes.h"

namespace tensorlane::kernels::math {

namespace detail {

/// A sum of squares this large has lost nothing that matters to underflow.
template <class T>
inline constexpr T kSafeSquare = by_type<T>(0x1p-100f, 0x1p-960);

template <class T>
inline constexpr T kSquareRescale = by_type<T>(0x1p100f, 0x1p600);

/// x^2 + y^2 = sum / scale^2, where the scale is 1 unless the plain sum is unsafe.
template <class T>
struct ScaledSquares {
  Vec<T> sum;
  Vec<T> scale;
};

/// The sum is infinite if either argument is, even when the other is NaN.
template <class T>
HWY_INLINE ScaledSquares<T> scaled_squares(Vec<T> x, Vec<T> y) {
  const Vec<T> plain = x * x + y * y;
  const Vec<T> infinity = constant<kInfinity<T>>();
  Vec<T> scale = hn::IfThenElse(plain == infinity, constant<1 / kSquareRescale<T>>(), one<T>());
  scale = hn::IfThenElse(plain < constant<kSafeSquare<T>>(), constant<kSquareRescale<T>>(), scale);
  const Vec<T> sum = (x * scale) * (x * scale) + (y * scale) * (y * scale);
  return {hn::IfThenElse(hn::Or(is_infinite(x), is_infinite(y)), infinity, sum), scale};
}

template <class T>
HWY_NOINLINE Vec<T> hypot_general(Vec<T> x, Vec<T> y) {
  const auto [sum, scale] = scaled_squares(x, y);
  return hn::Sqrt(sum) / scale;
}

}  // namespace detail

template <class T>
HWY_INLINE Vec<T> hypot(Vec<T> x, Vec<T> y) {
  const Vec<T> sum = x * x + y * y;
  if (HWY_UNLIKELY((any_outside<detail::kSafeSquare<T>, kInfinity<T>>(sum)))) {
    return detail::hypot_general(x, y);
  }
  return hn::Sqrt(sum);
}

}  // namespace tensorlane::kernels::math
