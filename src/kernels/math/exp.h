// The exponential function.
#pragma once

#include <numbers>

#include "kernels/math/coefficients.h"
#include "kernels/math/lanes.h"
#include "kernels/math/stages.h"

namespace tensorlane::kernels::math {

namespace detail {

/// Below this magnitude, e^x is a normal number.
template <class T>
inline constexpr T kExpNormalLimit = by_type<T>(87.0f, 708.0);

/// Beyond this magnitude, e^x times even a subnormal factor is infinite or zero.
template <class T>
inline constexpr T kExpSaturation = by_type<T>(250.0f, 2000.0);

/// x = n ln(2) + head - tail, where head is exact and |head - tail| <= ln(2)/2.
template <class T>
struct ExpReduction {
  Vec<T> rounded;  // n + kRounder
  Vec<T> head;
  Vec<T> tail;
};

/// `kOffset` is added to `rounded`, at no cost.
template <class T, int kOffset = 0>
HWY_INLINE ExpReduction<T> reduce_exp(Vec<T> x) {
  const Vec<T> rounder = constant<kRounder<T> + kOffset>();
  const Vec<T> rounded = x * constant<std::numbers::log2e_v<T>>() + rounder;
  const Vec<T> n = rounded - rounder;
  return {rounded, x - n * constant<kLn2Parts<T>[0]>(), n * constant<kLn2Parts<T>[1]>()};
}

/// e^r for |r| <= ln(2)/2. A caller that adds errors of its own can pass the longer series, kExpm1.
template <class T, const auto& kSeries = kExp<T>>
HWY_INLINE Vec<T> exp_near_zero(Vec<T> r) {
  return (r + (r * r) * polynomial<kSeries>(r)) + one<T>();
}

template <class T, const auto& kSeries = kExp<T>>
HWY_INLINE Vec<T> exp_reduced(const ExpReduction<T>& reduction) {
  return exp_near_zero<T, kSeries>(reduction.head - reduction.tail);
}

/// value * 2^n, given n + kRounder. The value and the result must be normal.
template <class T>
HWY_INLINE Vec<T> scale_normal(Vec<T> value, Vec<T> rounded) {
  return as<T>(bits(value) + hn::ShiftLeft<kMantissaBits<T>>(bits(rounded)));
}

/// factor * value * 2^n, for n up to three times the largest exponent. The factor is scaled first
/// because it may be subnormal.
template <class T>
HWY_INLINE Vec<T> scale_product(Vec<T> factor, Vec<T> value, Vec<T> rounded) {
  const Vec<T> rounder = constant<kRounder<T>>();
  const Vec<T> third = (rounded - rounder) * constant<T(1) / 3>() + rounder;
  const Vec<T> rest = rounded - (third - rounder) - (third - rounder);
  const Vec<T> step = scale_normal(one<T>(), third);
  return factor * step * value * step * scale_normal(one<T>(), rest);
}

/// e^x for |x| < kExpNormalLimit.
template <class T, const auto& kSeries = kExp<T>>
HWY_INLINE Vec<T> exp_normal(const ExpReduction<T>& reduction) {
  return scale_normal(exp_reduced<T, kSeries>(reduction), reduction.rounded);
}

template <class T, const auto& kSeries = kExp<T>>
HWY_INLINE Vec<T> exp_normal(Vec<T> x) {
  return exp_normal<T, kSeries>(reduce_exp(x));
}

/// e^x - 1 for |x| < kExpNormalLimit, or NaN for NaN. The sign of a zero is lost.
template <class T>
HWY_INLINE Vec<T> expm1_normal(const ExpReduction<T>& reduction) {
  const Vec<T> r = reduction.head - reduction.tail;
  const Vec<T> fraction = reduction.head + ((r * r) * polynomial<kExpm1<T>>(r) - reduction.tail);
  const Vec<T> scale = scale_normal(one<T>(), reduction.rounded);
  return scale * fraction + (scale - one<T>());
}

/// factor * e^x for any x. It is finite wherever the product is, even if e^x is not.
template <class T, const auto& kSeries = kExp<T>>
HWY_NOINLINE Vec<T> times_exp(Vec<T> factor, Vec<T> x) {
  const ExpReduction<T> reduction = reduce_exp(clamp_magnitude<kExpSaturation<T>>(x));
  return scale_product(factor, exp_reduced<T, kSeries>(reduction), reduction.rounded);
}

}  // namespace detail

/// For stages that take e^x or e^-x to be a normal number.
struct NormalPower {
  template <class Started, class T>
  static HWY_INLINE Mask<int32_t> unusual(const Started& /*started*/, Vec<T> x) {
    return outside<T(0), detail::kExpNormalLimit<T>>(magnitude(x));
  }
  template <class T>
  static HWY_INLINE Vec<T> unless_far(Vec<T> result, Vec<T> x, Vec<T> far) {
    return hn::IfThenElse(magnitude(x) < constant<detail::kExpNormalLimit<T>>(), result, far);
  }
};

struct ExpStages : NormalPower {
  template <class T>
  struct Reduced {
    Vec<T> rest;
    Vec<T> rounded;
  };

