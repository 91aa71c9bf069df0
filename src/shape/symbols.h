// Sizes that are not known yet. Each is a number far below any that a caller can give, so a shape
// needs no other representation for them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "shape/dims.h"

namespace tensorlane {

/// A size of which nothing is known. Two of them need not be equal.
inline constexpr int64_t kUnknownSize = -(int64_t{1} << 54);

constexpr bool is_symbol(int64_t size) { return size <= kUnknownSize; }

bool has_symbols(const Dims& shape);

/// The size with this name, which is equal wherever it appears.
int64_t symbol_named(std::string_view name);

/// Absent for `kUnknownSize`.
std::optional<std::string_view> name_of_symbol(int64_t size);

constexpr bool may_be_equal(int64_t a, int64_t b) { return a == b || is_symbol(a) || is_symbol(b); }
bool may_be_equal(const Dims& a, const Dims& b);

/// As `resolve_shape`, for the elements of a shape, where either may have symbols. A -1 that stands
/// for a product with symbols in it is unknown.
Dims resolve_symbolic(const Dims& shape, const Dims& source);

}  // namespace tensorlane
