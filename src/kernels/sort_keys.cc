// A float's key is its magnitude's bits, negated if it is negative.
#include <algorithm>
#include <bit>
#include <limits>

#include "kernels/map.h"
#include "kernels/sort.h"

namespace tensorlane::kernels {
namespace {

template <class T>
using KeyOf = hwy::MakeSigned<T>;

template <class Key>
constexpr Key kNegativeZero = std::numeric_limits<Key>::min();

struct EncodeFloat {
  template <class T>
  HWY_INLINE Vec<KeyOf<T>> operator()(Vec<T> value) const {
    using Key = KeyOf<T>;
    const Vec<Key> sign = hn::BroadcastSignBit(as<Key>(value));
    const Vec<Key> key = hn::Xor(as<Key>(hn::Abs(value)), sign) - sign;
    const Vec<Key> nan = constant<std::bit_cast<Key>(std::numeric_limits<T>::quiet_NaN())>();
    return hn::IfThenElse(hn::RebindMask(Tag<Key>(), hn::IsNaN(value)), nan, key);
  }
};

struct DecodeFloat {
  template <class Key>
  HWY_INLINE Vec<Key> operator()(Vec<Key> key) const {
    return hn::Or(hn::Abs(key), hn::And(key, constant<std::numeric_limits<Key>::min()>()));
  }
};

struct FlipTopBit {
  template <class Key>
  HWY_INLINE Vec<Key> operator()(Vec<Key> value) const {
    return hn::Xor(value, constant<std::numeric_limits<Key>::min()>());
  }
};

}  // namespace

const Kernel& key_encoder(DType dtype) {
  switch (dtype) {
    case DType::kFloat32: return Map<EncodeFloat, float, 1>::kKernel;
    case DType::kFloat64: return Map<EncodeFloat, double, 1>::kKernel;
    case DType::kUint32: return Map<FlipTopBit, int32_t, 1>::kKernel;
    case DType::kUint64: return Map<FlipTopBit, int64_t, 1>::kKernel;
    default: return cast_kernel(dtype, dtype);
  }
}

const Kernel& key_decoder(DType dtype) {
  if (dtype == DType::kFloat32) return Map<DecodeFloat, int32_t, 1>::kKernel;
  return dtype == DType::kFloat64 ? Map<DecodeFloat, int64_t, 1>::kKernel : key_encoder(dtype);
}

template <class Key>
bool may_hold_negative_zero(const Key* originals, size_t count) {
  Vec<Key> found = hn::Zero(Tag<Key>());
  for (size_t i = 0; i < count; i += kLanes<Key>) {
    found = hn::Or(
        found, hn::VecFromMask(Tag<Key>(), load(originals + i) == constant<kNegativeZero<Key>>()));
  }
  return any_bit_set(found);
}

template <class Key>
void restore_zero_signs(Key* sorted, const Key* originals, size_t count) {
  Key* next = std::find(sorted, sorted + count, 0);
  for (size_t i = 0; i < count; ++i) {
    if (originals[i] == 0 || originals[i] == kNegativeZero<Key>) *next++ = originals[i];
  }
}

template bool may_hold_negative_zero(const int32_t*, size_t);
template bool may_hold_negative_zero(const int64_t*, size_t);
template void restore_zero_signs(int32_t*, const int32_t*, size_t);
template void restore_zero_signs(int64_t*, const int64_t*, size_t);

}  // namespace tensorlane::kernels
