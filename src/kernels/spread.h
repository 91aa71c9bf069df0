// How widely some keys vary, which tells sorting and selection the bits to look at.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <type_traits>
#include <utility>

#include "kernels/fold.h"
#include "kernels/simd.h"
#include "types/element.h"

namespace tensorlane::kernels {

/// The lowest and the highest key.
template <class Key>
HWY_NOINLINE std::pair<Key, Key> key_range(const Key* keys, size_t count) {
  const Rows row = {reinterpret_cast<const std::byte*>(keys), 0, 1, count};
  std::pair<Key, Key> range;
  fold_kernel(Fold::kMin, dtype_of<Key>()).along(reinterpret_cast<std::byte*>(&range.first), row);
  fold_kernel(Fold::kMax, dtype_of<Key>()).along(reinterpret_cast<std::byte*>(&range.second), row);
  return range;
}

/// The bits in which some keys differ, once the lowest is subtracted from them.
template <class Key>
struct Spread {
  using Bits = std::make_unsigned_t<Key>;

  HWY_NOINLINE Spread(const Key* keys, size_t count) {
    const auto [low, high] = key_range(keys, count);
    lowest = static_cast<Bits>(low);
    top = std::bit_width(static_cast<Bits>(static_cast<Bits>(high) - lowest));

    // There are more keys than lanes, so the last vector can step back.
    Vec<Key> differing = hn::Xor(load(keys + count - kLanes<Key>), splat(keys[0]));
    for (size_t i = 0; i + kLanes<Key> <= count; i += kLanes<Key>) {
      differing = hn::Or(differing, hn::Xor(load(keys + i), splat(keys[0])));
    }
    Bits lanes[kLanes<Key>];
    store(as<Bits>(differing), lanes);
    for (const Bits lane : lanes) bottom = std::min(bottom, std::countr_zero(lane));
  }

  Bits from(Key key, int shift) const {
    return static_cast<Bits>(static_cast<Bits>(key) - lowest) >> shift;
  }

  Bits lowest = 0;
  int top;
  int bottom = std::numeric_limits<Bits>::digits;
};

}  // namespace tensorlane::kernels
