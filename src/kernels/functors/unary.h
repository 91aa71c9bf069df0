// The unary ops that take a few instructions.
#pragma once

#include <limits>
#include <type_traits>

#include "kernels/functors/arithmetic.h"
#include "kernels/functors/selection.h"
#include "kernels/op_table.h"

namespace tensorlane::kernels::functors {

struct Unchanged : Signless {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return x;
  }
};

/// Supplies a copy as the kernel for the types to which `Keeps` applies.
template <template <class> class Keeps>
struct Keeping {
  template <class T>
    requires Keeps<T>::value
  static constexpr Kernel kKernel = Map<Unchanged, Word<sizeof(T)>, 1>::kKernel;
};

template <class T>
using IsReal = std::bool_constant<!ComplexNumber<T>>;

/// Clears a half float's sign bit if `kClears`, and else flips it.
template <bool kClears>
struct HalfSign {
  HWY_INLINE Vec<uint16_t> operator()(Vec<uint16_t> bits) const {
    return kClears ? hn::And(bits, constant<uint16_t{0x7FFF}>())
                   : hn::Xor(bits, constant<uint16_t{0x8000}>());
  }
};

struct Neg : Signless {
  template <HalfFloat T>
  static constexpr Kernel kKernel = Map<HalfSign<false>, uint16_t, 1>::kKernel;

  template <class V>
  HWY_INLINE V operator()(V x) const {
    if constexpr (std::is_integral_v<hn::TFromV<V>>) {
      return hn::Zero(hn::DFromV<V>()) - x;
    } else {
      return hn::Neg(x);
    }
  }
  template <class T>
  HWY_INLINE ComplexVec<T> operator()(ComplexVec<T> z) const {
    return {hn::Neg(z.re), hn::Neg(z.im)};
  }
};

struct Abs {
  template <class T>
    requires(HalfFloat<T> || std::is_unsigned_v<T>)
  static constexpr Kernel kKernel =
      Map<std::conditional_t<HalfFloat<T>, HalfSign<true>, Unchanged>, Word<sizeof(T)>, 1>::kKernel;

  template <class V, class T = hn::TFromV<V>>
  HWY_INLINE V operator()(V x) const {
    if constexpr (std::is_floating_point_v<T>) {
      return math::magnitude(x);
    } else {
      return hn::Abs(x);
    }
  }
  template <class T>
  HWY_INLINE Vec<T> operator()(ComplexVec<T> z) const {
    return math::abs(z);
  }
};

struct Sign : WidensComplex {
  template <class V, class T = hn::TFromV<V>>
  HWY_INLINE V operator()(V x) const {
    if constexpr (std::is_floating_point_v<T>) {
      const V unit = hn::Or(math::one<T>(), math::sign_bit(x));
      // A lane of all ones is a NaN.
      return hn::Or(hn::IfThenElseZero(x != math::zero<T>(), unit),
                    hn::VecFromMask(Tag<T>(), hn::IsNaN(x)));
    } else if constexpr (std::is_signed_v<T>) {
      return Clamp()(x, constant<T(-1)>(), constant<T(1)>());
    } else {
      return Minimum()(x, constant<T(1)>());
    }
  }
  HWY_INLINE ComplexVec<double> operator()(ComplexVec<double> z) const {
    const Vec<double> size = math::abs(z);
    return math::select<double>(math::is_zero(z), z, {z.re / size, z.im / size});
  }
};

struct Square : Signless {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return Mul()(x, x);
  }
};

struct Relu : Keeping<std::is_unsigned> {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return extreme_or_first<true>(x, hn::Zero(hn::DFromV<V>()));
  }
};

struct Floor : Keeping<std::is_integral> {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return hn::Floor(x);
  }
};

struct Ceil : Keeping<std::is_integral> {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return hn::Ceil(x);
  }
};

struct Round : Keeping<std::is_integral> {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return hn::Round(x);
  }
};

