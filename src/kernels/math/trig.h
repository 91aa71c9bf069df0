// Sine, cosine and tangent.
#pragma once

#include <cmath>
#include <numbers>

#include "kernels/math/coefficients.h"
#include "kernels/math/lanes.h"
#include "kernels/math/stages.h"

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

/// |x| = r + n pi/2.
template <class T>
struct TrigReduction {
  Vec<T> r;
  Vec<T> rounded;  // n + kRounder
};

template <class T>
HWY_INLINE TrigReduction<T> reduce_trig(Vec<T> x) {
  const Vec<T> size = magnitude(x);
  const Vec<T> rounder = constant<kRounder<T>>();
  const Vec<T> rounded = size * constant<2 * std::numbers::inv_pi_v<T>>() + rounder;
  const Vec<T> n = rounded - rounder;
  Vec<T> r = size - n * constant<kHalfPiParts<T>[0]>();
  r = r - n * constant<kHalfPiParts<T>[1]>();
  r = r - n * constant<kHalfPiParts<T>[2]>();
  return {r - n * constant<kHalfPiParts<T>[3]>(), rounded};
}

template <class T>
HWY_INLINE SinCos<T> sincos_reduced(const TrigReduction<T>& reduction, Vec<T> x) {
  const auto [r, rounded] = reduction;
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

template <class T>
HWY_INLINE SinCos<T> sincos_moderate(Vec<T> x) {
  return sincos_reduced(reduce_trig(x), x);
}

/// Huge arguments need over a thousand bits of pi, which the C library has.
HWY_NOINLINE inline SinCos<double> sincos_general(Vec<double> x) {
  const Mask<double> moderate = magnitude(x) < constant<kTrigLimit<double>>();
  const auto [sine, cosine] = sincos_moderate(x);
  return {recompute_lanes(
              sine, moderate, [](double lane) { return std::sin(lane); }, x),
          recompute_lanes(cosine, moderate, [](double lane) { return std::cos(lane); }, x)};
}

HWY_NOINLINE inline SinCos<float> sincos_general(Vec<float> x) {
  const Mask<float> moderate = magnitude(x) < constant<kTrigLimit<float>>();
  const auto [sine, cosine] = sincos_moderate(x);
  const SinCos<double> lower = sincos(widen_lower(x));
  const SinCos<double> upper = sincos(widen_upper(x));
  return {hn::IfThenElse(moderate, sine, narrow(lower.sin, upper.sin)),
          hn::IfThenElse(moderate, cosine, narrow(lower.cos, upper.cos))};
}

}  // namespace detail

template <class T>
HWY_INLINE SinCos<T> sincos(Vec<T> x) {
  const bool is_moderate = !any_outside<T(0), detail::kTrigLimit<T>>(magnitude(x));
  return HWY_LIKELY(is_moderate) ? detail::sincos_moderate(x) : detail::sincos_general(x);
}

/// The stages of `Function::from(sincos(x))`.
template <class Function>
struct SinCosStages {
  template <class T>
  using Reduction = detail::TrigReduction<T>;

  template <class T>
  static HWY_INLINE Reduction<T> start(Vec<T> x) {
    return detail::reduce_trig(x);
  }
  template <class T>
  static HWY_INLINE Vec<T> advance(const Reduction<T>& reduction, Vec<T> x) {
    return Function::from(detail::sincos_reduced(reduction, x));
  }
  template <class T>
  static HWY_INLINE Mask<int32_t> unusual(const Reduction<T>& /*reduction*/, Vec<T> x) {
    return outside<T(0), detail::kTrigLimit<T>>(magnitude(x));
  }
  template <class T>
  static HWY_INLINE Vec<T> repair(Vec<T> /*result*/, const Reduction<T>& /*reduction*/, Vec<T> x) {
    return Function::from(detail::sincos_general(x));
  }
};

struct SinStages : SinCosStages<SinStages> {
  template <class T>
  static HWY_INLINE Vec<T> from(const SinCos<T>& both) {
    return both.sin;
  }
};

struct CosStages : SinCosStages<CosStages> {
  template <class T>
  static HWY_INLINE Vec<T> from(const SinCos<T>& both) {
    return both.cos;
  }
};

struct TanStages : SinCosStages<TanStages> {
  template <class T>
  static HWY_INLINE Vec<T> from(const SinCos<T>& both) {
    return both.sin / both.cos;
  }
};

}  // namespace tensorlane::kernels::math
