// Highway, fixed at 128-bit vectors: the width of wasm SIMD, and one that every native target has.
#pragma once

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#define TENSORLANE_INLINE_LAMBDA __attribute__((always_inline))

namespace tensorlane::kernels {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr size_t kVectorBytes = 16;

template <class T>
inline constexpr size_t kLanes = kVectorBytes / sizeof(T);

template <class T>
using Tag = hn::FixedTag<T, kLanes<T>>;

template <class T>
using Vec = hn::Vec128<T, kLanes<T>>;

template <class T>
using Mask = hn::Mask<Tag<T>>;

template <class T>
HWY_INLINE Vec<T> splat(T value) {
  return hn::Set(Tag<T>(), value);
}

template <class T>
HWY_INLINE Vec<T> load(const T* from) {
  return hn::LoadU(Tag<T>(), from);
}

template <class T>
HWY_INLINE void store(Vec<T> value, T* to) {
  hn::StoreU(value, Tag<T>(), to);
}

/// The same bits, seen as lanes of `To`.
template <class To, class V>
HWY_INLINE Vec<To> as(V value) {
  return hn::BitCast(Tag<To>(), value);
}

/// One vector's worth of complex numbers, with the parts in separate vectors.
template <class T>
struct ComplexVec {
  Vec<T> re;
  Vec<T> im;
};

}  // namespace tensorlane::kernels
