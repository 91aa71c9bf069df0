// Conversions between real dtypes, in registers, eight elements at a time. Floats are rounded
// correctly, integers wrap, and a float that becomes an integer truncates and saturates.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "kernels/bytes.h"
#include "kernels/half.h"
#include "kernels/intrinsics.h"

namespace tensorlane::kernels {

inline constexpr size_t kOctet = 8;

/// Eight elements in lanes of 32 or 64 bits.
template <class T>
using Octet = std::array<Vec<T>, kOctet / kLanes<T>>;

/// The lane type that holds an element of type `T` in an octet.
template <class T>
using LaneOf = std::conditional_t<(sizeof(T) >= 4), T,
                                  std::conditional_t<std::is_integral_v<T>, int32_t, float>>;

template <class T>
HWY_INLINE Octet<LaneOf<T>> read_octet(const std::byte* from) {
  if constexpr (HalfFloat<T>) {
    return widen_half<T>(load_bytes<uint16_t>(from));
  } else if constexpr (sizeof(T) < 4) {
    const hn::FixedTag<T, kOctet> eight;
    const auto narrow = hn::LoadU(eight, reinterpret_cast<const T*>(from));
    using Middle = std::conditional_t<std::is_signed_v<T>, int16_t, uint16_t>;
    Vec<Middle> middle;
    if constexpr (sizeof(T) == 1) {
      middle = hn::PromoteTo(Tag<Middle>(), narrow);
    } else {
      middle = narrow;
    }
    return {hn::PromoteLowerTo(Tag<int32_t>(), middle), hn::PromoteUpperTo(Tag<int32_t>(), middle)};
  } else {
    Octet<T> octet;
    for (size_t i = 0; i < octet.size(); ++i) octet[i] = load_bytes<T>(from + i * kVectorBytes);
    return octet;
  }
}

template <class T>
HWY_INLINE void write_octet(const Octet<LaneOf<T>>& octet, std::byte* to) {
  if constexpr (HalfFloat<T>) {
    store_bytes(narrow_to_half<T>(octet), to);
  } else if constexpr (sizeof(T) < 4) {
    // Packing saturates, so drop the high bits first.
    const Vec<int32_t> low_bits = constant<(1 << (8 * sizeof(T))) - 1>();
    const Vec<uint16_t> words = hn::OrderedDemote2To(Tag<uint16_t>(), hn::And(octet[0], low_bits),
                                                     hn::And(octet[1], low_bits));
    if constexpr (sizeof(T) == 2) {
      store_bytes(words, to);
    } else {
      const Vec<int16_t> small = as<int16_t>(words);
      store_bytes<kOctet>(hn::OrderedDemote2To(Tag<uint8_t>(), small, small), to);
    }
  } else {
    for (size_t i = 0; i < octet.size(); ++i) store_bytes(octet[i], to + i * kVectorBytes);
  }
}

/// Exact, from 32-bit lanes.
template <class T>
HWY_INLINE std::array<Vec<double>, 2> to_float64(Vec<T> value) {
  return {hn::PromoteLowerTo(Tag<double>(), value), hn::PromoteUpperTo(Tag<double>(), value)};
}

/// Adding this to a whole number below 2^51 leaves that number in the low bits of the sum.
inline constexpr double kFloat64Shifter = 0x1.8p52;

template <class V>
HWY_INLINE Vec<uint32_t> low_words(V low, V high) {
  return as<uint32_t>(hn::ConcatEven(Tag<float>(), as<float>(high), as<float>(low)));
}

HWY_INLINE Vec<uint32_t> low_words_of_whole(Vec<double> low, Vec<double> high) {
  return low_words(low + constant<kFloat64Shifter>(), high + constant<kFloat64Shifter>());
}

/// Clears the low `kBits`, and sets the next bit if any of them was set. A value rounded this way
/// can be rounded again, to at least two bits fewer, as if that were the only rounding.
template <int kBits>
HWY_INLINE Vec<uint64_t> round_to_odd(Vec<uint64_t> bits) {
  const Vec<uint64_t> dropped = constant<(uint64_t{1} << kBits) - 1>();
  return hn::AndNot(dropped, hn::Or(bits, hn::And(bits, dropped) + dropped));
}

/// Truncates and saturates to the range of `To`, which the float type must hold exactly.
template <class To, class T>
HWY_INLINE Vec<T> whole_in_range(Vec<T> value) {
  if constexpr (std::is_signed_v<To>) value = hn::IfThenElseZero(hn::Eq(value, value), value);
  const Vec<T> above_min = pseudo_max(constant<T(std::numeric_limits<To>::min())>(), value);
  return hn::Trunc(pseudo_min(above_min, constant<T(std::numeric_limits<To>::max())>()));
}

template <class To>
HWY_NOINLINE To saturate_to_64_bits(double value) {
  constexpr To kMin = std::numeric_limits<To>::min();
  constexpr To kMax = std::numeric_limits<To>::max();
  if (value >= static_cast<double>(kMax)) return kMax;
  if (value > static_cast<double>(kMin)) return static_cast<To>(value);
  return value < 0 ? kMin : 0;
}

template <class To>
HWY_INLINE Vec<To> float64_to_64_bits(Vec<double> value) {
  if constexpr (std::is_unsigned_v<To>) value = pseudo_max(hn::Zero(Tag<double>()), value);
  if (hn::AllTrue(Tag<double>(), hn::Lt(hn::Abs(value), constant<0x1p51>()))) {
    const Vec<double> shifter = constant<kFloat64Shifter>();
    return as<To>(hn::Trunc(value) + shifter) - as<To>(shifter);
  }
  return hn::Dup128VecFromValues(Tag<To>(), saturate_to_64_bits<To>(hn::ExtractLane(value, 0)),
                                 saturate_to_64_bits<To>(hn::ExtractLane(value, 1)));
}

/// A float64 near a 64-bit integer: the nearest if `To` is double, else one fit to round again.
template <class To, class T>
HWY_INLINE Vec<double> integer_to_float64(Vec<T> value) {
  const Vec<double> nearest = hn::ConvertTo(Tag<double>(), value);
  if constexpr (std::is_same_v<To, double>) {
    return nearest;
  } else {
    const Mask<double> exact = hn::Lt(hn::Abs(nearest), constant<0x1p53>());
    if (hn::AllTrue(Tag<double>(), exact)) return nearest;
    const Vec<T> odd = as<T>(round_to_odd<11>(as<uint64_t>(value)));
    return hn::IfThenElse(exact, nearest, hn::ConvertTo(Tag<double>(), odd));
  }
}

/// Applies a conversion that keeps the lane width, doubles it, or halves it.
template <class To, class From, class Function>
HWY_INLINE Octet<To> map_octet(const Octet<From>& from, Function function) {
  Octet<To> to;
  for (size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
    if constexpr (sizeof(To) == sizeof(From)) {
      to[i] = as<To>(function(from[i]));
    } else if constexpr (sizeof(To) < sizeof(From)) {
      to[i] = as<To>(function(from[2 * i], from[2 * i + 1]));
    } else {
      const auto pair = function(from[i]);
      to[2 * i] = as<To>(pair[0]);
      to[2 * i + 1] = as<To>(pair[1]);
    }
  }
  return to;
}

template <class To, class From>
HWY_INLINE Octet<LaneOf<To>> integers_to_integers(const Octet<From>& from) {
  using V = Vec<From>;
  using Lane = LaneOf<To>;
  if constexpr (sizeof(Lane) == sizeof(From)) {
    return map_octet<Lane, From>(from, [](V v) { return v; });
  } else if constexpr (sizeof(Lane) < sizeof(From)) {
    return map_octet<Lane, From>(from, [](V low, V high) { return low_words(low, high); });
  } else {
    return map_octet<Lane, From>(from, [](V v) {
      const Tag<hwy::MakeWide<From>> wide;
      return std::array{hn::PromoteLowerTo(wide, v), hn::PromoteUpperTo(wide, v)};
    });
  }
}

template <class To>
HWY_INLINE Octet<LaneOf<To>> convert_float64(const Octet<double>& from) {
  using V = Vec<double>;
  using Lane = LaneOf<To>;
  if constexpr (std::is_same_v<To, double>) {
    return from;
  } else if constexpr (std::is_same_v<Lane, float>) {
    return map_octet<float, double>(from, [](V low, V high) {
      if constexpr (HalfFloat<To>) {
        // Keep 13 bits, which float32 holds exactly even where bfloat16 is subnormal.
        low = as<double>(round_to_odd<40>(as<uint64_t>(low)));
        high = as<double>(round_to_odd<40>(as<uint64_t>(high)));
      }
      const hn::Half<Tag<float>> two;
      return hn::Combine(Tag<float>(), hn::DemoteTo(two, high), hn::DemoteTo(two, low));
    });
  } else if constexpr (sizeof(To) == 8) {
    return map_octet<To, double>(from, [](V v) { return float64_to_64_bits<To>(v); });
  } else {
    return map_octet<Lane, double>(from, [](V low, V high) {
      return low_words_of_whole(whole_in_range<To, double>(low), whole_in_range<To, double>(high));
    });
  }
}

/// Most 64-bit integers are small, and those have a conversion instruction.
template <class T>
HWY_INLINE bool all_fit_int32(const Octet<T>& octet) {
  Vec<T> bits = hn::Zero(Tag<T>());
  for (const Vec<T> value : octet) {
    bits = hn::Or(bits, std::is_signed_v<T> ? value + constant<T{1} << 31>() : value);
  }
  constexpr int kFittingBits = std::is_signed_v<T> ? 32 : 31;
  return !any_bit_set(hn::ShiftRight<kFittingBits>(as<uint64_t>(bits)));
}

/// Converts an octet that was read from elements of type `From`, ready to be written as `To`.
template <class To, class From, class Lane = LaneOf<From>>
HWY_INLINE Octet<LaneOf<To>> convert(const Octet<Lane>& from) {
  using V = Vec<Lane>;
  constexpr bool kFromInteger = std::is_integral_v<From>;
  constexpr bool kToInteger = std::is_integral_v<To>;
  // Through float32, a 32-bit integer would be rounded twice on its way to bfloat16. Where that
  // could happen to float16, it has long overflowed.
  constexpr bool kRoundsTwice = kFromInteger && sizeof(From) == 4 && std::is_same_v<To, Bfloat16>;

  if constexpr (kFromInteger && kToInteger) {
    return integers_to_integers<To, Lane>(from);
  } else if constexpr (std::is_same_v<From, double>) {
    return convert_float64<To>(from);
  } else if constexpr (sizeof(From) == 8) {
    if (all_fit_int32<From>(from)) {
      return convert<To, int32_t>(integers_to_integers<int32_t, Lane>(from));
    }
    return convert_float64<To>(
        map_octet<double, Lane>(from, [](V v) { return integer_to_float64<To, Lane>(v); }));
  } else if constexpr (sizeof(To) == 8 || std::is_same_v<To, uint32_t> || kRoundsTwice) {
    return convert_float64<To>(
        map_octet<double, Lane>(from, [](V v) { return to_float64<Lane>(v); }));
  } else if constexpr (kFromInteger) {
    return map_octet<float, Lane>(from, [](V v) { return hn::ConvertTo(Tag<float>(), v); });
  } else if constexpr (!kToInteger) {
    return from;
  } else if constexpr (sizeof(To) == 4) {
    return map_octet<int32_t, float>(from, [](V v) { return saturate_to_int32(v); });
  } else {
    // Writing keeps only the low bits, where this addition leaves the integer.
    return map_octet<int32_t, float>(
        from, [](V v) { return whole_in_range<To, float>(v) + constant<0x1.8p23F>(); });
  }
}

}  // namespace tensorlane::kernels
