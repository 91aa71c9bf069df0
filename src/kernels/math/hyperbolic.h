// The hyperbolic functions and their inverses.
#pragma once

#include <numbers>

#include "kernels/math/exp.h"
#include "kernels/math/log.h"

namespace tensorlane::kernels::math {

namespace detail {

/// Where e^size is too large for the short path, both sinh and cosh are half of it.
template <class T>
HWY_INLINE Vec<T> or_half_exp(Vec<T> moderate, Vec<T> size) {
  constexpr T kLimit = kExpNormalLimit<T>;
  if (HWY_LIKELY((!any_outside<T(0), kLimit>(size)))) return moderate;
  return hn::IfThenElse(size < constant<kLimit>(), moderate, times_exp(constant<T(0.5)>(), size));
}

/// log(1 + excess), or for a size whose square leaves 1 far behind and might overflow, log(2 size).
template <class T>
HWY_INLINE Vec<T> area(Vec<T> excess, Vec<T> size) {
  const Mask<T> is_huge = size > constant<T(0x1p60)>();
  return log1p(hn::IfThenElse(is_huge, size, excess)) +
         hn::IfThenElseZero(is_huge, constant<std::numbers::ln2_v<T>>());
}

}  // namespace detail

template <class T>
HWY_INLINE Vec<T> sinh(Vec<T> x) {
  const Vec<T> excess = detail::expm1_normal(hn::Abs(x));
  const Vec<T> moderate = constant<T(0.5)>() * (excess + excess / (excess + one<T>()));
  return hn::Or(detail::or_half_exp(moderate, hn::Abs(x)), sign_bit(x));
}

template <class T>
HWY_INLINE Vec<T> cosh(Vec<T> x) {
  const Vec<T> power = detail::exp_normal(hn::Abs(x));
  const Vec<T> half = constant<T(0.5)>();
  return detail::or_half_exp(half * power + half / power, hn::Abs(x));
}

template <class T>
HWY_INLINE Vec<T> tanh(Vec<T> x) {
  const Vec<T> size = pseudo_min(hn::Abs(x), constant<T(20)>());
  const Vec<T> excess = detail::expm1_normal(size + size);
  return hn::Or(excess / (excess + constant<T(2)>()), sign_bit(x));
}

template <class T>
HWY_INLINE Vec<T> asinh(Vec<T> x) {
  const Vec<T> size = hn::Abs(x);
  const Vec<T> square = size * size;
  return hn::Or(detail::area(size + square / (one<T>() + hn::Sqrt(square + one<T>())), size),
                sign_bit(x));
}

template <class T>
HWY_INLINE Vec<T> acosh(Vec<T> x) {
  const Vec<T> above = x - one<T>();
  return detail::area(above + hn::Sqrt(above * (hn::Abs(x) + one<T>())), x);
}

template <class T>
HWY_INLINE Vec<T> atanh(Vec<T> x) {
  const Vec<T> size = hn::Abs(x);
  return hn::Or(constant<T(0.5)>() * log1p((size + size) / (one<T>() - size)), sign_bit(x));
}

}  // namespace tensorlane::kernels::math
