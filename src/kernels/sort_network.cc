#include "kernels/sort_network.h"

#include <array>

#include "kernels/simd.h"

namespace tensorlane::kernels {
namespace {

using Row = Vec<uint32_t>;
constexpr Tag<uint32_t> kTag;
constexpr size_t kColumns = kLanes<uint32_t>;

/// The network is bound by its loads and stores, so up to three stages run on rows in registers.
constexpr size_t kMostRows = 8;

HWY_INLINE void order(Row& low, Row& high) {
  const Row least = hn::Min(low, high);
  high = hn::Max(low, high);
  low = least;
}

/// Orders each block of `kBlock` rows: its halves against each other, crosswise if they are
/// `kMirrored`, then its quarters, and so on.
template <size_t kBlock, bool kMirrored, size_t kRows>
HWY_INLINE void order_blocks(std::array<Row, kRows>& rows) {
  if constexpr (kBlock > 1) {
    HWY_UNROLL(8)
    for (size_t i = 0; i < kRows; ++i) {
      if ((i & kBlock / 2) == 0) order(rows[i], rows[i ^ (kMirrored ? kBlock - 1 : kBlock / 2)]);
    }
    order_blocks<kBlock / 2, false>(rows);
  }
}

/// The stages that take `kRows` evenly spaced rows of each block of `size` words at a time.
template <size_t kRows, bool kMirrored, bool kIsFirst = false>
HWY_NOINLINE void run_stages(uint32_t* table, const uint32_t* end, size_t size) {
  const size_t gap = size / kRows;
  for (uint32_t* block = table; block < end; block += size) {
    HWY_UNROLL(1)
    for (size_t offset = 0; offset < gap; offset += kColumns) {
      uint32_t* const lower = block + offset;
      uint32_t* const upper = kMirrored ? block + gap - kColumns - offset : lower;
      const auto place = [&](size_t i) { return (i < kRows / 2 ? lower : upper) + i * gap; };
      std::array<Row, kRows> rows;
      HWY_UNROLL(8)
      for (size_t i = 0; i < kRows; ++i) rows[i] = load(place(i));
      if constexpr (kIsFirst) {
        order_blocks<2, true>(rows);
        order_blocks<4, true>(rows);
      }
      order_blocks<kRows, kMirrored>(rows);
      HWY_UNROLL(8)
      for (size_t i = 0; i < kRows; ++i) store(rows[i], place(i));
    }
  }
}

/// Sorts the columns of each block of `size` words, which must be bitonic.
void sort_bitonic(uint32_t* table, const uint32_t* end, size_t size) {
  for (; size >= kMostRows * kColumns; size /= kMostRows) {
    run_stages<kMostRows, false>(table, end, size);
  }
  if (size == 4 * kColumns) run_stages<4, false>(table, end, size);
  if (size == 2 * kColumns) run_stages<2, false>(table, end, size);
}

/// Blocks from `used` on hold only the largest word, and so are sorted already.
void sort_columns(uint32_t* table, const uint32_t* used, size_t words) {
  run_stages<kMostRows, true, true>(table, used, kMostRows * kColumns);
  for (size_t size = 2 * kMostRows * kColumns; size <= words; size *= 2) {
    run_stages<kMostRows, true>(table, used, size);
    sort_bitonic(table, used, size / kMostRows);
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

void sort_by_network(uint32_t* table, size_t rows, size_t used) {
  uint32_t* const end = table + rows * kColumns;
  sort_columns(table, table + used, rows * kColumns);
  merge_columns<1>(table, end);
  merge_columns<2>(table, end);
}

}  // namespace tensorlane::kernels
