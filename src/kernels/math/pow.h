// x^y with C's special cases. The error before the last rounding is under half a unit wherever
// the true power is representable, so those results are exact.
#pragma once

#include <cstdint>

#include "kernels/math/coefficients.h"
#include "kernels/math/exp.h"
#include "kernels/math/lanes.h"
#include "kernels/math/log.h"

namespace tensorlane::kernels::math {

namespace detail {

/// Exponents this large are even, and take any base but 1 to zero or infinity.
template <class T>
inline constexpr T kPowSaturation = 0x1p64;

/// The coarse functions carry a little more than float precision.
HWY_INLINE Vec<double> exp2_coarse(Vec<double> power) {
  const Vec<double> rounder = constant<kRounder<double>>();
  const Vec<double> rounded = power + rounder;
  const Vec<double> r = power - (rounded - rounder);
  return scale_normal(r * polynomial<kExp2Coarse>(r) + one<double>(), rounded);
}

/// x^y for positive normal x and |y| <= kPowSaturation, through doubles.
struct FloatPowStages {
  /// log2(x) = exponent + 2 atanh(s) / ln(2), with s in two halves.
  struct Reduced {
    Vec<double> lower;
    Vec<double> upper;
    Vec<float> exponent;
  };

  struct Powers {
    Vec<double> lower;
    Vec<double> upper;
  };

