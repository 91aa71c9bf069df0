// The C++ type that stores one element of each dtype.
#pragma once

#include <complex>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include "types/dtype.h"

namespace tensorlane {

struct Float16 {
  uint16_t bits;
};

struct Bfloat16 {
  uint16_t bits;
};

using ElementTypes =
    std::tuple<bool, uint8_t, int8_t, uint16_t, int16_t, uint32_t, int32_t, uint64_t, int64_t,
               Float16, Bfloat16, float, double, std::complex<float>, std::complex<double>>;

template <DType kDType>
using ElementOf = std::tuple_element_t<index_of(kDType), ElementTypes>;

template <class T, size_t kIndex = 0>
constexpr DType dtype_of() {
  if constexpr (std::is_same_v<T, std::tuple_element_t<kIndex, ElementTypes>>) {
    return static_cast<DType>(kIndex);
  } else {
    return dtype_of<T, kIndex + 1>();
  }
}

template <class T>
concept HalfFloat = is_half(dtype_of<T>());

template <class T>
concept ComplexNumber = kind(dtype_of<T>()) == Kind::kComplex;

}  // namespace tensorlane
