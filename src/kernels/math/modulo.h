// Division with a whole quotient: C's fmod, and NumPy's remainder and floor_divide.
#pragma once

#include <cmath>

#include "kernels/bytes.h"
#include "kernels/math/lanes.h"

namespace tensorlane::kernels::math {

namespace detail {

/// Below this, a quotient is small enough that NumPy's roundings in floor_divide cannot change it.
template <class T>
inline constexpr T kQuotientLimit = by_type<T>(0x1p21f, 0x1p50);

template <class T>
inline constexpr int kShortQuotient = by_type<T>(1 << 11, 1 << 25);

/// |x| = quotient * |y| + rest, exactly, in lanes where `difficulty` is below kQuotientLimit.
template <class T>
struct Division {
  Vec<T> quotient;
  Vec<T> rest;
  Vec<T> difficulty;

  HWY_INLINE bool any_inexact() const { return any_outside<T(0), kQuotientLimit<T>>(difficulty); }
};

template <class T>
HWY_INLINE Division<T> divide_magnitudes(Vec<T> x, Vec<T> y) {
  const Vec<T> dividend = hn::Abs(x);
  const Vec<T> divisor = hn::Abs(y);
  const Vec<T> quotient = hn::Floor(dividend / divisor);

  // Products of halves are exact, and in this order each difference fits in the mantissa.
  const Vec<T> divisor_head = leading_half(divisor);
  const Vec<T> divisor_tail = divisor - divisor_head;
  const Vec<T> quotient_head = leading_half(quotient);
  const Vec<T> quotient_tail = quotient - quotient_head;
  Vec<T> rest = dividend - quotient_head * divisor_head - quotient_head * divisor_tail;
  rest = rest - quotient_tail * divisor_head - quotient_tail * divisor_tail;

  // The division may have rounded up to a whole number. An infinite divisor makes the rest NaN.
  const Mask<T> overshot = rest < zero<T>();
  return {quotient - hn::IfThenElseZero(overshot, one<T>()),
          rest + hn::IfThenElseZero(overshot, divisor),
          hn::Abs(hn::Or(quotient, hn::VecFromMask(Tag<T>(), hn::IsNaN(rest))))};
}

/// |fmod(x, y)| for any lanes. The result is exact, so the double function serves float too.
template <class T>
HWY_NOINLINE Vec<T> rest_general(Vec<T> x, Vec<T> y, Vec<T> rest, Vec<T> difficulty) {
  const auto exact = [](double a, double b) { return static_cast<T>(std::fmod(a, b)); };
  return hn::Abs(recompute_lanes(rest, difficulty < constant<kQuotientLimit<T>>(), exact, x, y));
}

template <class T>
HWY_NOINLINE Vec<T> rest_of_magnitudes(Vec<T> x, Vec<T> y) {
  const Division<T> division = divide_magnitudes(x, y);
  if (HWY_UNLIKELY(division.any_inexact())) {
    return rest_general(x, y, division.rest, division.difficulty);
  }
  return division.rest;
}

/// `rest_of_magnitudes` for a quotient of at most half a mantissa, which needs no halving. In other
/// lanes, and where the division rounds up to a whole number, it is not in [0, |y|).
template <class T>
HWY_INLINE Vec<T> rest_of_short_quotient(Vec<T> x, Vec<T> y) {
  const Vec<T> divisor = hn::Abs(y);
  const Vec<T> quotient =
      pseudo_min(hn::Floor(hn::Abs(x) / divisor), constant<T(kShortQuotient<T>)>());
  const Vec<T> head = leading_half(divisor);
  return hn::Abs(x) - quotient * head - quotient * (divisor - head);
}

/// Where flooring the quotient differs from truncating it.
template <class T>
HWY_INLINE Mask<T> floors_away_from_zero(Vec<T> x, Vec<T> y, Vec<T> rest) {
  return hn::And(hn::Xor(x < zero<T>(), y < zero<T>()), rest > zero<T>());
}

/// Rounds at the same steps as NumPy, which decides the last bit of a large quotient.
template <class T>
HWY_NOINLINE Vec<T> floor_divide_general(Vec<T> x, Vec<T> y, Vec<T> rest) {
  const Vec<T> truncated = (x - hn::Or(rest, sign_bit(x))) / y;
  const Vec<T> estimate =
      truncated - hn::IfThenElseZero(floors_away_from_zero(x, y, rest), one<T>());
  const Vec<T> below = hn::Floor(estimate);
  const Vec<T> nearest = below + hn::IfThenElseZero(estimate - below > splat(T(0.5)), one<T>());
  return hn::IfThenElse(y == zero<T>(), x / y, hn::CopySign(nearest, hn::Xor(x, y)));
}

}  // namespace detail

/// x - trunc(x / y) * y, exactly. It has the sign of x.
struct Truncated {
  template <class T>
  static HWY_INLINE Vec<T> from_rest(Vec<T> rest, Vec<T> x, Vec<T> /*y*/) {
    return hn::Or(rest, sign_bit(x));
  }
};

/// x - floor(x / y) * y, rounded once. It has the sign of y.
struct Floored {
  template <class T>
  static HWY_INLINE Vec<T> from_rest(Vec<T> rest, Vec<T> x, Vec<T> y) {
    const Vec<T> whole = hn::IfThenElseZero(detail::floors_away_from_zero(x, y, rest), hn::Abs(y));
    return hn::Or(hn::Abs(whole - rest), sign_bit(y));
  }
};

/// A step's vectors share one test of whether their quotients were short.
template <class Rounding, class T>
void run_remainders(std::byte* out, const Source* given, size_t steps) {
  constexpr size_t kVectors = kStepBytes / kVectorBytes;
  Source xs = given[0];
  Source ys = given[1];
  const auto x = [&](size_t i) { return load_bytes<T>(xs.data + i * kVectorBytes); };
  const auto y = [&](size_t i) { return load_bytes<T>(ys.data + i * kVectorBytes); };
  for (; steps != 0; --steps, out += kStepBytes) {
    Vec<T> results[kVectors];
    Mask<T> in_range = hn::SetMask(Tag<T>(), true);
    for (size_t i = 0; i < kVectors; ++i) {
      const Vec<T> rest = detail::rest_of_short_quotient(x(i), y(i));
      in_range = hn::And(in_range, hn::And(rest >= zero<T>(), rest < hn::Abs(y(i))));
      results[i] = Rounding::from_rest(rest, x(i), y(i));
    }
    if (HWY_LIKELY(hn::AllTrue(Tag<T>(), in_range))) {
      for (size_t i = 0; i < kVectors; ++i) store_bytes(results[i], out + i * kVectorBytes);
    } else {
      HWY_UNROLL(1)
      for (size_t i = 0; i < kVectors; ++i) {
        const Vec<T> rest = detail::rest_of_magnitudes(x(i), y(i));
        store_bytes(Rounding::from_rest(rest, x(i), y(i)), out + i * kVectorBytes);
      }
    }
    xs.data += xs.stride * (kStepBytes / sizeof(T));
    ys.data += ys.stride * (kStepBytes / sizeof(T));
  }
}

template <class Rounding, class T>
inline constexpr Kernel kRemainderKernel = {
    run_remainders<Rounding, T>, std::countr_zero(kStepBytes / sizeof(T)), 2, sizeof(T), true};

/// The floor of the exact quotient, so 1 // 0.1 is 9. Division by zero gives x / y.
template <class T>
HWY_INLINE Vec<T> floor_divide(Vec<T> x, Vec<T> y) {
  const detail::Division<T> division = detail::divide_magnitudes(x, y);
  if (HWY_UNLIKELY(division.any_inexact())) {
    const Vec<T> rest = detail::rest_general(x, y, division.rest, division.difficulty);
    return detail::floor_divide_general(x, y, rest);
  }
  const Mask<T> away = detail::floors_away_from_zero(x, y, division.rest);
  return hn::Or(division.quotient + hn::IfThenElseZero(away, one<T>()), sign_bit(hn::Xor(x, y)));
}

}  // namespace tensorlane::kernels::math
