// Untyped access to memory, for kernels that only move data.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernels/kernel.h"
#include "kernels/simd.h"

namespace tensorlane::kernels {

using Bytes = Vec<uint8_t>;

template <size_t kSize>
using Word = hwy::UnsignedFromSize<kSize>;

template <class T = uint8_t>
HWY_INLINE Vec<T> load_bytes(const std::byte* from) {
  return as<T>(load(reinterpret_cast<const uint8_t*>(from)));
}

/// Stores the first `kCount` bytes of a vector.
template <size_t kCount = kVectorBytes, class V>
HWY_INLINE void store_bytes(V value, std::byte* to) {
  const hn::FixedTag<uint8_t, kCount> part;
  hn::StoreU(hn::ResizeBitCast(part, as<uint8_t>(value)), part, reinterpret_cast<uint8_t*>(to));
}

/// One element of `kSize` bytes, repeated over a vector.
template <size_t kSize>
HWY_INLINE Bytes load_repeated(const std::byte* element) {
  if constexpr (kSize == kVectorBytes) {
    return load_bytes(element);
  } else {
    Word<kSize> word = 0;
    std::memcpy(&word, element, kSize);
    return as<uint8_t>(splat(word));
  }
}

HWY_INLINE void copy_step(std::byte* to, const std::byte* from) {
  for (size_t i = 0; i < kStepBytes; i += kVectorBytes) store_bytes(load_bytes(from + i), to + i);
}

/// Copies a short span. In wasm, `memcpy` is a call into the runtime that costs more than this.
HWY_INLINE void copy_short(std::byte* to, const std::byte* from, size_t bytes) {
  if (bytes >= kVectorBytes) {
    const size_t last = bytes - kVectorBytes;
    for (size_t i = 0; i < last; i += kVectorBytes) store_bytes(load_bytes(from + i), to + i);
    store_bytes(load_bytes(from + last), to + last);
  } else if (bytes >= 8) {
    std::memcpy(to, from, 8);
    std::memcpy(to + bytes - 8, from + bytes - 8, 8);
  } else if (bytes >= 4) {
    std::memcpy(to, from, 4);
    std::memcpy(to + bytes - 4, from + bytes - 4, 4);
  } else if (bytes > 0) {
    to[0] = from[0];
    to[bytes / 2] = from[bytes / 2];
    to[bytes - 1] = from[bytes - 1];
  }
}

/// Stores the first `bytes` of two vectors, a multiple of 4 that is less than both.
HWY_INLINE void store_first(Bytes low, Bytes high, std::byte* to, size_t bytes) {
  if ((bytes & 16) != 0) {
    store_bytes(low, to);
    low = high;
    to += 16;
  }
  if ((bytes & 8) != 0) {
    store_bytes<8>(low, to);
    low = hn::CombineShiftRightBytes<8>(Tag<uint8_t>(), low, low);
    to += 8;
  }
  if ((bytes & 4) != 0) store_bytes<4>(low, to);
}

/// A step whose first `bytes` are all ones, and whose others are zeros.
HWY_INLINE const std::byte* mask_of_first(size_t bytes) {
  static constexpr auto kOnesThenZeros = [] {
    std::array<std::byte, 2 * kStepBytes> table{};
    for (size_t i = 0; i < kStepBytes; ++i) table[i] = std::byte{0xFF};
    return table;
  }();
  return kOnesThenZeros.data() + kStepBytes - bytes;
}

template <size_t kSize>
using SizeConstant = std::integral_constant<size_t, kSize>;

/// Calls `function` with the itemsize as a compile-time constant.
template <size_t kLargest = 16, class Function>
HWY_INLINE auto with_itemsize(size_t itemsize, Function function) {
  if constexpr (kLargest > 1) {
    if (itemsize < kLargest) return with_itemsize<kLargest / 2>(itemsize, function);
  }
  return function(SizeConstant<kLargest>());
}

}  // namespace tensorlane::kernels
