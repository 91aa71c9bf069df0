// What the vector math functions share: bit tricks, range tests and polynomial evaluation.
//
// Each function has a short path for ordinary lanes, and one branch to a general path that gives
// the same bits for those lanes. So a result never depends on the lanes beside it.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "kernels/intrinsics.h"
#include "kernels/simd.h"

namespace tensorlane::kernels::math {

template <class T, class ForFloat, class ForDouble>
constexpr auto by_type(ForFloat for_float, ForDouble for_double) {
  if constexpr (sizeof(T) == sizeof(float)) {
    return for_float;
  } else {
    return for_double;
  }
}

template <class T>
using Bits = hwy::MakeUnsigned<T>;

template <class T>
inline constexpr int kMantissaBits = std::numeric_limits<T>::digits - 1;

template <class T>
inline constexpr int kExponentBias = std::numeric_limits<T>::max_exponent - 1;

template <class T>
inline constexpr T kInfinity = std::numeric_limits<T>::infinity();

template <class T>
inline constexpr T kMinNormal = std::numeric_limits<T>::min();

/// Adding this rounds a small value to an integer, which the sum holds in its low bits.
template <class T>
inline constexpr T kRounder = by_type<T>(0x1.8p23f, 0x1.8p52);

template <class T>
HWY_INLINE Vec<T> zero() {
  return hn::Zero(Tag<T>());
}

template <class T>
HWY_INLINE Vec<T> one() {
  return constant<T(1)>();
}

template <class T>
HWY_INLINE Vec<T> not_a_number() {
  return splat(std::numeric_limits<T>::quiet_NaN());
}

template <class T>
HWY_INLINE Vec<Bits<T>> bits(Vec<T> x) {
  return as<Bits<T>>(x);
}

/// -0.0 where the sign bit is set and 0.0 elsewhere, ready for Or and Xor.
template <class T>
HWY_INLINE Vec<T> sign_bit(Vec<T> x) {
  return hn::And(x, as<T>(constant<hwy::SignMask<T>()>()));
}

/// As `hn::Abs`, for which V8 loads the address of its mask every time.
template <class T>
HWY_INLINE Vec<T> magnitude(Vec<T> x) {
  return hn::And(x, as<T>(constant<~hwy::SignMask<T>()>()));
}

template <class T>
HWY_INLINE bool any(Mask<T> mask) {
  return !hn::AllFalse(Tag<T>(), mask);
}

template <class T>
HWY_INLINE Mask<T> is_infinite(Vec<T> x) {
  return magnitude(x) == constant<kInfinity<T>>();
}

/// Limits x to [-kLimit, kLimit]. NaN stays NaN.
template <auto kLimit, class T>
HWY_INLINE Vec<T> clamp_magnitude(Vec<T> x) {
  return pseudo_min(pseudo_max(x, constant<-kLimit>()), constant<kLimit>());
}

/// False for NaN.
template <auto kLow, auto kHigh, class T>
HWY_INLINE Mask<T> within(Vec<T> x) {
  return hn::And(x >= constant<kLow>(), x < constant<kHigh>());
}

/// Marks the lanes that fail `within`, for bounds that are not negative. Only the top 32 bits of
/// each lane are compared, so the rest of a bound must be zero. With kLow = 0, x must have no sign
/// bit.
template <auto kLow, auto kHigh, class T>
HWY_INLINE Mask<int32_t> outside(Vec<T> x) {
  constexpr auto kLowBits = std::bit_cast<Bits<T>>(T{kLow});
  constexpr auto kHighBits = std::bit_cast<Bits<T>>(T{kHigh});
  constexpr Bits<T> kIgnored = by_type<T>(0u, 0xFFFFFFFFu);
  static_assert(((kLowBits | kHighBits) & kIgnored) == 0);

  // The offset moves kLow to the most negative integer, so one signed comparison tests both ends.
  constexpr Bits<T> kOffset = kLowBits == 0 ? 0 : hwy::SignMask<T>() - kLowBits;
  constexpr Bits<T> kLast = ((kHighBits + kOffset - 1) & ~kIgnored) | (kIgnored >> 1);
  Vec<Bits<T>> moved = bits(x);
  if constexpr (kOffset != 0) moved = moved + constant<kOffset>();
  return as<int32_t>(moved) > as<int32_t>(constant<kLast>());
}

template <auto kLow, auto kHigh, class T>
HWY_INLINE bool any_outside(Vec<T> x) {
  return any<int32_t>(outside<kLow, kHigh>(x));
}

/// Keeps the leading 12 or 26 bits, so that a product with either half of another value is exact.
template <class T>
HWY_INLINE Vec<T> leading_half(Vec<T> x) {
  return as<T>(bits(x) & constant<(~Bits<T>{0} << by_type<T>(12, 27))>());
}

HWY_INLINE Vec<double> widen_lower(Vec<float> x) { return hn::PromoteLowerTo(Tag<double>(), x); }

HWY_INLINE Vec<double> widen_upper(Vec<float> x) { return hn::PromoteUpperTo(Tag<double>(), x); }

HWY_INLINE Vec<float> narrow(Vec<double> lower, Vec<double> upper) {
  const hn::Half<Tag<float>> half;
  return hn::Combine(Tag<float>(), hn::DemoteTo(half, upper), hn::DemoteTo(half, lower));
}

/// Replaces the lanes that `keep` leaves out with `function` of the same lanes of the arguments.
template <class T, class Function, class... Vectors>
HWY_INLINE Vec<T> recompute_lanes(Vec<T> result, Mask<T> keep, Function function,
                                  Vectors... arguments) {
  const uint64_t kept = hn::BitsFromMask(Tag<T>(), keep);
  T lanes[kLanes<T>];
  store(result, lanes);
  HWY_UNROLL(1)
  for (size_t i = 0; i < kLanes<T>; ++i) {
    if ((kept >> i & 1) == 0) lanes[i] = function(hn::ExtractLane(arguments, i)...);
  }
  return load(lanes);
}

template <size_t kPowerOfTwo, class T>
HWY_INLINE Vec<T> raise_by_squaring(Vec<T> x) {
  if constexpr (kPowerOfTwo == 1) {
    return x;
  } else {
    return raise_by_squaring<kPowerOfTwo / 2>(x * x);
  }
}

/// Estrin's scheme. Without FMA, Horner's chain is too long for the processor to overlap.
template <const auto& kCoefficients, size_t kFirst = 0, size_t kCount = kCoefficients.size(),
          class T>
HWY_INLINE Vec<T> polynomial(Vec<T> x) {
  if constexpr (kCount == 1) {
    return constant<kCoefficients[kFirst]>();
  } else {
    constexpr size_t kLower = std::bit_floor(kCount - 1);
    const Vec<T> upper = polynomial<kCoefficients, kFirst + kLower, kCount - kLower>(x);
    return upper * raise_by_squaring<kLower>(x) + polynomial<kCoefficients, kFirst, kLower>(x);
  }
}

/// x + x^3 P(x^2).
template <const auto& kCoefficients, class T>
HWY_INLINE Vec<T> odd_series(Vec<T> x) {
  const Vec<T> square = x * x;
  return x + (x * square) * polynomial<kCoefficients>(square);
}

}  // namespace tensorlane::kernels::math
