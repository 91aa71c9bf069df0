#include "kernels/find.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>

#include "kernels/bytes.h"
#include "kernels/kernel.h"

namespace tensorlane::kernels {
namespace {

/// The wanted element is an extreme, so it is NaN wherever there is one to find.
template <class T>
HWY_INLINE Mask<T> matches(Vec<T> values, Vec<T> wanted) {
  if constexpr (std::is_floating_point_v<T>) {
    return hn::Or(hn::Eq(values, wanted), hn::Ne(values, values));
  } else {
    return hn::Eq(values, wanted);
  }
}

template <class T>
void find_in_rows(uint32_t* positions, const Rows rows, const std::byte* wanted) {
  constexpr size_t kVectors = kStepBytes / kVectorBytes;
  for (size_t row = 0; row < rows.count; ++row) {
    const Vec<T> target = as<T>(load_repeated<sizeof(T)>(wanted + row * sizeof(T)));
    // The match comes before whatever lies past the row's end.
    for (size_t first = 0;; first += kVectors * kLanes<T>) {
      const std::byte* const step = rows.row(row) + first * sizeof(T);
      std::array<Mask<T>, kVectors> masks;
      Mask<T> any = hn::MaskFalse(Tag<T>());
      for (size_t i = 0; i < kVectors; ++i) {
        masks[i] = matches<T>(load_bytes<T>(step + i * kVectorBytes), target);
        any = hn::Or(any, masks[i]);
      }
      if (hn::AllFalse(Tag<T>(), any)) continue;
      uint64_t found = 0;
      for (size_t i = 0; i < kVectors; ++i)
        found |= hn::BitsFromMask(Tag<T>(), masks[i]) << (i * kLanes<T>);
      positions[row] = static_cast<uint32_t>(first + std::countr_zero(found));
      break;
    }
  }
}

template <class T>
void find_in_columns(std::byte* positions, const Rows rows, const std::byte* wanted) {
  using Position = Word<sizeof(T)>;
  const size_t bytes = rows.length * sizeof(T);
  // Several rows are searched for each load and store of the positions. Those past the first row
  // are the first again.
  constexpr size_t kTogether = 4;
  for (size_t end = rows.count; end != 0; end -= std::min(end, kTogether)) {
    const std::byte* values[kTogether];
    Vec<Position> places[kTogether];
    for (size_t k = 0; k < kTogether; ++k) {
      const size_t row = end - std::min(end, k + 1);
      values[k] = rows.row(row);
      places[k] = splat(static_cast<Position>(row));
    }
    HWY_UNROLL(1)
    for (size_t i = 0; i < bytes; i += kVectorBytes) {
      Vec<Position> found = load_bytes<Position>(positions + i);
      for (size_t k = 0; k < kTogether; ++k) {
        const Mask<T> mask = matches<T>(load_bytes<T>(values[k] + i), load_bytes<T>(wanted + i));
        found = hn::IfThenElse(hn::RebindMask(Tag<Position>(), mask), places[k], found);
      }
      store_bytes(found, positions + i);
    }
  }
}

/// Counts the sorted elements for which `precedes(element, value)` holds.
template <class T, class Precedes>
void search_with(int32_t* positions, const Search search, Precedes precedes) {
  // Several searches take their steps together, so that their cache misses overlap.
  constexpr size_t kTogether = 8;
  const auto* const sorted = reinterpret_cast<const T*>(search.sorted);
  for (size_t first = 0; first < search.count; first += kTogether) {
    const T* const values = reinterpret_cast<const T*>(search.values) + first;
    size_t found[kTogether] = {};
    for (size_t left = search.length; left != 0; left /= 2) {
      const size_t step = left - left / 2;
      const T* const probes = sorted + step - 1;
      HWY_UNROLL(8)
      for (size_t i = 0; i < kTogether; ++i) {
        found[i] += step & -static_cast<size_t>(precedes(probes[found[i]], values[i]));
      }
    }
    int32_t results[kTogether];
    std::copy_n(found, kTogether, results);
    copy_short(reinterpret_cast<std::byte*>(positions + first),
               reinterpret_cast<const std::byte*>(results),
               std::min(kTogether, search.count - first) * sizeof(int32_t));
  }
}

template <class T>
void search_as(int32_t* positions, const Search search) {
  if (search.after_equals) {
    search_with<T>(positions, search, std::less_equal<T>());
  } else {
    search_with<T>(positions, search, std::less<T>());
  }
  if constexpr (std::is_floating_point_v<T>) {
    // NaN compares above nothing, but belongs after every number.
    const auto* const sorted = reinterpret_cast<const T*>(search.sorted);
    const auto precedes_nan = [&](T element) {
      return search.after_equals || !std::isnan(element);
    };
    HWY_UNROLL(1)
    for (size_t i = 0; i < search.count; ++i) {
      if (!std::isnan(reinterpret_cast<const T*>(search.values)[i])) continue;
      const T* const place = std::partition_point(sorted, sorted + search.length, precedes_nan);
      positions[i] = static_cast<int32_t>(place - sorted);
    }
  }
}

}  // namespace

void search_sorted(int32_t* positions, const Search& search, DType dtype) {
  switch (dtype) {
    case DType::kFloat32: return search_as<float>(positions, search);
    case DType::kFloat64: return search_as<double>(positions, search);
    case DType::kUint32: return search_as<uint32_t>(positions, search);
    case DType::kUint64: return search_as<uint64_t>(positions, search);
    case DType::kInt32: return search_as<int32_t>(positions, search);
    default: return search_as<int64_t>(positions, search);
  }
}

void find_along(uint32_t* positions, const Rows& rows, const std::byte* wanted, DType dtype) {
  if (dtype == DType::kFloat32) return find_in_rows<float>(positions, rows, wanted);
  if (dtype == DType::kFloat64) return find_in_rows<double>(positions, rows, wanted);
  with_itemsize<8>(itemsize(dtype), [&](auto size) {
    find_in_rows<Word<decltype(size)::value>>(positions, rows, wanted);
  });
}

void find_across(std::byte* positions, const Rows& rows, const std::byte* wanted, DType dtype) {
  if (dtype == DType::kFloat32) return find_in_columns<float>(positions, rows, wanted);
  if (dtype == DType::kFloat64) return find_in_columns<double>(positions, rows, wanted);
  if (itemsize(dtype) == 4) return find_in_columns<uint32_t>(positions, rows, wanted);
  find_in_columns<uint64_t>(positions, rows, wanted);
}

}  // namespace tensorlane::kernels
