// The values that each dtype can hold.
#pragma once

#include <cstdint>

#include "types/dtype.h"

namespace tensorlane {

/// For bool and integer dtypes.
constexpr uint64_t integer_max(DType dtype) {
  if (dtype == DType::kBool) return 1;
  return UINT64_MAX >> (64 - 8 * itemsize(dtype) + (info(dtype).is_signed ? 1 : 0));
}

constexpr int64_t integer_min(DType dtype) {
  return info(dtype).is_signed ? -static_cast<int64_t>(integer_max(dtype)) - 1 : 0;
}

struct FloatLimits {
  double eps;
  double max;
  double smallest_normal;
  double resolution;
};

/// For the float and complex dtypes that ship with the library.
constexpr FloatLimits float_limits(DType dtype) {
  switch (real_dtype(dtype)) {
    case DType::kFloat8E4m3fn: return {0x1p-3, 448, 0x1p-6, 1};
    case DType::kFloat8E5m2: return {0x1p-2, 57344, 0x1p-14, 1};
    case DType::kFloat16: return {0x1p-10, 0x1.ffcp15, 0x1p-14, 1e-3};
    case DType::kBfloat16: return {0x1p-7, 0x1.fep127, 0x1p-126, 1e-2};
    case DType::kFloat32: return {0x1p-23, 0x1.fffffep127, 0x1p-126, 1e-6};
    default: return {0x1p-52, 0x1.fffffffffffffp1023, 0x1p-1022, 1e-15};
  }
}

}  // namespace tensorlane
