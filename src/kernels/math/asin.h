// The arcsine and arccosine.
#pragma once

#include "kernels/math/atan.h"

namespace tensorlane::kernels::math {

namespace detail {

/// Up to 1/2, the arcsine of `size`. Above that, half of its arccosine.
template <class T>
HWY_INLINE Vec<T> reduced_asin(Vec<T> size, Mask<T> is_large) {
  const Vec<T> half = constant<T(0.5)>();
  const Vec<T> rest = half - half * size;
  const Vec<T> square = hn::IfThenElse(is_large, rest, size * size);
  const Vec<T> sine = hn::IfThenElse(is_large, hn::Sqrt(rest), size);
  return sine + (sine * square) * polynomial<kAsin<T>>(square);
}

}  // namespace detail

template <class T>
HWY_INLINE Vec<T> asin(Vec<T> x) {
  const Mask<T> is_large = hn::Abs(x) > constant<T(0.5)>();
  const Vec<T> angle = detail::reduced_asin(hn::Abs(x), is_large);
  return hn::Or(hn::IfThenElse(is_large, detail::half_pi<T>() - (angle + angle), angle),
                sign_bit(x));
}

template <class T>
HWY_INLINE Vec<T> acos(Vec<T> x) {
  const Mask<T> is_large = hn::Abs(x) > constant<T(0.5)>();
  const Vec<T> angle = hn::Xor(detail::reduced_asin(hn::Abs(x), is_large), sign_bit(x));
  const Vec<T> half_pi = detail::half_pi<T>();
  const Vec<T> pi_if_negative = half_pi - hn::Or(half_pi, sign_bit(x));
  return hn::IfThenElse(is_large, pi_if_negative + (angle + angle), half_pi - angle);
}

}  // namespace tensorlane::kernels::math
