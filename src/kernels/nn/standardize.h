// Layer and RMS normalization. This header does not include Highway.
#pragma once

#include <cstddef>

#include "kernels/fold.h"

namespace tensorlane::kernels {

struct Standardization {
  bool centers;  // Whether the mean is subtracted first.
  double eps;
  const std::byte* weight;  // Each is as long as a row, or null.
  const std::byte* bias;
};

/// Divides each row by its root mean square, into `out`, which has the rows' stride. The dtype is
/// float32 or float64.
void standardize(DType dtype, std::byte* out, const Rows& rows, const Standardization& how);

}  // namespace tensorlane::kernels
