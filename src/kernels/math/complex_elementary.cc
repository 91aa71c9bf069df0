#include "kernels/math/complex_elementary.h"

#include <numbers>

#include "kernels/math/complex_exp.h"
#include "kernels/math/hyperbolic.h"

namespace tensorlane::kernels::math {
namespace {

using Real = Vec<double>;

// One copy of each real function serves all of the complex ones.
HWY_NOINLINE SinCos<double> sincos_of(Real x) { return sincos(x); }
HWY_NOINLINE Real sinh_of(Real x) { return all_stages<SinhStages>(x); }
HWY_NOINLINE Real cosh_of(Real x) { return all_stages<CoshStages>(x); }
HWY_NOINLINE Real asinh_of(Real x) { return all_stages<AsinhStages>(x); }
HWY_NOINLINE Real angle_of(Real y, Real x) { return atan2(y, x); }

Real with_sign(Real magnitude, Real sign) { return hn::Or(hn::Abs(magnitude), sign_bit(sign)); }

/// A product in which an exact zero wins over an infinity.
Real scaled(Real size, Real factor) {
  return hn::IfThenElse(factor == zero<double>(), hn::Xor(factor, sign_bit(size)), size * factor);
}

/// An odd function f gives -i f(iz) when the parts are exchanged on the way in and out.
ComplexPair exchanged(ComplexPair z) { return {z.im, z.re}; }

struct Roots {
  ComplexPair of_one_minus;
  ComplexPair of_one_plus;
};

Roots roots_around(ComplexPair z) {
  return {sqrt({one<double>() - z.re, hn::Neg(z.im)}), sqrt({one<double>() + z.re, z.im})};
}

}  // namespace

ComplexPair sqrt(ComplexPair z) {
  // An even power of two keeps the sum below finite and normal.
  const Mask<double> is_large = detail::larger_part(z) > one<double>();
  const ComplexPair w =
      detail::times(z, hn::IfThenElse(is_large, constant<0x1p-4>(), constant<0x1p108>()));
  const Real larger = hn::Sqrt(constant<0.5>() * (hn::Abs(w.re) + abs(w))) *
                      hn::IfThenElse(is_large, constant<0x1p2>(), constant<0x1p-54>());
  const Real smaller = hn::IfThenZeroElse(is_zero(z), hn::Abs(z.im) / (larger + larger));
  ComplexPair root = select<double>(z.re < zero<double>(), {smaller, larger}, {larger, smaller});
  root = select<double>(is_infinite(z.im), {hn::Abs(z.im), z.im}, root);
  return {root.re, with_sign(root.im, z.im)};
}

ComplexPair reciprocal(ComplexPair z) { return divide<double>({one<double>(), zero<double>()}, z); }

ComplexPair exp2(ComplexPair z) {
  const Real modulus = all_stages<Exp2Stages>(z.re);
  const auto [sine, cosine] = sincos_of(z.im * constant<std::numbers::ln2>());
  return {modulus * cosine, scaled(modulus, sine)};
}

ComplexPair expm1(ComplexPair z) {
  const ComplexPair power = exp(z);
  const Real half_sine = sincos_of(constant<0.5>() * z.im).sin;
  const Real one_minus_cosine = constant<2.0>() * half_sine * half_sine;
  const Real near = expm1(z.re) * (one<double>() - one_minus_cosine) - one_minus_cosine;
  return {hn::IfThenElse(hn::Abs(z.re) < one<double>(), near, power.re - one<double>()), power.im};
}

ComplexPair sinh(ComplexPair z) {
  const auto [sine, cosine] = sincos_of(z.im);
  return {scaled(cosine, sinh_of(z.re)), scaled(cosh_of(z.re), sine)};
}

ComplexPair cosh(ComplexPair z) {
  const auto [sine, cosine] = sincos_of(z.im);
  return {cosh_of(z.re) * cosine, scaled(sinh_of(z.re), sine)};
}

ComplexPair tanh(ComplexPair z) {
  const auto [sine, cosine] = sincos_of(z.im);
  const Real s = sinh_of(clamp_magnitude<350.0>(z.re));
  const Real denominator = s * s + cosine * cosine;
  return {s * hn::Sqrt(one<double>() + s * s) / denominator, sine * cosine / denominator};
}

ComplexPair sin(ComplexPair z) { return exchanged(sinh(exchanged(z))); }

ComplexPair cos(ComplexPair z) { return cosh({hn::Neg(z.im), z.re}); }

ComplexPair tan(ComplexPair z) { return exchanged(tanh(exchanged(z))); }

// These two follow Kahan's formulas, whose products of square roots never cancel.
ComplexPair asin(ComplexPair z) {
  const auto [a, b] = roots_around(z);
  return {angle_of(z.re, a.re * b.re - a.im * b.im), asinh_of(a.re * b.im - a.im * b.re)};
}

ComplexPair acos(ComplexPair z) {
  const auto [a, b] = roots_around(z);
  return {constant<2.0>() * angle_of(a.re, b.re), asinh_of(b.re * a.im - b.im * a.re)};
}

ComplexPair atan(ComplexPair z) { return exchanged(atanh(exchanged(z))); }

ComplexPair asinh(ComplexPair z) { return exchanged(asin(exchanged(z))); }

ComplexPair acosh(ComplexPair z) {
  const ComplexPair angle = acos(z);
  return {hn::Abs(angle.im), with_sign(angle.re, z.im)};
}

ComplexPair atanh(ComplexPair z) {
  // Beyond this size, the result no longer changes relative to its modulus.
  const Real x = pseudo_min(hn::Abs(z.re), constant<0x1p500>());
  const Real y = clamp_magnitude<0x1p500>(z.im);
  const Real gap = one<double>() - x;
  const Real distance = abs<double>({gap, y});
  const Real usual = constant<0.25>() * log1p(constant<4.0>() * x / (gap * gap + y * y));
  const Real near_pole = constant<0.5>() * (constant<std::numbers::ln2>() - log(distance));
  return {with_sign(hn::IfThenElse(distance < constant<0x1p-200>(), near_pole, usual), z.re),
          constant<0.5>() * angle_of(y + y, gap * (one<double>() + x) - y * y)};
}

ComplexPair sigmoid(ComplexPair z) {
  // The exponent is kept on the side where its power cannot overflow.
  const Mask<double> is_left = z.re < zero<double>();
  const ComplexPair power = exp(select<double>(is_left, z, {hn::Neg(z.re), hn::Neg(z.im)}));
  return divide<double>(select<double>(is_left, power, {one<double>(), zero<double>()}),
                        {one<double>() + power.re, power.im});
}

}  // namespace tensorlane::kernels::math
