// The error function, and the activations of neural networks.
#pragma once

#include <numbers>

#include "kernels/math/exp.h"

namespace tensorlane::kernels::math {

struct FloatErfStages {
  static HWY_INLINE Vec<float> start(Vec<float> x) {
    const Vec<float> size = pseudo_min(magnitude(x), constant<4.0F>());
    return size * polynomial<kErf>(size);
  }
  static HWY_INLINE auto advance(Vec<float> exponent, Vec<float> /*x*/) {
    return detail::reduce_exp(exponent);
  }
  static HWY_INLINE Vec<float> finish(const detail::ExpReduction<float>& reduction, Vec<float> x) {
    return hn::Or(hn::Abs(detail::expm1_normal(reduction)), sign_bit(x));
  }
};

HWY_INLINE Vec<double> erf(Vec<double> x) {
  const Vec<double> size = pseudo_min(magnitude(x), constant<6.0>());
  const Vec<double> square = size * size;
  const Vec<double> near = size + size * polynomial<kErfSmall>(square);
  const Vec<double> t = constant<2.0>() / (constant<2.0>() + size) - constant<0.5>();
  const Vec<double> far =
      one<double>() - detail::exp_normal(hn::Neg(square)) * polynomial<kErfTail>(t);
  return hn::Or(hn::IfThenElse(size > one<double>(), far, near), sign_bit(x));
}

/// 1 / (1 + e^-x), or x times that, accurate down into the subnormals.
template <bool kTimesX>
struct SigmoidStages : ExpStages {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    return ExpStages::start(hn::Neg(x));
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(Vec<T> power, Vec<T> x) {
    return (kTimesX ? x : one<T>()) / (one<T>() + power);
  }
  template <class T>
  static HWY_INLINE Vec<T> repair(Vec<T> result, const Reduced<T>& /*reduced*/, Vec<T> x) {
    const Vec<T> factor = kTimesX ? x : one<T>();
    const Vec<T> finite = pseudo_max(factor, constant<std::numeric_limits<T>::lowest()>());
    return unless_far(result, x,
                      hn::IfThenElse(x > zero<T>(), factor, detail::times_exp(finite, x)));
  }
};

/// x / (1 + e^-logit), but zero where that is far below any epsilon. The first stage, which is
/// left to each function, gives the logit.
struct GateStages {
  template <class T>
  struct Gate {
    Vec<T> kept;
    Vec<T> power;
  };

  template <class T>
  static HWY_INLINE Gate<T> advance(Vec<T> logit, Vec<T> x) {
    constexpr T kLimit = 80;
    return {hn::IfThenZeroElse(logit < constant<-kLimit>(), x),
            detail::exp_normal(hn::Neg(clamp_magnitude<kLimit>(logit)))};
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(const Gate<T>& gate, Vec<T> /*x*/) {
    return gate.kept / (one<T>() + gate.power);
  }
};

struct FloatGeluStages : GateStages {
  static HWY_INLINE Vec<float> start(Vec<float> x) {
    return x * polynomial<kGelu>(pseudo_min(x * x, constant<30.0F>()));
  }
};

HWY_INLINE Vec<double> gelu(Vec<double> x) {
  const Vec<double> half = constant<0.5>() * pseudo_max(x, constant<-10.0>());
  return half * (one<double>() + erf(x * constant<1 / std::numbers::sqrt2>()));
}

/// x (1 + tanh(u)) / 2 = x sigmoid(2u), where u = sqrt(2/pi) (x + 0.044715 x^3).
struct GeluTanhStages : GateStages {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    constexpr double kScale = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
    return x * (constant<T(kScale)>() + constant<T(kScale * 0.044715)>() * (x * x));
  }
};

/// log(1 + e^x), which as in PyTorch is x itself above 20.
struct SoftplusStages : ExpStages {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    return ExpStages::start(hn::Neg(magnitude(x)));
  }
  template <class T>
  static HWY_INLINE Vec<T> advance(const Reduced<T>& reduced, Vec<T> x) {
    // The power is in [0, 1], where log(1 + power) = 2 atanh(u/2) needs no reduction.
    const Vec<T> power = ExpStages::advance(reduced, x);
    return (power + power) / (power + constant<T(2)>());
  }
  template <class T>
  static HWY_INLINE Vec<T> repair(Vec<T> result, const Reduced<T>& /*reduced*/, Vec<T> x) {
    return unless_far(result, x, hn::IfThenElse(x > zero<T>(), x, detail::times_exp(one<T>(), x)));
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(Vec<T> u, Vec<T> x) {
    return pseudo_max(x, zero<T>()) +
           hn::IfThenZeroElse(x > constant<T(20)>(), odd_series<kLogWide<T>>(u));
  }
};

}  // namespace tensorlane::kernels::math
