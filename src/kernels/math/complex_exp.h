// The complex exponential and logarithm, with C's special cases.
#pragma once

#include "kernels/math/atan.h"
#include "kernels/math/complex.h"
#include "kernels/math/exp.h"
#include "kernels/math/hypot.h"
#include "kernels/math/lanes.h"
#include "kernels/math/log.h"
#include "kernels/math/trig.h"

namespace tensorlane::kernels::math {

namespace detail {

/// log |z|. Near the unit circle, `excess` = |z|^2 - 1 restores what the sum of squares rounds off.
template <class T>
HWY_INLINE Vec<T> log_modulus(ComplexVec<T> z, Vec<T> excess) {
  const Vec<T> half = constant<T(0.5)>();
  const Vec<T> sum = z.re * z.re + z.im * z.im;
  const Vec<T> lost = (excess - (sum - one<T>())) / sum;
  const Vec<T> result = half * (log(sum) + hn::IfThenElseZero(within<T(0.5), T(2)>(sum), lost));
  if (HWY_UNLIKELY((any_outside<kSafeSquare<T>, kInfinity<T>>(sum)))) {
    const ScaledSquares<T> scaled = scaled_squares(z.re, z.im);
    const Vec<T> far = half * log_general(scaled.sum) - log_general(scaled.scale);
    return hn::IfThenElse(within<kSafeSquare<T>, kInfinity<T>>(sum), result, far);
  }
  return result;
}

}  // namespace detail

template <class T>
HWY_NOINLINE ComplexVec<T> exp(ComplexVec<T> z) {
  const auto [sine, cosine] = sincos(z.im);
  const Vec<T> modulus = detail::exp_normal<T, kExpm1<T>>(z.re);
  const ComplexVec<T> result = detail::times({cosine, sine}, modulus);
  constexpr T kLimit = detail::kExpNormalLimit<T>;
  if (HWY_LIKELY((!any_outside<T(0), kLimit>(hn::Abs(z.re))))) return result;

  ComplexVec<T> far{detail::times_exp<T, kExpm1<T>>(cosine, z.re),
                    detail::times_exp<T, kExpm1<T>>(sine, z.re)};
  far.im = hn::IfThenElse(z.im == zero<T>(), z.im, far.im);

  // An infinite real part settles the modulus even when the angle is undefined.
  const Mask<T> grows = z.re > zero<T>();
  const ComplexVec<T> limit{hn::IfThenElseZero(grows, z.re), hn::IfThenElseZero(grows, sine)};
  far = select(hn::And(is_infinite(z.re), hn::IsNaN(sine)), limit, far);
  return select(hn::Abs(z.re) < constant<kLimit>(), result, far);
}

/// The principal value. On the negative real axis, the sign of the zero picks the side of the cut.
template <class T>
HWY_NOINLINE ComplexVec<T> log(ComplexVec<T> z) {
  const Vec<T> larger = detail::larger_part(z);
  const Vec<T> smaller = pseudo_min(hn::Abs(z.re), hn::Abs(z.im));
  const Vec<T> excess = (larger - one<T>()) * (larger + one<T>()) + smaller * smaller;
  return {detail::log_modulus(z, excess), atan2(z.im, z.re)};
}

/// log(1 + z), accurate near zero.
template <class T>
HWY_NOINLINE ComplexVec<T> log1p(ComplexVec<T> z) {
  const ComplexVec<T> sum{z.re + one<T>(), z.im};
  const Vec<T> excess = z.re * (z.re + constant<T(2)>()) + z.im * z.im;
  return {detail::log_modulus(sum, excess), atan2(sum.im, sum.re)};
}

}  // namespace tensorlane::kernels::math
