#pragma once

#include "tensor/tensor.h"

namespace tensorlane {

/// The singular values of each matrix in the last two dims, largest first. They are computed in
/// float64, and are NaN for a matrix that is not finite.
Tensor svdvals(const Tensor& input);

}  // namespace tensorlane
