// The hyperbolic functions and their inverses.
#pragma once

#include <numbers>

#include "kernels/math/exp.h"
#include "kernels/math/log.h"

namespace tensorlane::kernels::math {

namespace detail {

/// Where e^|x| is too large for the short path, both |sinh| and cosh are half of it.
template <class T>
HWY_INLINE Vec<T> half_exp(Vec<T> x) {
  return times_exp(constant<T(0.5)>(), magnitude(x));
}

/// The stages of `Function::from_log(log(1 + Function::excess(x)), x)`.
template <class Function>
struct AreaStages {
  template <class T>
  struct Reduced {
    Vec<T> excess;
    LogReduction<T> reduction;
  };

  template <class T>
  static HWY_INLINE Vec<T> start(Vec<T> x) {
    return Function::excess(x);
  }
  template <class T>
  static HWY_INLINE Reduced<T> advance(Vec<T> excess, Vec<T> /*x*/) {
    return {excess, Log1pStages::start(excess)};
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(const Reduced<T>& reduced, Vec<T> x) {
    return Function::from_log(Log1pStages::advance(reduced.reduction, reduced.excess), x);
  }
  template <class T>
  static HWY_INLINE Mask<int32_t> unusual(Vec<T> excess, Vec<T> /*x*/) {
    return Log1pStages::unusual(excess, excess);
  }
  template <class T>
  static HWY_INLINE Vec<T> repair(Vec<T> result, Vec<T> excess, Vec<T> x) {
    return hn::IfThenElse(Log1pStages::is_ordinary(excess), result,
                          Function::from_log(log_general(excess + one<T>()), x));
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

struct SinhStages : NormalPower {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    return detail::reduce_exp(magnitude(x));
  }
  template <class T>
  static HWY_INLINE Vec<T> advance(const detail::ExpReduction<T>& reduction, Vec<T> /*x*/) {
    return detail::expm1_normal(reduction);
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(Vec<T> excess, Vec<T> x) {
    return hn::Or(constant<T(0.5)>() * (excess + excess / (excess + one<T>())), sign_bit(x));
  }
  template <class T>
  static HWY_INLINE Vec<T> repair(Vec<T> result, const detail::ExpReduction<T>& /*reduction*/,
                                  Vec<T> x) {
    return unless_far(result, x, hn::Or(detail::half_exp(x), sign_bit(x)));
  }
};

struct CoshStages : ExpStages {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    return ExpStages::start(magnitude(x));
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(Vec<T> power, Vec<T> /*x*/) {
    const Vec<T> half = constant<T(0.5)>();
    return half * power + half / power;
  }
  template <class T>
  static HWY_INLINE Vec<T> repair(Vec<T> result, const Reduced<T>& /*reduced*/, Vec<T> x) {
    return unless_far(result, x, detail::half_exp(x));
  }
};

/// With x = n ln(2)/2 + r, this adds tanh(r) to tanh(n ln(2)/2) = (2^n - 1) / (2^n + 1).
struct TanhStages {
  template <class T>
  struct Parts {
    Vec<T> rest;  // r, and then tanh(r)
    Vec<T> power;
  };

  template <class T>
  static HWY_INLINE Parts<T> start(Vec<T> x) {
    const Vec<T> bounded = clamp_magnitude<T(20)>(x);
    const Vec<T> rounder = constant<kRounder<T> + kExponentBias<T>>();
    const Vec<T> rounded = bounded * constant<2 * std::numbers::log2e_v<T>>() + rounder;
    // One part of ln(2) will do: its error grows with x, but the slope of tanh shrinks far faster.
    return {bounded - (rounded - rounder) * constant<std::numbers::ln2_v<T> / 2>(),
            as<T>(hn::ShiftLeft<kMantissaBits<T>>(bits(rounded)))};
  }
  template <class T>
  static HWY_INLINE Parts<T> advance(const Parts<T>& parts, Vec<T> /*x*/) {
    const Vec<T> square = parts.rest * parts.rest;
    return {parts.rest * (square * polynomial<kTanh<T>>(square) + one<T>()), parts.power};
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(const Parts<T>& parts, Vec<T> /*x*/) {
    // Subtracting the negated difference keeps the sign of a zero.
    const Vec<T> sum = one<T>() + parts.power;
    const Vec<T> difference = one<T>() - parts.power;
    return (parts.rest * sum - difference) / (sum - parts.rest * difference);
  }
};

struct AsinhStages : detail::AreaStages<AsinhStages> {
  template <class T>
  static HWY_INLINE Vec<T> excess(Vec<T> x) {
    const Vec<T> size = magnitude(x);
    const Vec<T> square = size * size;
    return size + hn::IfThenZeroElse(detail::is_huge(size),
                                     square / (one<T>() + hn::Sqrt(square + one<T>())));
  }
  template <class T>
  static HWY_INLINE Vec<T> from_log(Vec<T> log, Vec<T> x) {
    return hn::Or(log + detail::ln2_if_huge(magnitude(x)), sign_bit(x));
  }
};

struct AcoshStages : detail::AreaStages<AcoshStages> {
  template <class T>
  static HWY_INLINE Vec<T> excess(Vec<T> x) {
    const Vec<T> above = x - one<T>();
    return above +
           hn::IfThenZeroElse(detail::is_huge(x), hn::Sqrt(above * (magnitude(x) + one<T>())));
  }
  template <class T>
  static HWY_INLINE Vec<T> from_log(Vec<T> log, Vec<T> x) {
    return log + detail::ln2_if_huge(x);
  }
};

struct AtanhStages : detail::AreaStages<AtanhStages> {
  template <class T>
  static HWY_INLINE Vec<T> excess(Vec<T> x) {
    const Vec<T> size = magnitude(x);
    return (size + size) / (one<T>() - size);
  }
  template <class T>
  static HWY_INLINE Vec<T> from_log(Vec<T> log, Vec<T> x) {
    return hn::Or(constant<T(0.5)>() * log, sign_bit(x));
  }
};

}  // namespace tensorlane::kernels::math
