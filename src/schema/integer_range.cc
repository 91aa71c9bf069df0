#include "schema/integer_range.h"

namespace tensorlane {
namespace {

/// The largest exponent up to which every power of `base`, with |base| >= 2, lies in the range.
int64_t largest_exponent(__int128_t base, IntegerRange range) {
  int64_t exponent = 0;
  for (__int128_t power = base; power >= range.first && power <= range.last; power *= base) {
    ++exponent;
  }
  return exponent;
}

/// The base of this sign with the largest magnitude whose power, at least the second, fits.
__int128_t extreme_base(int sign, int64_t exponent, IntegerRange range) {
  int64_t magnitude = 1;
  for (int64_t step = int64_t{1} << 31; step != 0; step /= 2) {
    if (largest_exponent(sign * (magnitude + step), range) >= exponent) magnitude += step;
  }
  return sign * magnitude;
}

}  // namespace

IntegerRange range_without_overflow(Op op, DType dtype, int64_t number, bool number_first) {
  const IntegerRange whole = IntegerRange::of(dtype);
  const auto [min, max] = whole;
  switch (op) {
    case Op::kAdd: return {min - number, max - number};
    case Op::kSub:
      return number_first ? IntegerRange{number - max, number - min}
                          : IntegerRange{min + number, max + number};
    case Op::kMul:
      if (number == 0) return whole;
      return number > 0 ? IntegerRange{min / number, max / number}
                        : IntegerRange{max / number, min / number};
    default:
      if (number >= -1 && number <= 1) return whole;
      if (number_first) return {0, largest_exponent(number, whole)};
      return {extreme_base(-1, number, whole), extreme_base(1, number, whole)};
  }
}

}  // namespace tensorlane
