// Ordering, on keys: signed integers of 4 or 8 bytes that are ordered like the values they stand
// for. Every array must be padded. This header does not include Highway.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/kernel.h"

namespace tensorlane::kernels {

/// The dtype to which values are cast on their way to keys.
constexpr DType sortable_dtype(DType dtype) {
  return itemsize(compute_dtype(dtype)) < 4 ? DType::kInt32 : compute_dtype(dtype);
}

/// From a sortable dtype to keys, and back. Both zeros have one key, and every NaN has the largest.
/// Complementing keys reverses their order.
const Kernel& key_encoder(DType dtype);
const Kernel& key_decoder(DType dtype);

template <class Key>
bool may_hold_negative_zero(const Key* originals, size_t count);

/// Gives the zeros among sorted floats the signs that those among the originals have, in order.
template <class Key>
void restore_zero_signs(Key* sorted, const Key* originals, size_t count);

/// Keys, each of which may carry a position along.
template <class Key>
struct Items {
  Key* keys;
  int32_t* positions;  // Or null.

  Items from(size_t first) const {
    return {keys + first, positions != nullptr ? positions + first : nullptr};
  }
};

/// Writes 0, 1, 2 and so on.
void count_up(int32_t* positions, size_t count);

/// A stable sort, in linear time beyond some thousands of keys. `spare` has room for as many items.
template <class Key>
void sort_items(Items<Key> items, Items<Key> spare, size_t count);

}  // namespace tensorlane::kernels
