// The arctangent, of one argument or two.
#pragma once

#include <numbers>

#include "kernels/math/coefficients.h"
#include "kernels/math/lanes.h"

namespace tensorlane::kernels::math {

namespace detail {

template <class T>
HWY_INLINE Vec<T> half_pi() {
  return constant<std::numbers::pi_v<T> / 2>();
}

/// The angle in [0, pi/2] whose tangent, or cotangent where `steep`, is a ratio in [0, 1].
template <class T>
HWY_INLINE Vec<T> first_quadrant_angle(Vec<T> ratio, Mask<T> steep) {
  return hn::Abs(hn::IfThenElseZero(steep, half_pi<T>()) - odd_series<kAtan<T>>(ratio));
}

}  // namespace detail

template <class T>
HWY_INLINE Vec<T> atan(Vec<T> x) {
  const Vec<T> size = hn::Abs(x);
  const Vec<T> ratio = pseudo_min(size, one<T>() / size);
  return hn::Or(detail::first_quadrant_angle(ratio, size > one<T>()), sign_bit(x));
}

/// The angle of the point (x, y), in [-pi, pi].
template <class T>
HWY_INLINE Vec<T> atan2(Vec<T> y, Vec<T> x) {
  // The operands are ordered so that a NaN in either reaches the ratio.
  const Vec<T> rise = hn::Abs(y);
  const Vec<T> run = hn::Abs(x);
  Vec<T> ratio = pseudo_min(rise, run) / pseudo_max(run, rise);
  if (HWY_UNLIKELY(any<T>(hn::IsNaN(ratio)))) {
    // Two zeros lie on the x axis, and two infinities on the diagonal.
    ratio = hn::IfThenElse(rise == run, hn::IfThenElseZero(run > zero<T>(), one<T>()), ratio);
  }
  const Vec<T> angle = detail::first_quadrant_angle(ratio, rise > run);
  const Vec<T> half_pi = detail::half_pi<T>();
  const Vec<T> pi_if_left = half_pi - hn::Or(half_pi, sign_bit(x));
  return hn::Or(hn::Abs(pi_if_left - angle), sign_bit(y));
}

}  // namespace tensorlane::kernels::math
