#pragma once

#include "tensor/tensor.h"

namespace tensorlane {

/// Chosen elements, and where along a dim they were.
struct ValuesAndIndices {
  Tensor values;
  Tensor indices;
};

}  // namespace tensorlane
