// Products of vectors and matrices. The operands are promoted, and integers wrap.
#pragma once

#include "ops/destination.h"
#include "tensor/tensor.h"

namespace tensorlane {

Tensor matmul(const Tensor& a, const Tensor& b, const Destination& destination = {});

/// These two take vectors.
Tensor dot(const Tensor& a, const Tensor& b, const Destination& destination = {});
Tensor outer(const Tensor& a, const Tensor& b, const Destination& destination = {});

}  // namespace tensorlane
