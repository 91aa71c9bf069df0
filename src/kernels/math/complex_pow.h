// Complex powers, with NumPy's special cases, and logaddexp, with PyTorch's.
#pragma once

#include "kernels/math/complex.h"
#include "kernels/math/complex_exp.h"
#include "kernels/math/lanes.h"

namespace tensorlane::kernels::math {

namespace detail {

/// NumPy multiplies out whole exponents below this.
inline constexpr int kWholePowerLimit = 100;

/// base^count by repeated squaring. The first factor is taken as it is, because multiplying it by
/// one would turn an infinite part into NaN.
template <class T>
HWY_INLINE ComplexVec<T> pow_whole(ComplexVec<T> base, Vec<T> count) {
  ComplexVec<T> result{one<T>(), zero<T>()};
  Mask<T> started = hn::MaskFalse(Tag<T>());
  while (true) {
    const Vec<T> half = count * constant<T(0.5)>();
    count = hn::Floor(half);
    const Mask<T> odd = count != half;
    if (any<T>(odd)) result = select(odd, select(started, multiply(result, base), base), result);
    if (!any<T>(count > zero<T>())) return result;
    started = hn::Or(started, odd);
    base = multiply(base, base);
  }
}

/// The relative error is a few epsilons times 1 + |y log x|.
HWY_INLINE ComplexVec<double> pow_by_logarithm(ComplexVec<double> x, ComplexVec<double> y) {
  return exp(multiply(y, log(x)));
}

/// Works in double, where that error stays below the precision of the result.
HWY_INLINE ComplexVec<float> pow_by_logarithm(ComplexVec<float> x, ComplexVec<float> y) {
  using Wide = ComplexVec<double>;
  const Wide lower = pow_by_logarithm(Wide{widen_lower(x.re), widen_lower(x.im)},
                                      Wide{widen_lower(y.re), widen_lower(y.im)});
  const Wide upper = pow_by_logarithm(Wide{widen_upper(x.re), widen_upper(x.im)},
                                      Wide{widen_upper(y.re), widen_upper(y.im)});
  return {narrow(lower.re, upper.re), narrow(lower.im, upper.im)};
}

}  // namespace detail

/// x^0 is 1 for every x. Otherwise 0^y is 0 if the real part of y is positive, and NaN if not.
template <class T>
HWY_INLINE ComplexVec<T> pow(ComplexVec<T> x, ComplexVec<T> y) {
  const Vec<T> count = hn::Abs(y.re);
  const Mask<T> small_real =
      hn::And(y.im == zero<T>(), count < constant<T(detail::kWholePowerLimit)>());
  const Mask<T> whole = hn::And(small_real, hn::Floor(count) == count);

  ComplexVec<T> result = detail::pow_whole(x, hn::IfThenElseZero(whole, count));
  const Mask<T> inverted = hn::And(whole, y.re < zero<T>());
  if (any<T>(inverted)) result = select(inverted, divide({one<T>(), zero<T>()}, result), result);
  if (any<T>(hn::Not(whole))) result = select(whole, result, detail::pow_by_logarithm(x, y));

  if (HWY_UNLIKELY(any<T>(is_zero(x)))) {
    const Vec<T> part = hn::IfThenZeroElse(y.re > zero<T>(), not_a_number<T>());
    result = select(hn::AndNot(is_zero(y), is_zero(x)), {part, part}, result);
  }
  return result;
}

/// log(e^x + e^y), on the branch nearest the operand with the larger real part.
template <class T>
HWY_INLINE ComplexVec<T> logaddexp(ComplexVec<T> x, ComplexVec<T> y) {
  const Mask<T> ascending = x.re < y.re;
  const ComplexVec<T> larger = select(ascending, y, x);
  const ComplexVec<T> smaller = select(ascending, x, y);
  const ComplexVec<T> gap{smaller.re - larger.re, smaller.im - larger.im};
  const ComplexVec<T> share = log1p(exp(gap));
  ComplexVec<T> result{larger.re + share.re, larger.im + share.im};
  if (HWY_LIKELY(!any<T>(hn::IsEitherNaN(gap.re, gap.im)))) return result;

  // Equal infinite real parts have no gap: both terms are zero, or both are infinite.
  const ComplexVec<T> first = exp(x);
  const ComplexVec<T> second = exp(y);
  const ComplexVec<T> direct = log(ComplexVec<T>{first.re + second.re, first.im + second.im});
  const Mask<T> tied = hn::And(x.re == y.re, is_infinite(x.re));
  result = select(tied, select(x.re < zero<T>(), y, direct), result);
  const Mask<T> invalid = hn::Or(hn::IsEitherNaN(x.re, x.im), hn::IsEitherNaN(y.re, y.im));
  return select(invalid, {not_a_number<T>(), not_a_number<T>()}, result);
}

}  // namespace tensorlane::kernels::math
