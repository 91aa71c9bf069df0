// Complex arithmetic. Errors are small relative to the modulus of the result, not to each part.
#pragma once

#include "kernels/math/hypot.h"
#include "kernels/math/lanes.h"

namespace tensorlane::kernels::math {

template <class T>
HWY_INLINE ComplexVec<T> select(Mask<T> mask, ComplexVec<T> yes, ComplexVec<T> no) {
  return {hn::IfThenElse(mask, yes.re, no.re), hn::IfThenElse(mask, yes.im, no.im)};
}

template <class T>
HWY_INLINE Mask<T> is_zero(ComplexVec<T> z) {
  return hn::Or(z.re, z.im) == zero<T>();
}

template <class T>
HWY_INLINE Vec<T> abs(ComplexVec<T> z) {
  return hypot(z.re, z.im);
}

template <class T>
HWY_INLINE ComplexVec<T> multiply(ComplexVec<T> a, ComplexVec<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

namespace detail {

/// Between these sizes, no step of Smith's division overflows or loses bits that matter.
template <class T>
inline constexpr T kSmallOperand = by_type<T>(0x1p-100f, 0x1p-960);

template <class T>
inline constexpr T kLargeOperand = by_type<T>(0x1p126f, 0x1p1022);

template <class T>
HWY_INLINE Vec<T> larger_part(ComplexVec<T> z) {
  return pseudo_max(hn::Abs(z.re), hn::Abs(z.im));
}

template <class T>
HWY_INLINE ComplexVec<T> times(ComplexVec<T> z, Vec<T> factor) {
  return {z.re * factor, z.im * factor};
}

/// Smith's method: divides through by the larger part of b, so that nothing is squared.
template <class T>
HWY_INLINE ComplexVec<T> divide_moderate(ComplexVec<T> a, ComplexVec<T> b) {
  const Mask<T> flat = hn::Abs(b.re) >= hn::Abs(b.im);
  const auto [larger, smaller] = select(flat, b, {b.im, b.re});
  const Vec<T> ratio = smaller / larger;
  const Vec<T> denominator = larger + smaller * ratio;
  const ComplexVec<T> direction = select<T>(flat, {one<T>(), ratio}, {ratio, one<T>()});
  return {(a.re * direction.re + a.im * direction.im) / denominator,
          (a.im * direction.re - a.re * direction.im) / denominator};
}

/// A power of two that brings z between the two sizes, or 1 if it is there already.
template <class T>
HWY_INLINE Vec<T> moderating_scale(ComplexVec<T> z) {
  const Vec<T> size = larger_part(z);
  const Vec<T> up = constant<by_type<T>(0x1p50f, 0x1p120)>();
  const Vec<T> scale = hn::IfThenElse(size < constant<kSmallOperand<T>>(), up, one<T>());
  return hn::IfThenElse(size >= constant<kLargeOperand<T>>(), constant<T(0.25)>(), scale);
}

template <class T>
HWY_NOINLINE ComplexVec<T> divide_general(Vec<T> a_re, Vec<T> a_im, Vec<T> b_re, Vec<T> b_im) {
  const ComplexVec<T> a{a_re, a_im};
  const ComplexVec<T> b{b_re, b_im};
  const Vec<T> a_scale = moderating_scale(a);
  const Vec<T> b_scale = moderating_scale(b);
  const ComplexVec<T> scaled = divide_moderate(times(a, a_scale), times(b, b_scale));
  return select(is_zero(b), times(a, constant<kInfinity<T>>()), times(scaled, b_scale / a_scale));
}

}  // namespace detail

/// As in NumPy, a zero divisor divides each part of `a` by +0.
template <class T>
HWY_INLINE ComplexVec<T> divide(ComplexVec<T> a, ComplexVec<T> b) {
  constexpr T kSmall = detail::kSmallOperand<T>;
  constexpr T kLarge = detail::kLargeOperand<T>;
  if (HWY_UNLIKELY((any_outside<kSmall, kLarge>(detail::larger_part(a)) ||
                    any_outside<kSmall, kLarge>(detail::larger_part(b))))) {
    // Separate vectors travel in registers. A struct would be stored on the short path too.
    return detail::divide_general(a.re, a.im, b.re, b.im);
  }
  return detail::divide_moderate(a, b);
}

}  // namespace tensorlane::kernels::math
