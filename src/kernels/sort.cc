// A few keys are ranked against each other, and some thousands go through a sorting network. More
// are sorted by radix, which then beats comparisons on 128-bit vectors.
#include "kernels/sort.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

#include "kernels/bytes.h"
#include "kernels/convert.h"
#include "kernels/intrinsics.h"
#include "kernels/sort_network.h"
#include "kernels/spread.h"

namespace tensorlane::kernels {
namespace {

constexpr size_t kFewKeys = 20;
constexpr size_t kMaxNetworkKeys = 4096;
constexpr int kMaxDigitBits = 11;
constexpr int kMaxPasses = 3;

template <class Key>
HWY_NOINLINE void copy_items(Items<Key> to, Items<Key> from, size_t count) {
  const auto copy = [&](auto* target, const auto* source) {
    copy_short(reinterpret_cast<std::byte*>(target), reinterpret_cast<const std::byte*>(source),
               count * sizeof *source);
  };
  copy(to.keys, from.keys);
  if (to.positions != nullptr) copy(to.positions, from.positions);
}

/// A key's place is the number of keys that are less, and of earlier ones that are equal.
template <class Key>
void sort_by_rank(Items<Key> items, Items<Key> spare, size_t count) {
  constexpr size_t kGroup = 2 * kLanes<Key>;
  const Key* const keys = items.keys;
  for (size_t first = 0; first < count; first += kGroup) {
    const std::array own = {load(keys + first), load(keys + first + kLanes<Key>)};
    std::array ranks = {splat(static_cast<Key>(first)), splat(static_cast<Key>(first))};
    const auto ones = [](Mask<Key> mask) { return hn::VecFromMask(Tag<Key>(), mask); };
    HWY_UNROLL(1)
    for (size_t other = 0; other < first; ++other) {
      for (size_t i = 0; i < 2; ++i) ranks[i] += ones(less(own[i], splat(keys[other])));
    }
    const size_t end = std::min(first + kGroup, count);
    std::array later_by = {hn::Iota(Tag<Key>(), 0), hn::Iota(Tag<Key>(), kLanes<Key>)};
    HWY_UNROLL(1)
    for (size_t other = first; other < end; ++other) {
      const Vec<Key> key = splat(keys[other]);
      for (size_t i = 0; i < 2; ++i) {
        const Mask<Key> is_earlier_equal =
            hn::And(key == own[i], less(hn::Zero(Tag<Key>()), later_by[i]));
        ranks[i] -= ones(hn::Or(less(key, own[i]), is_earlier_equal));
        later_by[i] -= constant<Key{1}>();
      }
    }
    HWY_UNROLL(1)
    for (size_t other = end; other < count; ++other) {
      for (size_t i = 0; i < 2; ++i) ranks[i] -= ones(less(splat(keys[other]), own[i]));
    }
    Key places[kGroup];
    for (size_t i = 0; i < 2; ++i) store(ranks[i], places + i * kLanes<Key>);
    HWY_UNROLL(1)
    for (size_t i = first; i < end; ++i) {
      spare.keys[places[i - first]] = keys[i];
      if (items.positions != nullptr) spare.positions[places[i - first]] = items.positions[i];
    }
  }
  copy_items(items, spare, count);
}

/// Sorts by the highest bits that differ, and returns the lowest of those. A word holds as many of
/// them as fit above the item's index, which also keeps equal ones in order.
template <class Key>
HWY_NOINLINE int sort_as_words(Items<Key> items, Items<Key> spare, size_t count,
                               const Spread<Key> spread) {
  using Bits = Spread<Key>::Bits;
  constexpr size_t kColumns = kLanes<uint32_t>;
  const int index_bits = std::bit_width(count - 1);
  const int shift = std::max(spread.bottom, spread.top + index_bits - 32);
  const size_t size = size_t{1} << index_bits;
  const auto high_bits = [&](size_t at) {
    return hn::ShiftRightSame(as<Bits>(load(items.keys + at)) - splat(spread.lowest), shift);
  };

  uint32_t table[kMaxNetworkKeys + kColumns];
  Vec<uint32_t> indices = hn::Iota(Tag<uint32_t>(), 0);
  for (size_t i = 0; i < count; i += kColumns, indices += constant<uint32_t{kColumns}>()) {
    Vec<uint32_t> high = as<uint32_t>(high_bits(i));
    if constexpr (sizeof(Key) == 8) high = low_words(high_bits(i), high_bits(i + 2));
    store(hn::Or(hn::ShiftLeftSame(high, index_bits), indices), table + i);
  }
  for (size_t i = count; i < size; i += kColumns) store(constant<UINT32_MAX>(), table + i);
  sort_by_network(table, size / kColumns, count);

  for (size_t column = 0, place = 0; place < count; ++column) {
    const size_t end = std::min(count, place + size / kColumns);
    const uint32_t* word = table + column;
    if (items.positions == nullptr) {
      for (; place < end; ++place, word += kColumns)
        spare.keys[place] = items.keys[*word & (size - 1)];
    }
    for (; place < end; ++place, word += kColumns) {
      const size_t index = *word & (size - 1);
      spare.keys[place] = items.keys[index];
      spare.positions[place] = items.positions[index];
    }
  }
  copy_items(items, spare, count);
  return shift;
}

/// Writes each key as often as it was counted. The `counts` are by the only digit that differs.
template <class Key>
void write_runs(Key* keys, const uint32_t* counts, uint32_t digits, const Spread<Key> spread) {
  using Bits = Spread<Key>::Bits;
  for (uint32_t digit = 0; digit < digits; ++digit) {
    const auto key = static_cast<Key>(spread.lowest + (Bits{digit} << spread.bottom));
    keys = std::fill_n(keys, counts[digit], key);
  }
}

int most_digit_bits(size_t count) {
  return std::clamp(static_cast<int>(std::bit_width(count)) - 2, 4, kMaxDigitBits);
}

template <class Key>
HWY_NOINLINE void distribute(Items<Key> to, Items<Key> from, size_t count, uint32_t* starts,
                             Spread<Key> spread, int shift, uint32_t mask) {
  if (from.positions == nullptr) {
    for (size_t i = 0; i < count; ++i) {
      const Key key = from.keys[i];
      to.keys[starts[spread.from(key, shift) & mask]++] = key;
    }
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    const Key key = from.keys[i];
    const uint32_t place = starts[spread.from(key, shift) & mask]++;
    to.keys[place] = key;
    to.positions[place] = from.positions[i];
  }
}

/// Like `sort_as_words`, for any number of keys.
template <class Key>
HWY_NOINLINE int sort_by_radix(Items<Key> items, Items<Key> spare, size_t count,
                               const Spread<Key> spread) {
  const int most_bits = most_digit_bits(count);
  const int wanted = std::min(spread.top - spread.bottom, kMaxPasses * most_bits);
  const int passes = (wanted + most_bits - 1) / most_bits;
  const int bits = (wanted + passes - 1) / passes;
  const int lowest_bit = spread.top - wanted;
  const uint32_t mask = (1U << bits) - 1;

  uint32_t starts[kMaxPasses][1 << kMaxDigitBits];
  for (int pass = 0; pass < passes; ++pass) std::fill_n(starts[pass], mask + 1, 0);
  for (size_t i = 0; i < count; ++i) {
    const auto digits = spread.from(items.keys[i], lowest_bit);
    ++starts[0][digits & mask];
    if (passes > 1) ++starts[1][digits >> bits & mask];
    if (passes > 2) ++starts[2][digits >> 2 * bits];
  }
  if (passes == 1 && items.positions == nullptr) {
    write_runs(items.keys, starts[0], mask + 1, spread);
    return lowest_bit;
  }
  Items<Key> from = items;
  Items<Key> to = spare;
  for (int pass = 0; pass < passes; ++pass, std::swap(from, to)) {
    uint32_t total = 0;
    for (uint32_t digit = 0; digit <= mask; ++digit)
      total += std::exchange(starts[pass][digit], total);
    distribute(to, from, count, starts[pass], spread, lowest_bit + pass * bits, mask);
  }
  if (from.keys != items.keys) copy_items(items, from, count);
  return lowest_bit;
}

/// The first place from `next` on whose key is less than the one before it, or else `count` or
/// more.
template <class Key>
HWY_INLINE size_t find_descent(const Key* keys, size_t next, size_t count) {
  for (; next < count; next += 2 * kLanes<Key>) {
    const auto descents = [&](size_t at) { return less(load(keys + at), load(keys + at - 1)); };
    const Mask<Key> first = descents(next);
    const Mask<Key> second = descents(next + kLanes<Key>);
    if (HWY_LIKELY(hn::AllFalse(Tag<Key>(), hn::Or(first, second)))) continue;
    return next + std::countr_zero(hn::BitsFromMask(Tag<Key>(), first) |
                                   hn::BitsFromMask(Tag<Key>(), second) << kLanes<Key>);
  }
  return next;
}

}  // namespace

void count_up(int32_t* positions, size_t count) {
  Vec<int32_t> next = hn::Iota(Tag<int32_t>(), 0);
  const size_t whole = count - count % kLanes<int32_t>;
  for (size_t i = 0; i < whole;
       i += kLanes<int32_t>, next += constant<int32_t{kLanes<int32_t>}>()) {
    store(next, positions + i);
  }
  store_first(as<uint8_t>(next), as<uint8_t>(next), reinterpret_cast<std::byte*>(positions + whole),
              (count - whole) * sizeof(int32_t));
}

template <class Key>
void sort_items(Items<Key> items, Items<Key> spare, size_t count) {
  if (count <= kFewKeys) return sort_by_rank(items, spare, count);
  const Spread<Key> spread(items.keys, count);
  if (spread.top == 0) return;
  const bool is_one_digit = spread.top - spread.bottom <= most_digit_bits(count);
  const int shift = count <= kMaxNetworkKeys && !is_one_digit
                        ? sort_as_words(items, spare, count, spread)
                        : sort_by_radix(items, spare, count, spread);
  if (shift == spread.bottom) return;

  // Only keys that agree in all those bits can still be out of order.
  for (size_t next = 1; (next = find_descent(items.keys, next, count)) < count;) {
    const auto high = spread.from(items.keys[next], shift);
    size_t first = next - 1;
    while (first > 0 && spread.from(items.keys[first - 1], shift) == high) --first;
    while (next < count && spread.from(items.keys[next], shift) == high) ++next;
    if (next - first > 2) {
      sort_items(items.from(first), spare, next - first);
      continue;
    }
    std::swap(items.keys[first], items.keys[first + 1]);
    if (items.positions != nullptr) std::swap(items.positions[first], items.positions[first + 1]);
  }
}

template void sort_items(Items<int32_t>, Items<int32_t>, size_t);
template void sort_items(Items<int64_t>, Items<int64_t>, size_t);

}  // namespace tensorlane::kernels
