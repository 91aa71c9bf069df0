// The shapes and dtypes of reductions, whether or not there is data.
#pragma once

#include <optional>

#include "shape/dims.h"
#include "types/dtype.h"

namespace tensorlane {

struct ReducedShape {
  /// Absent or empty `dims` stand for all of them.
  ReducedShape(const Dims& input, const std::optional<Dims>& dims, bool keepdim);

  Dims kept;    // The input's shape, with 1 for each reduced dim.
  Dims result;  // That, without those dims unless they are to be kept.
  Dims reduced_sizes;
  bool reduces_last_dims = true;  // Whether no kept dim follows a reduced one.
};

/// The dtype of a sum or product, running or not.
DType sum_dtype(DType dtype);

}  // namespace tensorlane
