#include "kernels/sort_network.h"

#include "kernels/simd.h"

namespace tensorlane::kernels {
namespace {

using Row = Vec<uint32_t>;
constexpr Tag<uint32_t> kTag;
constexpr size_t kColumns = kLanes<uint32_t>;

HWY_INLINE void order(Row& low, Row& high) {
  const Row least = hn::Min(low, high);
  high = hn::Max(low, high);
  low = least;
}

/// Two stages on four rows: the first with the third and the second with the fourth, or crosswise
/// if they are `kMirrored`, and then neighbours.
template <bool kMirrored>
HWY_INLINE void order_four(uint32_t* first, uint32_t* second, uint32_t* third, uint32_t* fourth) {
  Row a = load(first);
  Row b = load(second);
  Row c = load(third);
  Row d = load(fourth);
  order(a, kMirrored ? d : c);
  order(b, kMirrored ? c : d);
  order(a, b);
  order(c, d);
  store(a, first);
  store(b, second);
  store(c, third);
  store(d, fourth);
}

/// Sorts the columns of each block of `size` words, which must be bitonic.
HWY_NOINLINE void sort_bitonic(uint32_t* table, const uint32_t* end, size_t size) {
  for (; size >= 4 * kColumns; size /= 4) {
    const size_t quarter = size / 4;
    for (uint32_t* block = table; block != end; block += size) {
      HWY_UNROLL(1)
      for (uint32_t* row = block; row != block + quarter; row += kColumns) {
        order_four<false>(row, row + quarter, row + 2 * quarter, row + 3 * quarter);
      }
    }
  }
  if (size == kColumns) return;
  HWY_UNROLL(2)
  for (uint32_t* row = table; row != end; row += 2 * kColumns) {
    Row low = load(row);
    Row high = load(row + kColumns);
    order(low, high);
    store(low, row);
    store(high, row + kColumns);
  }
}

void sort_columns(uint32_t* table, uint32_t* end) {
  sort_bitonic(table, end, 2 * kColumns);
  for (size_t size = 4 * kColumns; size <= static_cast<size_t>(end - table); size *= 2) {
    const size_t quarter = size / 4;
    for (uint32_t* block = table; block != end; block += size) {
      uint32_t* mirror = block + size - kColumns;
      HWY_UNROLL(1)
      for (uint32_t* row = block; row != block + quarter; row += kColumns, mirror -= kColumns) {
        order_four<true>(row, row + quarter, mirror - quarter, mirror);
      }
    }
    sort_bitonic(table, end, quarter);
  }
}

HWY_INLINE Row order_neighbours(Row row) {
  Row other = hn::Reverse2(kTag, row);
  order(row, other);
  return hn::OddEven(other, row);
}

/// Merges sorted runs that each fill `kWidth` columns, in pairs.
template <size_t kWidth>
void merge_columns(uint32_t* table, uint32_t* end) {
  HWY_UNROLL(1)
  for (uint32_t *row = table, *mirror = end - kColumns; row < mirror;
       row += kColumns, mirror -= kColumns) {
    Row low = load(row);
    Row high = kWidth == 1 ? hn::Reverse2(kTag, load(mirror)) : hn::Reverse(kTag, load(mirror));
    order(low, high);
    if constexpr (kWidth == 1) {
      store(hn::OddEven(high, low), row);
      store(hn::Reverse2(kTag, hn::OddEven(low, high)), mirror);
    } else {
      store(order_neighbours(hn::ConcatUpperLower(kTag, high, low)), row);
      store(order_neighbours(hn::Reverse(kTag, hn::ConcatUpperLower(kTag, low, high))), mirror);
    }
  }
  sort_bitonic(table, end, static_cast<size_t>(end - table));
}

}  // namespace

void sort_by_network(uint32_t* table, size_t rows) {
  uint32_t* const end = table + rows * kColumns;
  sort_columns(table, end);
  merge_columns<1>(table, end);
  merge_columns<2>(table, end);
}

}  // namespace tensorlane::kernels
