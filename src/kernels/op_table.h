// Derives each op's row of kernels from the op table and the op's functor.
#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include "kernels/map.h"
#include "types/element.h"

namespace tensorlane::kernels {

using KernelRow = std::array<Kernel, kDTypeCount>;

/// A functor that derives from this leaves integers narrower than 32 bits to its int32 kernel.
struct WidensIntegers {};

/// A functor that derives from this leaves complex64 to its complex128 kernel.
struct WidensComplex {};

/// The kernel of `Functor` for elements of type `T`. A functor may name another as `OnBools`, or
/// supply a kernel that is more than a map as `kKernel<T>`.
template <class Functor, class T, size_t kArity>
constexpr Kernel kernel_for() {
  if constexpr (std::is_same_v<T, bool> && requires { typename Functor::OnBools; }) {
    return kernel_for<typename Functor::OnBools, uint8_t, kArity>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return kernel_for<Functor, uint8_t, kArity>();
  } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T> &&
                       std::is_base_of_v<Signless, Functor>) {
    return kernel_for<Functor, std::make_unsigned_t<T>, kArity>();
  } else if constexpr (requires { Functor::template kKernel<T>; }) {
    return Functor::template kKernel<T>;
  } else if constexpr (HalfFloat<T> ||
                       (dtype_of<T>() == DType::kComplex64 &&
                        std::is_base_of_v<WidensComplex, Functor>) ||
                       (sizeof(T) < 4 && std::is_base_of_v<WidensIntegers, Functor>)) {
    return {};
  } else {
    return Map<Functor, T, kArity>::kKernel;
  }
}

template <Op kOp, class Functor, DType kDType>
constexpr Kernel table_entry() {
  constexpr OpInfo kRow = info(kOp);
  constexpr bool kIsOperating = kRow.operating != OperatingRule::kTruth || kDType == DType::kBool;
  if constexpr (kRow.takes(kDType) && kIsOperating) {
    return kernel_for<Functor, ElementOf<kDType>, kRow.arity>();
  } else {
    return {};
  }
}

template <Op kOp, class Functor>
constexpr KernelRow table_row() {
  return []<size_t... kIndex>(std::index_sequence<kIndex...>) {
    return KernelRow{table_entry<kOp, Functor, static_cast<DType>(kIndex)>()...};
  }(std::make_index_sequence<kDTypeCount>());
}

// The table is compiled in two halves, each with empty rows for the other's ops.
extern const std::array<KernelRow, kOpCount> kUnaryKernels;

}  // namespace tensorlane::kernels
