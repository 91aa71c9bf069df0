#pragma once

#include "tensor/tensor.h"

namespace tensorlane {

/// Elements picked along a dim, and where along it each was found.
struct ValuesAndIndices {
  Tensor values;
  Tensor indices;
};

}  // namespace tensorlane
