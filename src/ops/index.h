// NumPy's indexing.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "tensor/tensor.h"

namespace tensorlane {

struct Slice {
  std::optional<int64_t> start = std::nullopt;
  std::optional<int64_t> stop = std::nullopt;
  int64_t step = 1;
};

struct Ellipsis {};
struct NewDim {};

using Index = std::variant<int64_t, Slice, Ellipsis, NewDim>;

/// Parses "..." or a slice as Python writes it, such as "1:-1" or "::-2".
Index parse_index(std::string_view text);

/// A view of the elements that the index selects.
Tensor get(const Tensor& input, std::span<const Index> index);

}  // namespace tensorlane
