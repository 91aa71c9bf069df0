#pragma once

#include "ops/reduce.h"
#include "types/norm_order.h"

namespace tensorlane {

/// The norms of vectors along one dim, or of matrices in two. Without dims, the input is a vector
/// or a matrix, or is flattened if there is no order either. Nothing overflows or underflows on the
/// way to a result that the dtype can hold.
Tensor norm(const Tensor& input, NormOrder order = {}, const ReduceOptions& options = {});

}  // namespace tensorlane
