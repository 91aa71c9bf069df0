#include "shape/compose.h"

#include <algorithm>
#include <cstdlib>

namespace tensorlane {
namespace {

/// A position in the result is a number whose digits are indices along runs of evenly spaced
/// operand elements. A view has strides in the operand if stepping through it never carries.
struct Digit {
  int64_t place;
  int64_t base;
  int64_t operand_stride;
  int64_t lowest = 0;
  int64_t highest = 0;
};

using Digits = InlineVector<Digit, kMaxRank>;

Digits digits_of(const Layout& produced, const Layout& operand) {
  Digits digits;
  int64_t place = 1;
  for (size_t round = 0; round < produced.rank(); ++round) {
    for (size_t dim = 0; dim < produced.rank(); ++dim) {
      const int64_t size = produced.shape[dim];
      if (size == 1 || produced.strides[dim] != place) continue;
      const int64_t stride = operand.broadcast_stride(dim, produced.rank());
      if (!digits.empty() && stride == digits.back().operand_stride * digits.back().base) {
        digits.back().base *= size;
      } else {
        digits.push_back({place, size, stride});
      }
      place *= size;
    }
  }
  return digits;
}

}  // namespace

bool compose_layouts(const Layout& view, const Layout& produced, const Layout& operand,
                     Layout& composed) {
  Digits digits = digits_of(produced, operand);
  composed.shape = view.shape;
  composed.strides.clear();
  composed.offset = operand.offset;
  for (Digit& digit : digits) {
    digit.lowest = digit.highest = view.offset / digit.place % digit.base;
    composed.offset += digit.lowest * digit.operand_stride;
  }
  for (size_t dim = 0; dim < view.rank(); ++dim) {
    const int64_t step = view.shape[dim] == 1 ? 0 : view.strides[dim];
    int64_t stride = 0;
    for (Digit& digit : digits) {
      const int64_t change = step / digit.place % digit.base;
      (change < 0 ? digit.lowest : digit.highest) += change * (view.shape[dim] - 1);
      stride += change * digit.operand_stride;
    }
    composed.strides.push_back(stride);
  }
  return std::ranges::all_of(
      digits, [](const Digit& digit) { return digit.lowest >= 0 && digit.highest < digit.base; });
}

}  // namespace tensorlane
