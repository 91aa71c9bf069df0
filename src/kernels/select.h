// Finding a few elements of a given rank without sorting the rest. Every array must be padded.
// This header does not include Highway.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/sort.h"

namespace tensorlane::kernels {

/// Appends the keys below `bound` to `out`, with their positions counted from `first`, while
/// there is `room`. Returns how many keys it has looked at, and lowers `room`.
template <class Key>
size_t append_below(Items<Key>& out, size_t& room, const Key* keys, size_t count, Key bound,
                    size_t first);

/// The key that would be at `rank` if they were sorted. `spare` has room for as many.
template <class Key>
Key select_key(const Key* keys, Key* spare, size_t count, size_t rank);

inline constexpr size_t kMostWanted = 10;
inline constexpr size_t kMostCandidates = 32;

/// Lists, in order and as their bits, some floats among which are the `wanted` largest or smallest.
/// Returns their number, or 0 if there would be too many. It needs at least 16 floats.
size_t find_candidates(Items<int32_t> out, const float* values, size_t count, size_t wanted,
                       bool largest);

}  // namespace tensorlane::kernels
