// Folds along rows that have a quicker way than a `Folder`'s once the rows are long.
#pragma once

#include <cstddef>

#include "kernels/fold.h"

namespace tensorlane::kernels {

/// Each of these needs rows of at least this many bytes.
inline constexpr size_t kLongRowBytes = 128;

/// Returns false if a row may hold a NaN, and then has not finished.
template <class T, bool kLargest>
bool try_extremes_along(std::byte* out, const Rows& rows);

/// Whether each row of bools holds `kWanted`, or else its opposite. It stops at the first one.
template <bool kWanted>
void find_bool_along(std::byte* out, const Rows& rows);

/// The results have 64 and 32 bits. The rows hold at most `kMaxNarrowSum` elements.
void sum_int32_along(std::byte* out, const Rows& rows);
void sum_uint8_along(std::byte* out, const Rows& rows);

}  // namespace tensorlane::kernels
