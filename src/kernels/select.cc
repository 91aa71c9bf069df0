#include "kernels/select.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <limits>

#include "kernels/functors/selection.h"
#include "kernels/spread.h"

namespace tensorlane::kernels {
namespace {

template <class T>
constexpr size_t kStep = kStepBytes / sizeof(T);

template <class T>
using Step = std::array<Vec<T>, kStepBytes / kVectorBytes>;

/// Halves the range of keys until just `rank` of them lie below it. No key is ever moved.
template <class Key>
Key select_by_bisection(const Key* keys, size_t count, size_t rank) {
  using Bits = std::make_unsigned_t<Key>;
  const size_t whole = count - count % kStep<Key>;
  // The last step is filled up with a key that lies above none.
  Step<Key> last;
  const std::byte* const masks = mask_of_first((count - whole) * sizeof(Key));
  for (size_t i = 0; i < last.size(); ++i) {
    last[i] = hn::IfVecThenElse(load_bytes<Key>(masks + i * kVectorBytes),
                                load(keys + whole + i * kLanes<Key>),
                                constant<std::numeric_limits<Key>::min()>());
  }
  const auto fold_keys = [&](Vec<Key> start, auto term, auto merge) TENSORLANE_INLINE_LAMBDA {
    const auto fold_step = [&](auto at) TENSORLANE_INLINE_LAMBDA {
      start = merge(start, merge(merge(term(at(0)), term(at(1))), merge(term(at(2)), term(at(3)))));
    };
    fold_step([&](size_t i) { return last[i]; });
    HWY_UNROLL(1)
    for (const Key* step = keys; step != keys + whole; step += kStep<Key>) {
      fold_step([&](size_t i) { return load(step + i * kLanes<Key>); });
    }
    return start;
  };

  auto [low, high] = key_range(keys, count);
  while (low < high) {
    const auto middle = static_cast<Key>(static_cast<Bits>(low) +
                                         (static_cast<Bits>(high) - static_cast<Bits>(low)) / 2);
    const Vec<Key> bound = splat(middle);
    const auto minus_one_if_above = [&](Vec<Key> key) {
      return hn::VecFromMask(Tag<Key>(), less(bound, key));
    };
    const Vec<Key> negated = fold_keys(hn::Zero(Tag<Key>()), minus_one_if_above, std::plus());
    const size_t at_most = count + static_cast<size_t>(hn::ReduceSum(Tag<Key>(), negated));
    if (at_most == rank) {
      const Vec<Key> highest = splat(high);
      const auto if_above = [&](Vec<Key> key) {
        return hn::IfThenElse(less(bound, key), key, highest);
      };
      return hn::ReduceMin(Tag<Key>(), fold_keys(highest, if_above, functors::Minimum()));
    }
    low = at_most < rank ? middle + 1 : low;
    high = at_most < rank ? high : middle;
  }
  return low;
}

/// The largest value that at least `wanted` of the lanes reach.
HWY_INLINE Vec<float> reached_by(const Step<float>& lanes, size_t wanted) {
  float values[kStep<float>];
  Step<int32_t> negated_counts;
  for (size_t i = 0; i < lanes.size(); ++i) {
    store(lanes[i], values + i * kLanes<float>);
    negated_counts[i] = hn::Zero(Tag<int32_t>());
  }
  HWY_UNROLL(1)
  for (const float value : values) {
    for (size_t i = 0; i < lanes.size(); ++i) {
      negated_counts[i] += as<int32_t>(hn::VecFromMask(Tag<float>(), lanes[i] <= splat(value)));
    }
  }
  Vec<float> best = constant<-std::numeric_limits<float>::infinity()>();
  for (size_t i = 0; i < lanes.size(); ++i) {
    const auto is_reached = negated_counts[i] < splat(1 - static_cast<int32_t>(wanted));
    best =
        hn::IfThenElse(hn::RebindMask(Tag<float>(), is_reached), pseudo_max(best, lanes[i]), best);
  }
  best = pseudo_max(best, hn::Reverse2(Tag<float>(), best));
  return pseudo_max(best, hn::Reverse(Tag<float>(), best));
}

}  // namespace

// The floats are laid out in rows of one step. The best of each column give a bound that `wanted`
// of them reach, and few others. NaN has no part in the bound, and is always listed.
size_t find_candidates(Items<int32_t> out, const float* values, size_t count, size_t wanted,
                       bool largest) {
  const Vec<float> flip = splat(largest ? 0.0F : -0.0F);
  const auto oriented = [&](size_t first, size_t i) {
    return hn::Xor(load(values + first + i * kLanes<float>), flip);
  };
  Step<float> bests;
  bests.fill(constant<-std::numeric_limits<float>::infinity()>());
  HWY_UNROLL(1)
  for (size_t first = 0; first + kStep<float> <= count; first += kStep<float>) {
    for (size_t i = 0; i < bests.size(); ++i) bests[i] = pseudo_max(bests[i], oriented(first, i));
  }
  const Vec<float> bound = reached_by(bests, wanted);

  size_t found = 0;
  constexpr size_t kWordBits = 64;
  for (size_t start = 0; start < count; start += kWordBits) {
    const size_t length = std::min(kWordBits, count - start);
    uint64_t below = 0;
    HWY_UNROLL(1)
    for (size_t first = 0; first < length; first += kStep<float>) {
      Step<int32_t> masks;
      for (size_t i = 0; i < masks.size(); ++i) {
        masks[i] = as<int32_t>(hn::VecFromMask(Tag<float>(), oriented(start + first, i) < bound));
      }
      const Vec<int8_t> packed = halve_lanes<int16_t>(halve_lanes<int32_t>(masks))[0];
      below |= hn::BitsFromMask(Tag<int8_t>(), hn::MaskFromVec(packed)) << first;
    }
    for (uint64_t listed = ~below & (UINT64_MAX >> (kWordBits - length)); listed != 0;
         listed &= listed - 1) {
      if (found == kMostCandidates) return 0;
      const size_t at = start + std::countr_zero(listed);
      out.keys[found] = std::bit_cast<int32_t>(values[at]);
      out.positions[found++] = static_cast<int32_t>(at);
    }
  }
  return found;
}

template <class Key>
size_t append_below(Items<Key>& out, size_t& room, const Key* keys, size_t count, Key bound,
                    size_t first) {
  const Vec<Key> bounds = splat(bound);
  for (size_t done = 0; done < count; done += kStep<Key>) {
    const auto below_at = [&](size_t i) { return less(load(keys + done + i), bounds); };
    Mask<Key> any = below_at(0);
    for (size_t i = kLanes<Key>; i < kStep<Key>; i += kLanes<Key>) any = hn::Or(any, below_at(i));
    if (hn::AllFalse(Tag<Key>(), any)) continue;
    uint64_t below = 0;
    for (size_t i = 0; i < kStep<Key>; i += kLanes<Key>) {
      below |= hn::BitsFromMask(Tag<Key>(), below_at(i)) << i;
    }
    for (; below != 0; below &= below - 1, --room) {
      const size_t at = done + std::countr_zero(below);
      if (at >= count || room == 0) return std::min(at, count);
      *out.keys++ = keys[at];
      *out.positions++ = static_cast<int32_t>(first + at);
    }
  }
  return count;
}

template <class Key>
Key select_key(const Key* keys, Key* spare, size_t count, size_t rank) {
  // While they are many, each round keeps only the keys that share the wanted
  // one's highest digit.
  constexpr size_t kMostToBisect = sizeof(Key) == 4 ? 4096 : 512;
  constexpr int kDigitBits = 11;
  while (count > kMostToBisect) {
    const Spread<Key> spread(keys, count);
    if (spread.top == 0) return keys[0];
    const int shift = std::max(spread.top - kDigitBits, 0);
    uint32_t counts[1 << kDigitBits] = {};
    HWY_UNROLL(4)
    for (size_t i = 0; i < count; ++i) ++counts[spread.from(keys[i], shift)];
    size_t digit = 0;
    while (rank >= counts[digit]) rank -= counts[digit++];
    size_t kept = 0;
    HWY_UNROLL(4)
    for (size_t i = 0; i < count; ++i) {
      spare[kept] = keys[i];
      kept += spread.from(spare[kept], shift) == digit ? 1 : 0;
    }
    keys = spare;
    count = kept;
  }
  return select_by_bisection(keys, count, rank);
}

template size_t append_below(Items<int32_t>&, size_t&, const int32_t*, size_t, int32_t, size_t);
template size_t append_below(Items<int64_t>&, size_t&, const int64_t*, size_t, int64_t, size_t);
template int32_t select_key(const int32_t*, int32_t*, size_t, size_t);
template int64_t select_key(const int64_t*, int64_t*, size_t, size_t);

}  // namespace tensorlane::kernels
