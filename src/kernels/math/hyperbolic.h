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

/// The stages of log(1 + excess), for a function whose first stage finds that excess.
struct AreaStages {
  template <class T>
  struct Reduced {
    Vec<T> excess;
    LogReduction<T> reduction;
  };

  template <class T>
  static HWY_INLINE Reduced<T> advance(Vec<T> excess, Vec<T> /*x*/) {
    return {excess, Log1pStages::start(excess)};
  }
  template <class T>
  static HWY_INLINE Vec<T> logarithm(const Reduced<T>& reduced) {
    const auto [excess, reduction] = reduced;
    return Log1pStages::finish(Log1pStages::advance(reduction, excess), excess);
  }
};

/// The square of such a size leaves 1 far behind and might overflow. Its area is log(2 size).
template <class T>
HWY_INLINE Mask<T> is_huge(Vec<T> size) {
  return size > constant<T(0x1p60)>();
}

template <class T>
HWY_INLINE Vec<T> ln2_if_huge(Vec<T> size) {
  return hn::IfThenElseZero(is_huge(size), constant<std::numbers::ln2_v<T>>());
}

}  // namespace detail

struct SinhStages : Expm1Stages {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    return detail::reduce_exp(hn::Abs(x));
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(Vec<T> excess, Vec<T> x) {
    const Vec<T> moderate = constant<T(0.5)>() * (excess + excess / (excess + one<T>()));
    return hn::Or(detail::or_half_exp(moderate, hn::Abs(x)), sign_bit(x));
  }
};

struct CoshStages : ExpStages {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    return detail::reduce_exp(hn::Abs(x));
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(Vec<T> power, Vec<T> x) {
    const Vec<T> half = constant<T(0.5)>();
    return detail::or_half_exp(half * power + half / power, hn::Abs(x));
  }
};

struct TanhStages : Expm1Stages {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    const Vec<T> size = pseudo_min(hn::Abs(x), constant<T(20)>());
    return detail::reduce_exp(size + size);
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(Vec<T> excess, Vec<T> x) {
    return hn::Or(excess / (excess + constant<T(2)>()), sign_bit(x));
  }
};

struct AsinhStages : detail::AreaStages {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    const Vec<T> size = hn::Abs(x);
    const Vec<T> square = size * size;
    return size + hn::IfThenZeroElse(detail::is_huge(size),
                                     square / (one<T>() + hn::Sqrt(square + one<T>())));
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(const Reduced<T>& reduced, Vec<T> x) {
    return hn::Or(logarithm(reduced) + detail::ln2_if_huge(hn::Abs(x)), sign_bit(x));
  }
};

struct AcoshStages : detail::AreaStages {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    const Vec<T> above = x - one<T>();
    return above +
           hn::IfThenZeroElse(detail::is_huge(x), hn::Sqrt(above * (hn::Abs(x) + one<T>())));
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(const Reduced<T>& reduced, Vec<T> x) {
    return logarithm(reduced) + detail::ln2_if_huge(x);
  }
};

struct AtanhStages : detail::AreaStages {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    const Vec<T> size = hn::Abs(x);
    return (size + size) / (one<T>() - size);
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(const Reduced<T>& reduced, Vec<T> x) {
    return hn::Or(constant<T(0.5)>() * logarithm(reduced), sign_bit(x));
  }
};

}  // namespace tensorlane::kernels::math
