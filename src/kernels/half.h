// Conversions between float32 and the half floats, eight elements at a time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "kernels/intrinsics.h"
#include "kernels/simd.h"
#include "types/element.h"

namespace tensorlane::kernels {

using FloatPair = std::array<Vec<float>, 2>;

HWY_INLINE FloatPair floats_from_halves(Vec<uint16_t> low_bits, Vec<uint16_t> high_bits) {
  return {as<float>(hn::InterleaveLower(Tag<uint16_t>(), low_bits, high_bits)),
          as<float>(hn::InterleaveUpper(Tag<uint16_t>(), low_bits, high_bits))};
}

/// Exact, including subnormals, infinities and NaN, which Highway's own conversion loses.
template <HalfFloat Half>
HWY_INLINE FloatPair widen_half(Vec<uint16_t> bits) {
  if constexpr (std::is_same_v<Half, Bfloat16>) {
    return floats_from_halves(hn::Zero(Tag<uint16_t>()), bits);
  } else {
    // Move the fields to their float32 places; one multiplication then corrects the exponent's
    // bias and normalizes subnormals. An all-ones exponent is extended first, so that it stays so.
    const Vec<uint16_t> exponent_mask = constant<uint16_t{0x7C00}>();
    const Vec<uint16_t> exponent_gap = constant<uint16_t{0x7000}>();
    const Mask<uint16_t> is_special = hn::Eq(hn::And(bits, exponent_mask), exponent_mask);
    const Vec<uint16_t> moved = as<uint16_t>(hn::ShiftRight<3>(as<int16_t>(bits)));
    const Vec<uint16_t> high =
        hn::Or(hn::AndNot(exponent_gap, moved),
               hn::And(exponent_gap, hn::VecFromMask(Tag<uint16_t>(), is_special)));
    const FloatPair scaled_down = floats_from_halves(hn::ShiftLeft<13>(bits), high);
    const Vec<float> bias = constant<0x1p112F>();
    return {scaled_down[0] * bias, scaled_down[1] * bias};
  }
}

/// The bits of the nearest float16 to |value|, plus `kFloat16Excess`. NaN gives infinity.
inline constexpr int32_t kFloat16Excess = 126 << 10;
HWY_INLINE Vec<int32_t> float16_magnitude(Vec<float> value) {
  constexpr auto kOverflow = std::bit_cast<int32_t>(65536.0F);
  constexpr auto kSmallestNormal = std::bit_cast<int32_t>(0x1p-14F);
  const Vec<int32_t> magnitude = hn::Min(as<int32_t>(hn::Abs(value)), constant<kOverflow>());
  const Vec<int32_t> exponent =
      hn::Max(hn::And(magnitude, constant<0x7F800000>()), constant<kSmallestNormal>());
  // Adding 2^13 times the value's own power of two rounds it to 11 bits, which land in the low
  // half of the sum. The high half is the exponent, 3 bits short of its float16 place.
  const Vec<float> sum = as<float>(magnitude) + as<float>(exponent + constant<13 << 23>());
  const Vec<int16_t> one_and_eight = as<int16_t>(constant<0x00080001>());
  return hn::WidenMulPairwiseAdd(Tag<int32_t>(), as<int16_t>(sum), one_and_eight);
}

/// Rounds to nearest, with ties to even.
template <HalfFloat Half>
HWY_INLINE Vec<uint16_t> narrow_to_half(FloatPair values) {
  const auto pack = [&](auto lanes) TENSORLANE_INLINE_LAMBDA {
    return as<uint16_t>(hn::OrderedDemote2To(Tag<int16_t>(), lanes(values[0]), lanes(values[1])));
  };
  const Vec<uint16_t> is_nan =
      pack([](Vec<float> v) { return as<int32_t>(hn::VecFromMask(Tag<float>(), hn::Ne(v, v))); });

  if constexpr (std::is_same_v<Half, Bfloat16>) {
    const Vec<uint16_t> rounded = pack([](Vec<float> v) {
      const Vec<int32_t> odd = hn::And(hn::ShiftRight<16>(as<int32_t>(v)), constant<1>());
      return hn::ShiftRight<16>(as<int32_t>(v) + odd + constant<0x7FFF>());
    });
    return hn::IfVecThenElse(is_nan, constant<uint16_t{0x7FC0}>(), rounded);
  } else {
    const Vec<uint16_t> magnitude =
        pack([](Vec<float> v) { return float16_magnitude(v) - constant<kFloat16Excess>(); });
    // Saturation keeps the sign bit.
    const Vec<uint16_t> signs = pack([](Vec<float> v) { return as<int32_t>(v); });
    return hn::Or3(magnitude, hn::And(signs, constant<uint16_t{0x8000}>()),
                   hn::And(is_nan, constant<uint16_t{0x0200}>()));
  }
}

}  // namespace tensorlane::kernels
