// NumPy's indexing.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "tensor/operand.h"

namespace tensorlane {

struct Slice {
  std::optional<int64_t> start = std::nullopt;
  std::optional<int64_t> stop = std::nullopt;
  int64_t step = 1;
};

struct Ellipsis {};
struct NewDim {};

/// A tensor is borrowed, and holds integers or is a mask. A bool is a 0-d mask.
using Index = std::variant<int64_t, Slice, Ellipsis, NewDim, const Tensor*, bool>;

/// Parses "..." or a slice as Python writes it, such as "1:-1" or "::-2".
Index parse_index(std::string_view text);

/// The elements that the index selects: a view, unless the index holds a tensor or a bool.
Tensor get(const Tensor& input, std::span<const Index> index);

/// Writes `value`, cast and broadcast, to the elements that the index selects.
void set(const Tensor& target, std::span<const Index> index, const Operand& value);

}  // namespace tensorlane
