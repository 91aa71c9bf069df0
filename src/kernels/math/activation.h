// The error function, and the activations of neural networks.
#pragma once

#include <numbers>

#include "kernels/math/exp.h"

namespace tensorlane::kernels::math {

HWY_INLINE Vec<float> erf(Vec<float> x) {
  const Vec<float> size = pseudo_min(hn::Abs(x), constant<4.0F>());
  return hn::Or(hn::Abs(detail::expm1_normal(size * polynomial<kErf>(size))), sign_bit(x));
}

HWY_INLINE Vec<double> erf(Vec<double> x) {
  const Vec<double> size = pseudo_min(hn::Abs(x), constant<6.0>());
  const Vec<double> square = size * size;
  const Vec<double> near = size + size * polynomial<kErfSmall>(square);
  const Vec<double> t = constant<2.0>() / (constant<2.0>() + size) - constant<0.5>();
  const Vec<double> far =
      one<double>() - detail::exp_normal(hn::Neg(square)) * polynomial<kErfTail>(t);
  return hn::Or(hn::IfThenElse(size > one<double>(), far, near), sign_bit(x));
}

/// factor / (1 + e^-x), accurate down into the subnormals.
template <class T>
HWY_INLINE Vec<T> times_sigmoid(Vec<T> factor, Vec<T> x) {
  constexpr T kLimit = detail::kExpNormalLimit<T>;
  const Vec<T> moderate = factor / (one<T>() + detail::exp_normal(hn::Neg(x)));
  if (HWY_LIKELY((!any_outside<T(0), kLimit>(hn::Abs(x))))) return moderate;
  const Vec<T> finite = pseudo_max(factor, constant<std::numeric_limits<T>::lowest()>());
  const Vec<T> far = hn::IfThenElse(x > zero<T>(), factor, detail::times_exp(finite, x));
  return hn::IfThenElse(hn::Abs(x) < constant<kLimit>(), moderate, far);
}

/// As `times_sigmoid(x, logit)`, but zero where that is far below any epsilon.
template <class T>
HWY_INLINE Vec<T> gate(Vec<T> x, Vec<T> logit) {
  constexpr T kLimit = 80;
  const Vec<T> kept = hn::IfThenZeroElse(logit < constant<-kLimit>(), x);
  return kept / (one<T>() + detail::exp_normal(hn::Neg(clamp_magnitude<kLimit>(logit))));
}

HWY_INLINE Vec<float> gelu(Vec<float> x) {
  return gate(x, x * polynomial<kGelu>(pseudo_min(x * x, constant<30.0F>())));
}

HWY_INLINE Vec<double> gelu(Vec<double> x) {
  const Vec<double> half = constant<0.5>() * pseudo_max(x, constant<-10.0>());
  return half * (one<double>() + erf(x * constant<1 / std::numbers::sqrt2>()));
}

/// x (1 + tanh(u)) / 2 = x sigmoid(2u), where u = sqrt(2/pi) (x + 0.044715 x^3).
template <class T>
HWY_INLINE Vec<T> gelu_by_tanh(Vec<T> x) {
  constexpr double kScale = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  return gate(x, x * (constant<T(kScale)>() + constant<T(kScale * 0.044715)>() * (x * x)));
}

/// log(1 + e^x), which as in PyTorch is x itself above 20.
template <class T>
HWY_INLINE Vec<T> softplus(Vec<T> x) {
  // The power is in [0, 1], where log(1 + power) = 2 atanh(u/2) needs no reduction.
  const Vec<T> power = exp(hn::Neg(hn::Abs(x)));
  const Vec<T> u = (power + power) / (power + constant<T(2)>());
  return pseudo_max(x, zero<T>()) +
         hn::IfThenZeroElse(x > constant<T(20)>(), odd_series<kLogWide<T>>(u));
}

}  // namespace tensorlane::kernels::math
