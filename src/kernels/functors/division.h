// Division and remainders. A zero integer divisor is refused before these run, but the lanes past
// the end of a span may still hold one, so none of them may trap on it.
#pragma once

#include <type_traits>

#include "kernels/convert.h"
#include "kernels/functors/arithmetic.h"
#include "kernels/math/complex.h"
#include "kernels/math/modulo.h"
#include "kernels/op_table.h"

namespace tensorlane::kernels::functors {

struct Div : Divides {
  template <class V>
  HWY_INLINE V operator()(V a, V b) const {
    return a / b;
  }
  template <class T>
  HWY_INLINE ComplexVec<T> operator()(ComplexVec<T> a, ComplexVec<T> b) const {
    return math::divide(a, b);
  }
};

/// Rounds toward zero. The lowest value divided by -1 wraps to itself.
template <class T>
HWY_INLINE Vec<T> integer_quotient(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 4) {
    // A quotient of 32-bit integers is never so close to a whole number that float64 rounds it
    // up to one.
    const auto dividends = to_float64<T>(a);
    const auto divisors = to_float64<T>(b);
    const Vec<double> low = hn::Trunc(dividends[0] / divisors[0]);
    const Vec<double> high = hn::Trunc(dividends[1] / divisors[1]);
    return as<T>(low_words_of_whole(low, high));
  } else {
    // No SIMD instruction divides 64-bit integers.
    const auto divide = [](T dividend, T divisor) -> T {
      const bool negates = std::is_signed_v<T> && divisor == static_cast<T>(-1);
      if (negates || divisor == 0) return static_cast<T>(0 - static_cast<uint64_t>(dividend));
      return dividend / divisor;
    };
    return hn::Dup128VecFromValues(Tag<T>(), divide(hn::ExtractLane(a, 0), hn::ExtractLane(b, 0)),
                                   divide(hn::ExtractLane(a, 1), hn::ExtractLane(b, 1)));
  }
}

template <class T>
struct QuotientAndRemainder {
  Vec<T> quotient;
  Vec<T> remainder;
};

template <bool kRoundsDown, class T>
HWY_INLINE QuotientAndRemainder<T> divide_integers(Vec<T> a, Vec<T> b) {
  using Unsigned = std::make_unsigned_t<T>;
  const Vec<T> quotient = integer_quotient<T>(a, b);
  const Vec<T> remainder = a - as<T>(Mul()(as<Unsigned>(quotient), as<Unsigned>(b)));
  if constexpr (kRoundsDown && std::is_signed_v<T>) {
    const Vec<T> signs_differ = hn::BroadcastSignBit(hn::Xor(remainder, b));
    const Vec<T> minus_one_if_rounded_up =
        hn::IfThenZeroElse(hn::Eq(remainder, hn::Zero(Tag<T>())), signs_differ);
    return {quotient + minus_one_if_rounded_up, remainder + hn::And(minus_one_if_rounded_up, b)};
  } else {
    return {quotient, remainder};
  }
}

/// Supplies the kernels for floats.
template <class Function>
struct DividesWhole : Costly, WidensIntegers {
  template <std::floating_point T>
  static constexpr Kernel kKernel = math::WholeDivision<Function, T>::kKernel;
};

struct FloorDivide : DividesWhole<math::FloorDivide> {
  template <class V, class T = hn::TFromV<V>>
  HWY_INLINE V operator()(V a, V b) const {
    return divide_integers<true, T>(a, b).quotient;
  }
};

struct TruncDivide : Costly, WidensIntegers {
  template <class V, class T = hn::TFromV<V>>
  HWY_INLINE V operator()(V a, V b) const {
    if constexpr (std::is_integral_v<T>) {
      return integer_quotient<T>(a, b);
    } else {
      return hn::Trunc(a / b);
    }
  }
};

template <class Function>
struct Rest : DividesWhole<Function> {
  template <class V, class T = hn::TFromV<V>>
  HWY_INLINE V operator()(V a, V b) const {
    return divide_integers<std::is_same_v<Function, math::Remainder>, T>(a, b).remainder;
  }
};

using Remainder = Rest<math::Remainder>;
using Fmod = Rest<math::Fmod>;

}  // namespace tensorlane::kernels::functors
