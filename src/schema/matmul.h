#pragma once

#include "shape/dims.h"

namespace tensorlane {

/// The shapes of a matrix product. A vector is one row on the left and one column on the right, and
/// that dim is left out of the result. The leading dims broadcast.
struct MatmulShape {
  MatmulShape(const Dims& a, const Dims& b);

  Dims batch;
  Dims result;
  int64_t rows;
  int64_t depth;
  int64_t columns;
};

}  // namespace tensorlane
