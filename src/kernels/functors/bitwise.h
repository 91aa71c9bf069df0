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

struct BitwiseLeftShift : Signless, Costly {
  template <class V>
  HWY_INLINE V operator()(V value, V counts) const {
    return shift_lanes(value, counts, [](V v, int bits) { return hn::ShiftLeftSame(v, bits); });
  }
};

struct BitwiseRightShift : Costly {
  template <class V>
  HWY_INLINE V operator()(V value, V counts) const {
    return shift_lanes(value, counts, [](V v, int bits) { return hn::ShiftRightSame(v, bits); });
  }
};

}  // namespace tensorlane::kernels::functors
