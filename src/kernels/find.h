// Finds where given elements are, or belong. This header does not include Highway.
#pragma once

#include <cstddef>

#include "kernels/fold.h"

namespace tensorlane::kernels {

/// For each row, the position of `wanted[row]`, which must occur in it. The dtype is a real one
/// other than a half float.
void find_along(uint32_t* positions, const Rows& rows, const std::byte* wanted, DType dtype);

/// For each column, the first row that holds `wanted[column]`. The dtype has 4 or 8 bytes, and so
/// has each position. Both arrays must be padded.
void find_across(std::byte* positions, const Rows& rows, const std::byte* wanted, DType dtype);

struct Search {
  const std::byte* values;  // Padded.
  size_t count;
  const std::byte* sorted;  // With any NaN last.
  size_t length;
  bool after_equals;
};

/// For each value, how many of the sorted ones are less, or else no greater. The dtype is a real
/// one of 4 or 8 bytes.
void search_sorted(int32_t* positions, const Search& search, DType dtype);

}  // namespace tensorlane::kernels
