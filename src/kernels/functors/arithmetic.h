#pragma once

#include <limits>
#include <type_traits>

#include "kernels/functors/bitwise.h"
#include "kernels/math/atan.h"
#include "kernels/math/complex.h"
#include "kernels/math/complex_pow.h"
#include "kernels/math/hypot.h"
#include "kernels/math/logaddexp.h"
#include "kernels/math/pow.h"
#include "kernels/op_table.h"

namespace tensorlane::kernels::functors {

struct Add : Signless, Hot {
  using OnBools = BitwiseOr;

  template <class V>
  HWY_INLINE V operator()(V a, V b) const {
    return a + b;
  }
  template <class T>
  HWY_INLINE ComplexVec<T> operator()(ComplexVec<T> a, ComplexVec<T> b) const {
    return {a.re + b.re, a.im + b.im};
  }
};

struct Sub : Signless, Hot {
  template <class V>
  HWY_INLINE V operator()(V a, V b) const {
    return a - b;
  }
  template <class T>
  HWY_INLINE ComplexVec<T> operator()(ComplexVec<T> a, ComplexVec<T> b) const {
    return {a.re - b.re, a.im - b.im};
  }
};

struct Mul : Signless, Hot {
  using OnBools = BitwiseAnd;

  template <class V>
  HWY_INLINE V operator()(V a, V b) const {
    return a * b;
  }
  HWY_INLINE Vec<uint64_t> operator()(Vec<uint64_t> a, Vec<uint64_t> b) const {
    return multiply64(a, b);
  }
  template <class T>
  HWY_INLINE ComplexVec<T> operator()(ComplexVec<T> a, ComplexVec<T> b) const {
    return math::multiply(a, b);
  }
};

struct Pow : Signless, Costly {
  template <class V>
  HWY_INLINE V operator()(V base, V exponent) const {
    if constexpr (std::is_integral_v<hn::TFromV<V>>) {
      return integer_power(base, exponent);
    } else {
      return float_power<hn::TFromV<V>>(base, exponent);
    }
  }
  template <class T>
  HWY_INLINE ComplexVec<T> operator()(ComplexVec<T> base, ComplexVec<T> exponent) const {
    return math::pow(base, exponent);
  }

  template <std::same_as<float> T>
  static void run_floats(std::byte* out, const Source* sources, size_t steps) {
    const bool is_short =
        sources[1].stride == 0 && math::any<T>(has_short_cut(load_bytes<T>(sources[1].data)));
    (is_short ? Map<Pow, T, 2>::kKernel : math::kStagedBinaryKernel<Stages, T>)
        .run_steps(out, sources, steps);
  }

  template <std::same_as<float> T>
  static constexpr Kernel kKernel = {run_floats<T>, std::countr_zero(kLanes<T>), 2, sizeof(T),
                                     true};

 private:
  struct Stages : math::detail::FloatPowStages {
    static HWY_INLINE Mask<int32_t> unusual(const Reduced& /*reduced*/, Vec<float> base,
                                            Vec<float> exponent) {
      return hn::Or(math::needs_general_pow(base, exponent),
                    hn::RebindMask(Tag<int32_t>(), has_short_cut(exponent)));
    }
    static HWY_INLINE Vec<float> repair(Vec<float> /*result*/, const Reduced& /*reduced*/,
                                        Vec<float> base, Vec<float> exponent) {
      return float_power(base, exponent);
    }
  };

  template <class T>
  static HWY_INLINE Mask<T> has_short_cut(Vec<T> exponent) {
    return hn::Or(hn::Or(exponent == constant<T(2)>(), exponent == constant<T(3)>()),
                  exponent == constant<T(0.5)>());
  }

