// Size arithmetic that throws instead of overflowing.
#pragma once

#include <cstdint>

#include "base/error.h"

namespace tensorlane {

/// The largest size, stride or offset: 2^53 - 1, so that JavaScript holds each one exactly.
inline constexpr int64_t kMaxSize = (int64_t{1} << 53) - 1;

inline int64_t checked_multiply(int64_t a, int64_t b) {
  // A float64 product is exact up to 2^53, and wasm has no overflow flag to test instead.
  const double product = static_cast<double>(a) * static_cast<double>(b);
  if (product > kMaxSize || product < -kMaxSize) {
    range_error({"the size ", a, " x ", b, " is too large"});
  }
  return a * b;
}

inline int64_t checked_add(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum) || sum > kMaxSize || sum < -kMaxSize) {
    range_error({"the size ", a, " + ", b, " is too large"});
  }
  return sum;
}

/// For a >= 0 and b > 0.
template <class T>
constexpr T divide_rounding_up(T a, T b) {
  return a / b + (a % b != 0 ? 1 : 0);
}

template <class T>
constexpr T round_up(T value, T multiple) {
  return divide_rounding_up(value, multiple) * multiple;
}

}  // namespace tensorlane
