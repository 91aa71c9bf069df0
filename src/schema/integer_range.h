// Which integers an op with a bare number can take without wrapping.
#pragma once

#include <algorithm>
#include <cstdint>

#include "schema/op.h"
#include "types/limits.h"

namespace tensorlane {

/// The integers from `first` to `last`, wide enough for sums of any two 64-bit ones.
struct IntegerRange {
  __int128_t first;
  __int128_t last;

  static constexpr IntegerRange of(DType dtype) { return {integer_min(dtype), integer_max(dtype)}; }

  constexpr IntegerRange within(IntegerRange other) const {
    return {std::max(first, other.first), std::min(last, other.last)};
  }

  bool operator==(const IntegerRange&) const = default;
};

/// The values of x for which `x op number`, or `number op x`, fits `dtype`. The op is add, sub,
/// mul or pow, and the number fits `dtype`, so the range is never empty.
IntegerRange range_without_overflow(Op op, DType dtype, int64_t number, bool number_first);

}  // namespace tensorlane
