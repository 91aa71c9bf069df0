#pragma once

#include <type_traits>

#include "kernels/op_table.h"

namespace tensorlane::kernels::functors {

struct BitwiseAnd : Signless {
  template <class V>
  HWY_INLINE V operator()(V a, V b) const {
    return hn::And(a, b);
  }
};

struct BitwiseOr : Signless {
  template <class V>
  HWY_INLINE V operator()(V a, V b) const {
    return hn::Or(a, b);
  }
};

struct BitwiseXor : Signless {
  template <class V>
  HWY_INLINE V operator()(V a, V b) const {
    return hn::Xor(a, b);
  }
};

// Bools are stored as 0 and 1.
using LogicalAnd = BitwiseAnd;
using LogicalOr = BitwiseOr;
using LogicalXor = BitwiseXor;

/// Shifts by a count per lane, which wasm lacks, as a shift by each power of two in the count.
/// `shift(value, bits)` takes one count below the lane width for all lanes.
template <class V, class Shift>
HWY_INLINE V shift_lanes(V value, V counts, Shift shift) {
  using T = hn::TFromV<V>;
  using Unsigned = std::make_unsigned_t<T>;
  constexpr int kWidth = 8 * sizeof(T);

  const T first_count = hn::GetLane(counts);
  if (static_cast<Unsigned>(first_count) < kWidth &&
      hn::AllTrue(Tag<T>(), hn::Eq(counts, splat(first_count)))) {
    return shift(value, static_cast<int>(first_count));
  }
  const V all_out = shift(shift(value, kWidth - 1), 1);
  for (int bits = 1; bits < kWidth; bits *= 2) {
    const auto wanted = hn::TestBit(counts, splat(static_cast<T>(bits)));
    value = hn::IfThenElse(wanted, shift(value, bits), value);
  }
  const V excess = hn::AndNot(splat(static_cast<T>(kWidth - 1)), counts);
  return hn::IfThenElse(hn::Eq(excess, hn::Zero(Tag<T>())), value, all_out);
}

/// 2 to each power, or 0 for a power whose lowest byte is above 31. Each byte is looked up.
HWY_INLINE Vec<uint32_t> powers_of_two(Vec<uint32_t> powers) {
  static constexpr uint8_t kLowestBytes[] = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};
  static constexpr uint8_t kBits[kVectorBytes] = {1, 2, 4, 8, 16, 32, 64, 128};
  const Bytes in_byte = swizzle(as<uint8_t>(powers), load_constant(kLowestBytes)) -
                        as<uint8_t>(constant<uint32_t{0x18100800}>());
  return as<uint32_t>(swizzle(load_constant(kBits), hn::Min(in_byte, constant<uint8_t{8}>())));
}

struct BitwiseLeftShift : Signless, Costly {
  HWY_INLINE Vec<uint32_t> operator()(Vec<uint32_t> value, Vec<uint32_t> counts) const {
    return value * powers_of_two(hn::Min(counts, constant<32U>()));
  }
  template <class V>
  HWY_INLINE V operator()(V value, V counts) const {
    return shift_lanes(value, counts, [](V v, int bits) { return hn::ShiftLeftSame(v, bits); });
  }
};

struct BitwiseRightShift : Costly {
  HWY_INLINE Vec<uint32_t> operator()(Vec<uint32_t> value, Vec<uint32_t> counts) const {
    const Vec<uint32_t> factors = powers_of_two(constant<31U>() - hn::Min(counts, constant<32U>()));
    const auto shifted = [](Vec<uint64_t> wide) { return as<uint32_t>(hn::ShiftRight<31>(wide)); };
    return hn::ConcatEven(Tag<uint32_t>(), shifted(multiply_wide<true>(value, factors)),
                          shifted(multiply_wide<false>(value, factors)));
  }
  HWY_INLINE Vec<int32_t> operator()(Vec<int32_t> value, Vec<int32_t> counts) const {
    const Vec<int32_t> sign = hn::BroadcastSignBit(value);
    return hn::Xor(as<int32_t>((*this)(as<uint32_t>(hn::Xor(value, sign)), as<uint32_t>(counts))),
                   sign);
  }
  template <class V>
  HWY_INLINE V operator()(V value, V counts) const {
    return shift_lanes(value, counts, [](V v, int bits) { return hn::ShiftRightSame(v, bits); });
  }
};

}  // namespace tensorlane::kernels::functors
