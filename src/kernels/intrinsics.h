// Wasm instructions that Highway hides or lowers badly, each with a portable twin.
#pragma once

#include <cstdint>

#include "kernels/simd.h"

#if HWY_TARGET == HWY_WASM
#include <wasm_simd128.h>
#endif

namespace tensorlane::kernels {

/// `splat(kValue)` for use in hot loops. V8 rebuilds a literal vector with three instructions
/// wherever it is used. One that no compiler can see through stays in a register, or costs one
/// load.
template <auto kValue>
HWY_INLINE Vec<decltype(kValue)> constant() {
#if HWY_TARGET == HWY_WASM
  using T = decltype(kValue);
  typedef T Lanes __attribute__((vector_size(kVectorBytes)));
  static constexpr Lanes kSplat = kValue - Lanes{};  // Adding zero would lose the sign of -0.0.
  Lanes lanes;
  asm("local.get %1\n v128.load 0\n local.set %0" : "=r"(lanes) : "r"(&kSplat));
  return Vec<T>{reinterpret_cast<decltype(Vec<T>::raw)>(lanes)};
#else
  return splat(kValue);
#endif
}

/// The low 64 bits of each product.
HWY_INLINE Vec<uint64_t> multiply64(Vec<uint64_t> a, Vec<uint64_t> b) {
#if HWY_TARGET == HWY_WASM
  return Vec<uint64_t>{wasm_i64x2_mul(a.raw, b.raw)};
#else
  return hn::Mul(a, b);
#endif
}

/// The whole products of the lower or the upper two lanes.
template <bool kUpper>
HWY_INLINE Vec<uint64_t> multiply_wide(Vec<uint32_t> a, Vec<uint32_t> b) {
#if HWY_TARGET == HWY_WASM
  return Vec<uint64_t>{kUpper ? wasm_u64x2_extmul_high_u32x4(a.raw, b.raw)
                              : wasm_u64x2_extmul_low_u32x4(a.raw, b.raw)};
#else
  const auto widen = [](Vec<uint32_t> v) {
    return kUpper ? hn::PromoteUpperTo(Tag<uint64_t>(), v) : hn::PromoteLowerTo(Tag<uint64_t>(), v);
  };
  return hn::Mul(widen(a), widen(b));
#endif
}

template <class V>
HWY_INLINE bool any_bit_set(V value) {
#if HWY_TARGET == HWY_WASM
  return wasm_v128_any_true(as<uint8_t>(value).raw);
#else
  return !hn::AllTrue(Tag<uint8_t>(), hn::Eq(as<uint8_t>(value), hn::Zero(Tag<uint8_t>())));
#endif
}

/// Truncates and saturates, with 0 for NaN. Highway promises that last part only on wasm.
HWY_INLINE Vec<int32_t> saturate_to_int32(Vec<float> value) {
#if HWY_TARGET != HWY_WASM
  value = hn::IfThenElseZero(hn::Eq(value, value), value);
#endif
  return hn::ConvertTo(Tag<int32_t>(), value);
}

/// Two elements at twice their width. V8 makes one instruction of this form of load and conversion.
HWY_INLINE Vec<double> load_widened(const float* from) {
#if HWY_TARGET == HWY_WASM
  return Vec<double>{wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(from))};
#else
  return hn::PromoteTo(Tag<double>(), hn::LoadU(hn::Half<Tag<float>>(), from));
#endif
}

HWY_INLINE Vec<int64_t> load_widened(const int32_t* from) {
#if HWY_TARGET == HWY_WASM
  return Vec<int64_t>{wasm_i64x2_load32x2(from)};
#else
  return hn::PromoteTo(Tag<int64_t>(), hn::LoadU(hn::Half<Tag<int32_t>>(), from));
#endif
}

/// `a < b`. Highway compares 64-bit integers through their halves, although wasm can do it whole.
template <class V>
HWY_INLINE auto less(V a, V b) {
#if HWY_TARGET == HWY_WASM
  using T = hn::TFromV<V>;
  if constexpr (hwy::IsSame<T, int64_t>()) {
    return Mask<T>{wasm_i64x2_lt(a.raw, b.raw)};
  } else if constexpr (hwy::IsSame<T, uint64_t>()) {
    const V top_bit = constant<uint64_t{1} << 63>();
    return Mask<T>{wasm_i64x2_lt(hn::Xor(a, top_bit).raw, hn::Xor(b, top_bit).raw)};
  } else {
    return hn::Lt(a, b);
  }
#else
  return hn::Lt(a, b);
#endif
}

/// Loads from a constant table, which must not be turned into a literal vector. See `constant`.
template <class T>
HWY_INLINE Vec<T> load_constant(const T* from) {
#if HWY_TARGET == HWY_WASM
  typedef T Lanes __attribute__((vector_size(kVectorBytes), aligned(1), may_alias));
  const Lanes lanes = *reinterpret_cast<const volatile Lanes*>(from);
  return Vec<T>{reinterpret_cast<decltype(Vec<T>::raw)>(lanes)};
#else
  return load(from);
#endif
}

inline constexpr uint8_t kZeroByte = 0x80;

/// Byte i of the result is `table[indices[i]]`. An index is in 0..15, or `kZeroByte` for zero.
HWY_INLINE Vec<uint8_t> swizzle(Vec<uint8_t> table, Vec<uint8_t> indices) {
#if HWY_TARGET == HWY_WASM
  return Vec<uint8_t>{wasm_i8x16_swizzle(table.raw, indices.raw)};
#else
  return hn::TableLookupBytesOr0(table, indices);
#endif
}

/// `b < a ? b : a` for floats, so `a` if either is NaN. One instruction on x86.
template <class V>
HWY_INLINE V pseudo_min(V a, V b) {
  static_assert(hwy::IsFloat<hn::TFromV<V>>());
#if HWY_TARGET == HWY_WASM
  if constexpr (sizeof(hn::TFromV<V>) == 4) {
    return V{wasm_f32x4_pmin(a.raw, b.raw)};
  } else {
    return V{wasm_f64x2_pmin(a.raw, b.raw)};
  }
#else
  return hn::IfThenElse(hn::Lt(b, a), b, a);
#endif
}

/// `a < b ? b : a` for floats, so `a` if either is NaN. One instruction on x86.
template <class V>
HWY_INLINE V pseudo_max(V a, V b) {
  static_assert(hwy::IsFloat<hn::TFromV<V>>());
#if HWY_TARGET == HWY_WASM
  if constexpr (sizeof(hn::TFromV<V>) == 4) {
    return V{wasm_f32x4_pmax(a.raw, b.raw)};
  } else {
    return V{wasm_f64x2_pmax(a.raw, b.raw)};
  }
#else
  return hn::IfThenElse(hn::Lt(a, b), b, a);
#endif
}

}  // namespace tensorlane::kernels