  template <class T>
  static HWY_INLINE Reduced<T> start(Vec<T> x) {
    const auto [rounded, head, tail] = detail::reduce_exp(x);
    return {head - tail, rounded};
  }
  template <class T>
  static HWY_INLINE Vec<T> advance(const Reduced<T>& reduced, Vec<T> /*x*/) {
    return detail::scale_normal(detail::exp_near_zero(reduced.rest), reduced.rounded);
  }
  template <class T>
  static HWY_INLINE Vec<T> repair(Vec<T> /*result*/, const Reduced<T>& /*reduced*/, Vec<T> x) {
    return detail::times_exp(one<T>(), x);
  }
};

template <class T>
HWY_INLINE Vec<T> exp(Vec<T> x) {
  return all_stages<ExpStages>(x);
}

/// 2^x, exact at whole numbers.
struct Exp2Stages {
  template <class T>
  using Reduced = ExpStages::Reduced<T>;

  template <class T>
  static constexpr T kNormalLimit = kExponentBias<T> - 2;

  template <class T>
  static HWY_INLINE Reduced<T> start(Vec<T> x) {
    const Vec<T> rounded = x + constant<kRounder<T>>();
    return {x - (rounded - constant<kRounder<T>>()), rounded};
  }
  template <class T>
  static HWY_INLINE Vec<T> near_zero(Vec<T> r) {
    return r * polynomial<kExp2<T>>(r) + one<T>();
  }
  template <class T>
  static HWY_INLINE Vec<T> advance(const Reduced<T>& reduced, Vec<T> /*x*/) {
    return detail::scale_normal(near_zero(reduced.rest), reduced.rounded);
  }
  template <class T>
  static HWY_INLINE Mask<int32_t> unusual(const Reduced<T>& /*reduced*/, Vec<T> x) {
    return outside<T(0), kNormalLimit<T>>(magnitude(x));
  }
  template <class T>
  static HWY_INLINE Vec<T> repair(Vec<T> /*result*/, const Reduced<T>& /*reduced*/, Vec<T> x) {
    const auto [rest, rounded] = start(clamp_magnitude<2 * kNormalLimit<T>>(x));
    return detail::scale_product(one<T>(), near_zero(rest), rounded);
  }
};

/// e^x - 1, accurate near zero.
struct Expm1Stages : NormalPower {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    return detail::reduce_exp(x);
  }
  template <class T>
  static HWY_INLINE Vec<T> advance(const detail::ExpReduction<T>& reduction, Vec<T> x) {
    return hn::Or(detail::expm1_normal(reduction), sign_bit(x));
  }
  template <class T>
  static HWY_INLINE Vec<T> repair(Vec<T> result, const detail::ExpReduction<T>& /*reduction*/,
                                  Vec<T> x) {
    return unless_far(result, x, detail::times_exp(one<T>(), x) - one<T>());
  }
};

template <class T>
HWY_INLINE Vec<T> expm1(Vec<T> x) {
  return all_stages<Expm1Stages>(x);
}

}  // namespace tensorlane::kernels::math