  static HWY_INLINE Reduced start(Vec<float> x, Vec<float> /*y*/) {
    const auto [mantissa, exponent] = decompose<kSqrtHalf<float>>(x);
    const auto reduce = [](Vec<double> m) { return (m - one<double>()) / (m + one<double>()); };
    return {reduce(widen_lower(mantissa)), reduce(widen_upper(mantissa)), exponent};
  }
  static HWY_INLINE Powers advance(const Reduced& reduced, Vec<float> /*x*/, Vec<float> y) {
    const auto times_log2 = [](Vec<double> factor, Vec<double> s,
                               Vec<double> exponent) TENSORLANE_INLINE_LAMBDA {
      return (factor * s) * polynomial<kLog2Coarse>(s * s) + factor * exponent;
    };
    return {times_log2(widen_lower(y), reduced.lower, widen_lower(reduced.exponent)),
            times_log2(widen_upper(y), reduced.upper, widen_upper(reduced.exponent))};
  }
  static HWY_INLINE Vec<float> finish(const Powers& powers, Vec<float> /*x*/, Vec<float> /*y*/) {
    return narrow(exp2_coarse(clamp_magnitude<512.0>(powers.lower)),
                  exp2_coarse(clamp_magnitude<512.0>(powers.upper)));
  }
};

/// (x * 2^shift)^y for positive normal x and |y| <= kPowSaturation.
HWY_INLINE Vec<float> pow_positive(Vec<float> x, Vec<float> shift, Vec<float> y) {
  FloatPowStages::Reduced reduced = FloatPowStages::start(x, y);
  reduced.exponent += shift;
  return FloatPowStages::finish(FloatPowStages::advance(reduced, x, y), x, y);
}

/// The unevaluated sum head + tail.
struct Extended {
  Vec<double> head;
  Vec<double> tail;
};

/// log(pivot), for pivots of the form 1 + i/32.
HWY_INLINE Extended look_up_log(Vec<double> pivot) {
  const auto offsets = as<uint32_t>(hn::ShiftRight<46>(bits(pivot)));
  const Vec<double> first = load(kLogTable.data() + (hn::GetLane(offsets) & 62));
  const Vec<double> second = load(kLogTable.data() + (hn::ExtractLane(offsets, 2) & 62));
  return {hn::InterleaveLower(first, second), hn::InterleaveUpper(Tag<double>(), first, second)};
}

/// log(x * 2^shift) to about 64 bits, with a head of 26 bits.
HWY_INLINE Extended log_extended(Vec<double> x, Vec<double> shift) {
  // The pivot is the mantissa rounded to a multiple of 1/32, and is 1 for every x near 1.
  const auto [mantissa, unshifted] = decompose<1 - 1.0 / 128>(x);
  const auto nudged = bits(mantissa) + constant<(uint64_t{1} << 46)>();
  const Vec<double> pivot = as<double>(nudged & constant<(~uint64_t{0} << 47)>());
  const Extended log_pivot = look_up_log(pivot);

  // log(mantissa / pivot) = 2 atanh(u/2), where u = offset / (pivot + offset/2). Every product in
  // the residual of that division is exact.
  const Vec<double> offset = mantissa - pivot;
  const Vec<double> half = offset * constant<0.5>();
  const Vec<double> inverse = one<double>() / (pivot + half);
  const Vec<double> u = offset * inverse;
  const Vec<double> u_head = leading_half(u);
  const Vec<double> half_head = leading_half(half);
  const Vec<double> residual =
      (offset - u_head * pivot) - u_head * half_head - u_head * (half - half_head);
  const Vec<double> square = u * u;
  const Vec<double> series = (u * square) * polynomial<kLogNarrow>(square);

  const Vec<double> exponent = unshifted + shift;
  const Vec<double> large = exponent * constant<kLn2Parts<double>[0]>() + log_pivot.head;
  const Vec<double> small = exponent * constant<kLn2Parts<double>[1]>() + log_pivot.tail + series;
  const Vec<double> head = leading_half((large + u) + small);
  return {head, ((large - head) + u_head) + (small + residual * inverse)};
}

/// e^power / 2^n, where `reduction` is that of the power's head.
HWY_INLINE Vec<double> exp_extended(const ExpReduction<double>& reduction, Vec<double> tail) {
  const Vec<double> small = tail - reduction.tail;
  const Vec<double> r = reduction.head + small;
  const Vec<double> sum = one<double>() + reduction.head;
  const Vec<double> lost = (one<double>() - sum) + reduction.head;
  return sum + ((lost + small) + (r * r) * polynomial<kExp<double>>(r));
}

HWY_NOINLINE inline Vec<double> exp_extended_general(Vec<double> head, Vec<double> tail) {
  constexpr double kLimit = kExpSaturation<double>;
  const ExpReduction<double> reduction = reduce_exp(clamp_magnitude<kLimit>(head));
  const Vec<double> small = hn::IfThenElseZero(hn::Abs(head) < constant<kLimit>(), tail);
  return scale_product(one<double>(), exp_extended(reduction, small), reduction.rounded);
}

HWY_INLINE Vec<double> pow_positive(Vec<double> x, Vec<double> shift, Vec<double> y) {
  const Extended log = log_extended(x, shift);
  const Vec<double> y_head = leading_half(y);
  const Vec<double> head = y_head * log.head;
  const Vec<double> tail = (y - y_head) * log.head + y * log.tail;
  if (HWY_UNLIKELY((any_outside<0.0, kExpNormalLimit<double>>(hn::Abs(head))))) {
    return exp_extended_general(head, tail);
  }
  const ExpReduction<double> reduction = reduce_exp(head);
  return scale_normal(exp_extended(reduction, tail), reduction.rounded);
}

/// The sign bit of x^y: that of x, where y is odd.
template <class T>
HWY_INLINE Vec<T> sign_of_power(Vec<T> x, Vec<T> y) {
  const Vec<T> half = y * constant<T(0.5)>();
  const Mask<T> odd = hn::Abs(half - hn::Trunc(half)) == constant<T(0.5)>();
  return hn::IfThenElseZero(odd, sign_bit(x));
}

template <class T>
HWY_NOINLINE Vec<T> pow_general(Vec<T> x, Vec<T> y) {
  const Vec<T> size = hn::Abs(x);
  const auto [normal, shift] = normalize(size);
  Vec<T> result = pow_positive(normal, shift, clamp_magnitude<kPowSaturation<T>>(y));

  const Mask<T> extreme = hn::Or(size == zero<T>(), size == constant<kInfinity<T>>());
  const Mask<T> grows = hn::Xor(size == zero<T>(), y > zero<T>());
  result = hn::IfThenElse(extreme, hn::IfThenElseZero(grows, constant<kInfinity<T>>()), result);
  result = hn::Or(result, sign_of_power(x, y));

  const Mask<T> not_real = hn::AndNot(extreme, hn::And(x < zero<T>(), hn::Trunc(y) != y));
  const Mask<T> invalid = hn::Or(not_real, hn::IsEitherNaN(x, y));
  result = hn::IfThenElse(invalid, not_a_number<T>(), result);
  return hn::IfThenElse(hn::Or(x == one<T>(), y == zero<T>()), one<T>(), result);
}

}  // namespace detail

/// The lanes that `pow_positive` cannot take.
template <class T>
HWY_INLINE Mask<int32_t> needs_general_pow(Vec<T> x, Vec<T> y) {
  return hn::Or(outside<kMinNormal<T>, kInfinity<T>>(x),
                outside<T(0), detail::kPowSaturation<T>>(hn::Abs(y)));
}

template <class T>
HWY_INLINE Vec<T> pow(Vec<T> x, Vec<T> y) {
  // Ordinary floats run in stages, and so come here only beside others.
  if (sizeof(T) == 4 || HWY_UNLIKELY(any<int32_t>(needs_general_pow(x, y)))) {
    return detail::pow_general(x, y);
  }
  // Adding -0.0 changes nothing, so the compiler drops the shift.
  return detail::pow_positive(x, splat(T(-0.0)), y);
}

}  // namespace tensorlane::kernels::math
