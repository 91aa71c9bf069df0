// Hashes under which values that compare equal are alike.
#pragma once

#include <cstdint>
#include <span>

#include "ops/argument.h"

namespace tensorlane {

/// Scalars, text, dtypes, devices and memory formats hash by value, and all NaNs alike. A list is
/// taken as a tuple. A tensor hashes as the view that it is, whatever its elements.
uint64_t hash(const Argument& value);

/// For a host whose tensors keep their identity while their storage moves.
uint64_t hash_identity(uint64_t identity);

/// The hash of a tuple whose items have these hashes.
uint64_t hash_tuple(std::span<const uint64_t> items);

}  // namespace tensorlane
