// Ops that take tensors apart into views, or put a new one together from copies.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tensor/tensor.h"

namespace tensorlane {

/// The most views that one call makes.
inline constexpr int64_t kMaxPieces = int64_t{1} << 20;

/// Pieces of `size` elements, of which the last may be shorter.
std::vector<Tensor> split(const Tensor& input, int64_t size, int64_t dim = 0);
std::vector<Tensor> split_with_sizes(const Tensor& input, std::span<const int64_t> sizes,
                                     int64_t dim = 0);

/// At most `chunks` pieces, all of one size but the last.
std::vector<Tensor> chunk(const Tensor& input, int64_t chunks, int64_t dim = 0);
std::vector<Tensor> unbind(const Tensor& input, int64_t dim = 0);

/// Expands each vector along the others' dims. `cartesian` exchanges the first two dims.
std::vector<Tensor> meshgrid(std::span<const Tensor> vectors, bool cartesian = false);

/// These two promote their inputs.
Tensor cat(std::span<const Tensor> inputs, int64_t dim = 0);
Tensor stack(std::span<const Tensor> inputs, int64_t dim = 0);

Tensor flip(const Tensor& input, const Dims& dims);

/// Without dims, it rolls the flattened input.
Tensor roll(const Tensor& input, const Dims& shifts,
            const std::optional<Dims>& dims = std::nullopt);
Tensor repeat(const Tensor& input, const Dims& repeats);

/// The matrices with zeros above, or below, a diagonal.
Tensor tril(const Tensor& input, int64_t diagonal = 0);
Tensor triu(const Tensor& input, int64_t diagonal = 0);

}  // namespace tensorlane
