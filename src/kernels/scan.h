// Running sums and products. This header does not include Highway.
#pragma once

#include <cstddef>

#include "kernels/fold.h"
#include "schema/op.h"
#include "types/dtype.h"

namespace tensorlane::kernels {

/// For each of `count` elements in turn, `values[i] = op(values[i - lag], values[i])`. It writes
/// no others. The op is add or mul, and the dtype uint64, float64 or complex128.
void scan(Op op, DType dtype, std::byte* values, size_t count, size_t lag);

inline constexpr size_t kMinRunningSums = 4;
inline constexpr size_t kMaxRunningSums = 1024;

/// Running sums down each column of float32, whose errors do not grow with the number of rows.
/// `out` has the rows' stride. The number of columns must be within the bounds above.
void sum_down_columns(std::byte* out, const Rows& rows);

}  // namespace tensorlane::kernels
