// This header does not include Highway.
#pragma once

#include <cstddef>

namespace tensorlane::kernels {

/// How many doubles of scratch a matrix with this many columns needs.
constexpr size_t svd_scratch(size_t columns) { return 3 * columns + 8; }

/// Writes the `columns` singular values of a dense row-major matrix, largest first, and destroys
/// the matrix. It has at least as many rows as columns. If it is not finite, they are all NaN.
/// Each is rounded up to `precision` bits.
void singular_values(double* values, double* matrix, size_t rows, size_t columns, int precision,
                     double* scratch);

}  // namespace tensorlane::kernels