struct Trunc : Keeping<std::is_integral> {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return hn::Trunc(x);
  }
};

struct Isnan : Signless, WidensIntegers {
  template <class V>
  HWY_INLINE auto operator()(V x) const {
    return hn::Ne(x, x);
  }
  template <class T>
  HWY_INLINE auto operator()(ComplexVec<T> z) const {
    return hn::IsEitherNaN(z.re, z.im);
  }
};

struct Isinf : Signless, WidensIntegers {
  template <class V, class T = hn::TFromV<V>>
  HWY_INLINE auto operator()(V x) const {
    if constexpr (std::is_integral_v<T>) {
      return hn::MaskFalse(Tag<T>());
    } else {
      return math::is_infinite(x);
    }
  }
  template <class T>
  HWY_INLINE auto operator()(ComplexVec<T> z) const {
    return hn::Or(math::is_infinite(z.re), math::is_infinite(z.im));
  }
};

/// Only a finite value less itself is zero.
struct Isfinite : Signless, WidensIntegers {
  template <class V>
  HWY_INLINE auto operator()(V x) const {
    return hn::Eq(hn::Sub(x, x), hn::Zero(hn::DFromV<V>()));
  }
  template <class T>
  HWY_INLINE auto operator()(ComplexVec<T> z) const {
    return hn::And((*this)(z.re), (*this)(z.im));
  }
};

/// `NanToNum` on the bits of a half float, whose largest value comes just before its infinity.
template <class Half>
struct HalfNanToNum {
  HWY_INLINE Vec<int16_t> operator()(Vec<int16_t> bits) const {
    constexpr int16_t kInfinity = std::is_same_v<Half, Float16> ? 0x7C00 : 0x7F80;
    const Vec<int16_t> size = hn::And(bits, constant<int16_t{0x7FFF}>());
    const Vec<int16_t> finite =
        bits + hn::VecFromMask(Tag<int16_t>(), size == constant<kInfinity>());
    return hn::IfThenZeroElse(size > constant<kInfinity>(), finite);
  }
};

struct NanToNum {
  template <class T>
    requires(HalfFloat<T> || std::is_integral_v<T>)
  static constexpr Kernel kKernel =
      std::conditional_t<HalfFloat<T>, Map<HalfNanToNum<T>, int16_t, 1>,
                         Map<Unchanged, Word<sizeof(T)>, 1>>::kKernel;

  template <class T>
  HWY_INLINE Vec<T> operator()(Vec<T> x) const {
    return hn::IfThenZeroElse(hn::IsNaN(x),
                              math::clamp_magnitude<std::numeric_limits<T>::max()>(x));
  }
  template <class T>
  HWY_INLINE ComplexVec<T> operator()(ComplexVec<T> z) const {
    return {(*this)(z.re), (*this)(z.im)};
  }
};

struct LogicalNot {
  HWY_INLINE Bytes operator()(Bytes x) const { return hn::Xor(x, constant<uint8_t{1}>()); }
};

struct BitwiseNot : Signless {
  using OnBools = LogicalNot;

  template <class V>
  HWY_INLINE V operator()(V x) const {
    return hn::Not(x);
  }
};

struct Real : Keeping<IsReal> {
  template <class T>
  HWY_INLINE Vec<T> operator()(ComplexVec<T> z) const {
    return z.re;
  }
};

struct Imag : Signless {
  template <class V>
  HWY_INLINE V operator()(V /*x*/) const {
    return hn::Zero(hn::DFromV<V>());
  }
  template <class T>
  HWY_INLINE Vec<T> operator()(ComplexVec<T> z) const {
    return z.im;
  }
};

struct Conj : Keeping<IsReal> {
  template <class T>
  HWY_INLINE ComplexVec<T> operator()(ComplexVec<T> z) const {
    return {z.re, hn::Neg(z.im)};
  }
};

}  // namespace tensorlane::kernels::functors
