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

/// Merges the dims from `first` to `last`, and like `reshape` copies where it must.
Tensor flatten(const Tensor& input, int64_t first = 0, int64_t last = -1);
Tensor unflatten(const Tensor& input, int64_t dim, const Dims& sizes);
Tensor movedim(const Tensor& input, const Dims& source, const Dims& destination);
Tensor narrow(const Tensor& input, int64_t dim, int64_t start, int64_t length);
Tensor select(const Tensor& input, int64_t dim, int64_t index);

/// Replaces two dims with a last one along their diagonal, which a positive offset moves up.
Tensor diagonal(const Tensor& input, int64_t offset = 0, int64_t dim1 = 0, int64_t dim2 = 1);

/// The windows of `size` elements along `dim`, `step` apart, whose elements form a new last dim.
Tensor unfold(const Tensor& input, int64_t dim, int64_t size, int64_t step);

/// As `wrap_dim`, for an op that cannot take a 0-d tensor.
size_t existing_dim(const Tensor& input, int64_t dim);

}  // namespace tensorlane
