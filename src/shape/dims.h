// Shapes, strides and dim lists, and the rules that need nothing but sizes.
#pragma once

#include <cstdint>
#include <string>

#include "base/inline_vector.h"

namespace tensorlane {

inline constexpr size_t kMaxRank = 16;

using Dims = InlineVector<int64_t, kMaxRank>;

/// Throws unless a tensor may have this many dims.
void require_rank(size_t rank);

/// The number of elements. Throws on a negative size, or if the product is too large.
int64_t count_elements(const Dims& shape);

/// Throws as `count_elements` does, but lets symbols pass. After it, no stride overflows.
void check_shape(const Dims& shape);

/// Turns a dim that may count from the end into an index. A 0-d tensor takes 0 and -1.
size_t wrap_dim(int64_t dim, size_t rank);

/// Wraps each dim, and throws if one appears twice.
Dims wrap_dims(const Dims& dims, size_t rank);

/// Turns an index that may count from the end into a position along `dim`.
int64_t wrap_index(int64_t index, int64_t size, size_t dim);

Dims broadcast_shapes(const Dims& a, const Dims& b);

/// Replaces the one size that may be -1, and throws unless the shape has `numel` elements.
Dims resolve_shape(const Dims& shape, int64_t numel);

void append_text(std::string& text, const Dims& dims);

}  // namespace tensorlane
