// Sums over many rows that are each paired with the same vector.
#pragma once

#include <algorithm>
#include <array>

#include "base/checked.h"
#include "kernels/convert.h"
#include "kernels/fold.h"

namespace tensorlane::kernels {

/// Sums have two levels, each of runs of at most 16. Up to this length, that is as good as
/// pairwise.
inline constexpr size_t kMaxDotLength = 1024;

/// How many results past the last row's `add_dots` may change.
inline constexpr size_t kSpareDots = 3;

/// `out[i] += the sum of Pair()(rows[i][k], vector[k])`, for `rows.length` a multiple of eight.
template <class Pair, class From, class T>
void add_dots(std::byte* out, const Rows& given, const std::byte* vector) {
  constexpr size_t kTogether = kSpareDots + 1;
  constexpr size_t kRun = 16 * 2 * kLanes<T>;
  const Rows rows = given;
  // Rows that are far apart make four long streams, which the processor prefetches.
  const size_t apart = divide_rounding_up(rows.count, kTogether);
  for (size_t first = 0; first < apart; ++first) {
    std::array<const std::byte*, kTogether> row;
    std::array<Vec<T>, kTogether> totals;
    for (size_t i = 0; i < kTogether; ++i) {
      row[i] = rows.row(std::min(first + i * apart, rows.count - 1));
      totals[i] = hn::Zero(Tag<T>());
    }
    HWY_UNROLL(1)
    for (size_t k = 0; k < rows.length;) {
      std::array<Vec<T>, kTogether> sums;
      sums.fill(hn::Zero(Tag<T>()));
      HWY_UNROLL(1)
      for (const size_t end = std::min(k + kRun, rows.length); k != end; k += kOctet) {
        const Octet<T> others = read_octet<T>(vector + k * sizeof(T));
        HWY_UNROLL(4)
        for (size_t i = 0; i < kTogether; ++i) {
          const Octet<T> values = read_octet<From>(row[i] + k * sizeof(From));
          for (size_t j = 0; j < values.size(); j += 2)
            sums[i] += Pair()(values[j], others[j]) + Pair()(values[j + 1], others[j + 1]);
        }
      }
      for (size_t i = 0; i < kTogether; ++i) totals[i] += sums[i];
    }
    for (size_t i = 0; i < kTogether; ++i)
      reinterpret_cast<T*>(out)[first + i * apart] += hn::ReduceSum(Tag<T>(), totals[i]);
  }
}

}  // namespace tensorlane::kernels
