// Sine, cosine and tangent.
#pragma once

#include <cmath>
#include <numbers>

#include "kernels/math/coefficients.h"
#include "kernels/math/lanes.h"

namespace tensorlane::kernels::math {

template <class T>
struct SinCos {
  Vec<T> sin;
  Vec<T> cos;
};

template <class T>
HWY_INLINE SinCos<T> sincos(Vec<T> x);

namespace detail {

/// Below this, the count of quarter turns times each leading part of pi/2 is exact, and the parts
/// hold enough bits for the arguments that come closest to a multiple of pi/2.
template <class T>
inline constexpr T kTrigLimit = by_type<T>(6144.0f, 0x1p24);

template <class T>
HWY_INLINE SinCos<T> sincos_moderate(Vec<T> x) {
  const Vec<T> size = hn::Abs(x);
  const Vec<T> rounder = constant<kRounder<T>>();
  const Vec<T> rounded = size * constant<2 * std::numbers::inv_pi_v<T>>() + rounder;
  const Vec<T> n = rounded - rounder;
  Vec<T> r = size - n * constant<kHalfPiParts<T>[0]>();
  r = r - n * constant<kHalfPiParts<T>[1]>();
  r = r - n * constant<kHalfPiParts<T>[2]>();
  r = r - n * constant<kHalfPiParts<T>[3]>();
  const Vec<T> sine = odd_series<kSin<T>>(r);
  const Vec<T> cosine = (r * r) * polynomial<kCos<T>>(r * r) + one<T>();

  // An odd count swaps the two. The sine is negated in quadrants 2 and 3, the cosine in 1 and 2.
  constexpr int kSignShift = 8 * sizeof(T) - 1;
  const auto quadrant = bits(rounded);
  const Vec<T> odd = as<T>(zero<Bits<T>>() - (quadrant & constant<Bits<T>{1}>()));
  const Vec<T> swap = hn::And(odd, hn::Xor(sine, cosine));
  const Vec<T> half_turn = as<T>(hn::ShiftLeft<kSignShift - 1>(quadrant));
  return {hn::Xor(hn::Xor(sine, swap), sign_bit(hn::Xor(half_turn, x))),
          hn::Xor(hn::Xor(cosine, swap), sign_bit(hn::Xor(half_turn, odd)))};
}

/// Huge arguments need over a thousand bits of pi, which the C library has.
HWY_NOINLINE inline SinCos<double> sincos_general(Vec<double> x) {
  const Mask<double> moderate = hn::Abs(x) < constant<kTrigLimit<double>>();
  const auto [sine, cosine] = sincos_moderate(x);
  return {recompute_lanes(
              sine, moderate, [](double lane) { return std::sin(lane); }, x),
          recompute_lanes(cosine, moderate, [](double lane) { return std::cos(lane); }, x)};
}

HWY_NOINLINE inline SinCos<float> sincos_general(Vec<float> x) {
  const Mask<float> moderate = hn::Abs(x) < constant<kTrigLimit<float>>();
  const auto [sine, cosine] = sincos_moderate(x);
  const SinCos<double> lower = sincos(widen_lower(x));
  const SinCos<double> upper = sincos(widen_upper(x));
  return {hn::IfThenElse(moderate, sine, narrow(lower.sin, upper.sin)),
          hn::IfThenElse(moderate, cosine, narrow(lower.cos, upper.cos))};
}

}  // namespace detail

template <class T>
HWY_INLINE SinCos<T> sincos(Vec<T> x) {
  if (HWY_UNLIKELY((any_outside<T(0), detail::kTrigLimit<T>>(hn::Abs(x))))) {
    return detail::sincos_general(x);
  }
  return detail::sincos_moderate(x);
}

template <class T>
HWY_INLINE Vec<T> sin(Vec<T> x) {
  return sincos(x).sin;
}

template <class T>
HWY_INLINE Vec<T> cos(Vec<T> x) {
  return sincos(x).cos;
}

template <class T>
HWY_INLINE Vec<T> tan(Vec<T> x) {
  const auto [sine, cosine] = sincos(x);
  return sine / cosine;
}

}  // namespace tensorlane::kernels::math
