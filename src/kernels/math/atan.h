// The arctangent, of one argument or two.
#pragma once

#include <numbers>

#include "kernels/math/coefficients.h"
#include "kernels/math/lanes.h"
#include "kernels/math/stages.h"

namespace tensorlane::kernels::math {

namespace detail {

template <class T>
HWY_INLINE Vec<T> half_pi() {
  return constant<std::numbers::pi_v<T> / 2>();
}

/// An angle in [0, pi/4], or its complement where `steep`.
template <class T>
HWY_INLINE Vec<T> first_quadrant_angle(Vec<T> angle, Mask<T> steep) {
  return hn::Abs(hn::IfThenElseZero(steep, half_pi<T>()) - angle);
}

}  // namespace detail

struct AtanStages {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    return pseudo_min(magnitude(x), one<T>() / magnitude(x));
  }
  template <class T>
  static HWY_INLINE Vec<T> advance(Vec<T> ratio, Vec<T> /*x*/) {
    return odd_series<kAtan<T>>(ratio);
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(Vec<T> angle, Vec<T> x) {
    return hn::Or(detail::first_quadrant_angle(angle, magnitude(x) > one<T>()), sign_bit(x));
  }
};

/// The angle of the point (x, y), in [-pi, pi].
struct Atan2Stages {
  template <class T>
  static HWY_INLINE Vec<T> start(Vec<T> y, Vec<T> x) {
    // The operands are ordered so that a NaN in either reaches the ratio.
    const Vec<T> rise = magnitude(y);
    const Vec<T> run = magnitude(x);
    const Vec<T> ratio = pseudo_min(rise, run) / pseudo_max(run, rise);
    // Two zeros lie on the x axis, and two infinities on the diagonal.
    return hn::IfThenElse(rise == run, hn::IfThenElseZero(run > zero<T>(), one<T>()), ratio);
  }
  template <class T>
  static HWY_INLINE Vec<T> advance(Vec<T> ratio, Vec<T> /*y*/, Vec<T> /*x*/) {
    return odd_series<kAtan<T>>(ratio);
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(Vec<T> flat, Vec<T> y, Vec<T> x) {
    const Vec<T> angle = detail::first_quadrant_angle(flat, magnitude(y) > magnitude(x));
    const Vec<T> half_pi = detail::half_pi<T>();
    const Vec<T> pi_if_left = half_pi - hn::Or(half_pi, sign_bit(x));
    return hn::Or(hn::Abs(pi_if_left - angle), sign_bit(y));
  }
};

template <class T>
HWY_INLINE Vec<T> atan2(Vec<T> y, Vec<T> x) {
  return all_stages<Atan2Stages>(y, x);
}

}  // namespace tensorlane::kernels::math
