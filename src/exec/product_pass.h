#pragma once

#include "kernels/gemm.h"
#include "tensor/tensor.h"

namespace tensorlane {

/// A matrix that is read once streams well only in long spans, so shorter rows than this stay
/// whole.
inline constexpr size_t kTwoLongSpans = 2048;

/// The dtype in which the products of this real dtype are summed.
DType product_dtype(DType dtype);

/// Runs one product on the calling thread, by the kernel that suits its shape.
void multiply(const kernels::Product& product);

/// Multiplies batches of real matrices into `c`, or adds to it. All three have data and at least
/// two dims, and the batch dims broadcast to those of `c`. It is contiguous, overlaps neither
/// input, and has a dtype with the bits of a `product_dtype`.
void run_product_pass(const Tensor& a, const Tensor& b, const Tensor& c, bool accumulates = false);

}  // namespace tensorlane
