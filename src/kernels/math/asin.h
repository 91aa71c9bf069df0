// The arcsine and arccosine.
#pragma once

#include "kernels/math/atan.h"

namespace tensorlane::kernels::math {

/// Up to 1/2, the first two stages give the arcsine of |x|. Above that, half of its arccosine.
struct AsinStages {
  template <class T>
  struct Reduced {
    Vec<T> sine;
    Vec<T> square;
  };

  template <class T>
  static HWY_INLINE Mask<T> is_large(Vec<T> x) {
    return magnitude(x) > constant<T(0.5)>();
  }
  template <class T>
  static HWY_INLINE Reduced<T> start(Vec<T> x) {
    const Vec<T> half = constant<T(0.5)>();
    const Vec<T> rest = half - half * magnitude(x);
    return {pseudo_min(hn::Sqrt(rest), magnitude(x)), pseudo_min(rest, x * x)};
  }
  template <class T>
  static HWY_INLINE Vec<T> advance(const Reduced<T>& reduced, Vec<T> /*x*/) {
    const auto [sine, square] = reduced;
    return sine + (sine * square) * polynomial<kAsin<T>>(square);
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(Vec<T> angle, Vec<T> x) {
    return hn::Or(hn::IfThenElse(is_large(x), detail::half_pi<T>() - (angle + angle), angle),
                  sign_bit(x));
  }
};

struct AcosStages : AsinStages {
  template <class T>
  static HWY_INLINE Vec<T> finish(Vec<T> size, Vec<T> x) {
    const Vec<T> angle = hn::Xor(size, sign_bit(x));
    const Vec<T> half_pi = detail::half_pi<T>();
    const Vec<T> pi_if_negative = half_pi - hn::Or(half_pi, sign_bit(x));
    return hn::IfThenElse(is_large(x), pi_if_negative + (angle + angle), half_pi - angle);
  }
};

}  // namespace tensorlane::kernels::math
