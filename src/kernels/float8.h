// The 8-bit floats. This header does not include Highway.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

struct Float8Format {
  int mantissa_bits;
  int bias;
  uint8_t overflow;  // The pattern after the largest finite value: infinity, or else NaN.
  uint8_t nan;
};

inline constexpr Float8Format kE4m3fn = {3, 7, 0x7F, 0x7F};
inline constexpr Float8Format kE5m2 = {2, 15, 0x7C, 0x7E};

/// Meant for filling a table.
float float8_value(uint8_t bits, Float8Format format);

/// Rounds to nearest, ties to even. Both arrays are padded.
void round_to_float8(uint8_t* out, const float* values, size_t count, Float8Format format);
void round_to_float8(uint8_t* out, const double* values, size_t count, Float8Format format);

}  // namespace tensorlane::kernels