  template <class V>
  static HWY_INLINE V integer_power(V base, V exponent) {
    using T = hn::TFromV<V>;
    const V one = constant<T(1)>();
    V result = hn::IfThenElse(hn::TestBit(exponent, one), base, one);
    for (;;) {
      exponent = hn::ShiftRight<1>(exponent);
      if (hn::AllTrue(Tag<T>(), hn::Eq(exponent, hn::Zero(Tag<T>())))) return result;
      base = Mul()(base, base);
      result = Mul()(result, hn::IfThenElse(hn::TestBit(exponent, one), base, one));
    }
  }

  /// The commonest exponents take a short cut. Each lane chooses by its own exponent, so a result
  /// does not depend on its neighbours.
  template <class T>
  static HWY_INLINE Vec<T> float_power(Vec<T> base, Vec<T> exponent) {
    const Mask<T> is_square = hn::Eq(exponent, constant<T(2)>());
    const Vec<T> square = base * base;
    if (hn::AllTrue(Tag<T>(), is_square)) return square;

    const Mask<T> is_cube = hn::Eq(exponent, constant<T(3)>());
    const Vec<T> cube = square * base;
    if (hn::AllTrue(Tag<T>(), is_cube)) return cube;

    const Mask<T> is_root = hn::Eq(exponent, constant<T(0.5)>());
    if (hn::AllTrue(Tag<T>(), is_root)) return root<T>(base);

    const Vec<T> general = math::pow<T>(base, exponent);
    if (hn::AllFalse(Tag<T>(), has_short_cut(exponent))) return general;
    const Vec<T> other = hn::IfThenElse(is_root, root<T>(base), general);
    return hn::IfThenElse(is_square, square, hn::IfThenElse(is_cube, cube, other));
  }

  /// Unlike the square root, the power 0.5 is +0 at -0 and +inf at -inf.
  template <class T>
  static HWY_INLINE Vec<T> root(Vec<T> base) {
    const Vec<T> magnitude = hn::Abs(base);
    const Mask<T> is_infinite = hn::Eq(magnitude, constant<std::numeric_limits<T>::infinity()>());
    return hn::IfThenElse(is_infinite, magnitude, hn::Abs(hn::Sqrt(base)));
  }
};

struct Atan2 {
  template <std::floating_point T>
  static constexpr Kernel kKernel = math::kStagedBinaryKernel<math::Atan2Stages, T>;
};

struct Hypot : Costly {
  template <class V>
  HWY_INLINE V operator()(V a, V b) const {
    return math::hypot<hn::TFromV<V>>(a, b);
  }
};

/// From the nearer end, so that the weights 0 and 1 give the ends exactly.
struct Lerp : WidensComplex {
  template <class T>
  HWY_INLINE Vec<T> operator()(Vec<T> start, Vec<T> end, Vec<T> weight) const {
    const Mask<T> is_near_start = hn::Abs(weight) < constant<T(0.5)>();
    const Vec<T> step = weight - hn::IfThenZeroElse(is_near_start, math::one<T>());
    return hn::IfThenElse(is_near_start, start, end) + step * (end - start);
  }

  using Complex = ComplexVec<double>;
  HWY_INLINE Complex operator()(Complex start, Complex end, Complex weight) const {
    const Mask<double> is_near_start =
        weight.re * weight.re + weight.im * weight.im < constant<0.25>();
    weight.re -= hn::IfThenZeroElse(is_near_start, math::one<double>());
    return Add()(math::select(is_near_start, start, end), Mul()(weight, Sub()(end, start)));
  }
};

struct Copysign {
  template <class V>
  HWY_INLINE V operator()(V value, V sign) const {
    return hn::Xor(value, math::sign_bit(hn::Xor(value, sign)));
  }
};

struct Logaddexp : Costly {
  template <std::floating_point T>
  static constexpr Kernel kKernel = math::kStagedBinaryKernel<math::LogaddexpStages, T>;

  template <class T>
  HWY_INLINE ComplexVec<T> operator()(ComplexVec<T> a, ComplexVec<T> b) const {
    return math::logaddexp(a, b);
  }
};

}  // namespace tensorlane::kernels::functors
