// Dtypes beyond the built-in ones: their names, classes and promotion. exec/codec.h registers them
// together with the functions that convert their elements.
#pragma once

#include <span>

#include "types/dtype.h"
#include "types/promotion.h"

namespace tensorlane {

/// The dtypes so far, built-in ones included. They are numbered from 0.
size_t dtype_count();

/// These classes and all that they imply.
ClassSet closure(ClassSet classes);

/// Throws if the name is taken or malformed, or if the parts contradict each other.
DType add_dtype(std::string_view name, DType storage, DType compute, ClassSet classes);

/// As `Promotion`, for any dtypes. A registered dtype is kept with itself, and with weak operands
/// of its own or a lower kind. With anything else it promotes as its compute dtype.
ValueType common_type(std::span<const ValueType> operands);

[[noreturn]] void refuse_mixing_strings(DType other);

}  // namespace tensorlane
