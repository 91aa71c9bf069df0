#pragma once

#include <concepts>
#include <numbers>

#include "kernels/math/activation.h"
#include "kernels/math/asin.h"
#include "kernels/math/complex_elementary.h"
#include "kernels/math/complex_exp.h"
#include "kernels/math/hyperbolic.h"
#include "kernels/op_table.h"

namespace tensorlane::kernels::functors {

using math::ComplexPair;

/// Supplies the kernels for real elements.
template <class Stages>
struct Staged : Costly, WidensComplex {
  template <std::floating_point T>
  static constexpr Kernel kKernel = math::kStagedKernel<Stages, T>;
};

// The functor that runs these stages on real vectors, and calls this function on complex ones.
#define TENSORLANE_MATH_FUNCTOR(Name, Stages, function)                                  \
  struct Name : Staged<math::Stages> {                                                   \
    HWY_INLINE ComplexPair operator()(ComplexPair z) const { return math::function(z); } \
  }

TENSORLANE_MATH_FUNCTOR(Exp, ExpStages, exp);
TENSORLANE_MATH_FUNCTOR(Exp2, Exp2Stages, exp2);
TENSORLANE_MATH_FUNCTOR(Expm1, Expm1Stages, expm1);
TENSORLANE_MATH_FUNCTOR(Log1p, Log1pStages, log1p);
TENSORLANE_MATH_FUNCTOR(Sin, SinStages, sin);
TENSORLANE_MATH_FUNCTOR(Cos, CosStages, cos);
TENSORLANE_MATH_FUNCTOR(Tan, TanStages, tan);
TENSORLANE_MATH_FUNCTOR(Asin, AsinStages, asin);
TENSORLANE_MATH_FUNCTOR(Acos, AcosStages, acos);
TENSORLANE_MATH_FUNCTOR(Atan, AtanStages, atan);
TENSORLANE_MATH_FUNCTOR(Sinh, SinhStages, sinh);
TENSORLANE_MATH_FUNCTOR(Cosh, CoshStages, cosh);
TENSORLANE_MATH_FUNCTOR(Tanh, TanhStages, tanh);
TENSORLANE_MATH_FUNCTOR(Asinh, AsinhStages, asinh);
TENSORLANE_MATH_FUNCTOR(Acosh, AcoshStages, acosh);
TENSORLANE_MATH_FUNCTOR(Atanh, AtanhStages, atanh);
TENSORLANE_MATH_FUNCTOR(Log, LogStages<>, log);
TENSORLANE_MATH_FUNCTOR(Sigmoid, SigmoidStages<false>, sigmoid);

#undef TENSORLANE_MATH_FUNCTOR

using Silu = Staged<math::SigmoidStages<true>>;
using Softplus = Staged<math::SoftplusStages>;
using GeluTanh = Staged<math::GeluTanhStages>;

struct Erf : Costly {
  template <std::same_as<float> T>
  static constexpr Kernel kKernel = math::kStagedKernel<math::FloatErfStages, T>;

  HWY_INLINE Vec<double> operator()(Vec<double> x) const { return math::erf(x); }
};

struct Gelu : Costly {
  template <std::same_as<float> T>
  static constexpr Kernel kKernel = math::kStagedKernel<math::FloatGeluStages, T>;

  HWY_INLINE Vec<double> operator()(Vec<double> x) const { return math::gelu(x); }
};

template <math::LogBase kBase, double kLogOfE>
struct LogInBase : Staged<math::LogStages<kBase>> {
  HWY_INLINE ComplexPair operator()(ComplexPair z) const {
    return math::detail::times(math::log(z), constant<kLogOfE>());
  }
};

using Log2 = LogInBase<math::LogBase::kTwo, std::numbers::log2e>;
using Log10 = LogInBase<math::LogBase::kTen, std::numbers::log10e>;

struct Sqrt : Divides, WidensComplex {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return hn::Sqrt(x);
  }
  HWY_INLINE ComplexPair operator()(ComplexPair z) const { return math::sqrt(z); }
};

struct Reciprocal : Divides, WidensComplex {
  template <class T>
  HWY_INLINE Vec<T> operator()(Vec<T> x) const {
    return math::one<T>() / x;
  }
  HWY_INLINE ComplexPair operator()(ComplexPair z) const { return math::reciprocal(z); }
};

struct Rsqrt : Divides, WidensComplex {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return Reciprocal()(Sqrt()(x));
  }
};

struct Angle : Costly, WidensComplex {
  template <class T>
  HWY_INLINE Vec<T> operator()(Vec<T> x) const {
    return hn::IfThenElse(hn::IsNaN(x), x,
                          hn::IfThenElseZero(hn::IsNegative(x), constant<std::numbers::pi_v<T>>()));
  }
  HWY_INLINE Vec<double> operator()(ComplexPair z) const { return math::atan2(z.im, z.re); }
};

}  // namespace tensorlane::kernels::functors
