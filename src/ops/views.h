// Ops that show a tensor's storage in another shape. `reshape` copies where a view cannot.
#pragma once

#include <cstdint>
#include <optional>

#include "tensor/tensor.h"

namespace tensorlane {

Tensor view(const Tensor& input, const Dims& shape);
Tensor reshape(const Tensor& input, const Dims& shape);
Tensor permute(const Tensor& input, const Dims& dims);
Tensor transpose(const Tensor& input, int64_t dim0, int64_t dim1);

/// `x.T`: every dim in reverse order.
Tensor reverse_dims(const Tensor& input);

/// `x.mT`: the last two dims exchanged.
Tensor matrix_transpose(const Tensor& input);

/// Drops those of `dims`, or of all dims, that have size 1.
Tensor squeeze(const Tensor& input, const std::optional<Dims>& dims = std::nullopt);
Tensor unsqueeze(const Tensor& input, int64_t dim);

/// Repeats dims of size 1 without copying, and may add leading ones. -1 keeps a dim's size.
Tensor expand(const Tensor& input, const Dims& shape);

}  // namespace tensorlane
