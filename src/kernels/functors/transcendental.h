#pragma once

#include <numbers>

#include "kernels/math/activation.h"
#include "kernels/math/asin.h"
#include "kernels/math/complex_elementary.h"
#include "kernels/math/complex_exp.h"
#include "kernels/math/hyperbolic.h"
#include "kernels/op_table.h"

namespace tensorlane::kernels::functors {

using math::ComplexPair;

// The functor that calls the math function of this name, on real and complex vectors alike.
#define TENSORLANE_MATH_FUNCTOR(Name, function) \
  struct Name : Costly, WidensComplex {         \
    template <class V>                          \
    HWY_INLINE V operator()(V value) const {    \
      return math::function(value);             \
    }                                           \
  }

TENSORLANE_MATH_FUNCTOR(Exp, exp);
TENSORLANE_MATH_FUNCTOR(Exp2, exp2);
TENSORLANE_MATH_FUNCTOR(Expm1, expm1);
TENSORLANE_MATH_FUNCTOR(Log, log);
TENSORLANE_MATH_FUNCTOR(Log1p, log1p);
TENSORLANE_MATH_FUNCTOR(Sin, sin);
TENSORLANE_MATH_FUNCTOR(Cos, cos);
TENSORLANE_MATH_FUNCTOR(Tan, tan);
TENSORLANE_MATH_FUNCTOR(Asin, asin);
TENSORLANE_MATH_FUNCTOR(Acos, acos);
TENSORLANE_MATH_FUNCTOR(Atan, atan);
TENSORLANE_MATH_FUNCTOR(Sinh, sinh);
TENSORLANE_MATH_FUNCTOR(Cosh, cosh);
TENSORLANE_MATH_FUNCTOR(Tanh, tanh);
TENSORLANE_MATH_FUNCTOR(Asinh, asinh);
TENSORLANE_MATH_FUNCTOR(Acosh, acosh);
TENSORLANE_MATH_FUNCTOR(Atanh, atanh);
TENSORLANE_MATH_FUNCTOR(Erf, erf);
TENSORLANE_MATH_FUNCTOR(Gelu, gelu);
TENSORLANE_MATH_FUNCTOR(Softplus, softplus);
TENSORLANE_MATH_FUNCTOR(GeluTanh, gelu_by_tanh);

#undef TENSORLANE_MATH_FUNCTOR

template <math::LogBase kBase, double kLogOfE>
struct LogInBase : Costly, WidensComplex {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return math::log<kBase>(x);
  }
  HWY_INLINE ComplexPair operator()(ComplexPair z) const {
    return math::detail::times(math::log(z), constant<kLogOfE>());
  }
};

using Log2 = LogInBase<math::LogBase::kTwo, std::numbers::log2e>;
using Log10 = LogInBase<math::LogBase::kTen, std::numbers::log10e>;

struct Sqrt : WidensComplex {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return hn::Sqrt(x);
  }
  HWY_INLINE ComplexPair operator()(ComplexPair z) const { return math::sqrt(z); }
};

struct Reciprocal : WidensComplex {
  template <class T>
  HWY_INLINE Vec<T> operator()(Vec<T> x) const {
    return math::one<T>() / x;
  }
  HWY_INLINE ComplexPair operator()(ComplexPair z) const { return math::reciprocal(z); }
};

struct Rsqrt : WidensComplex {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return Reciprocal()(Sqrt()(x));
  }
};

struct Sigmoid : Costly, WidensComplex {
  template <class T>
  HWY_INLINE Vec<T> operator()(Vec<T> x) const {
    return math::times_sigmoid(math::one<T>(), x);
  }
  HWY_INLINE ComplexPair operator()(ComplexPair z) const { return math::sigmoid(z); }
};

struct Silu : Costly {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return math::times_sigmoid(x, x);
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
