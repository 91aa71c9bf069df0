// Registers dtypes, and converts their elements to and from the built-in ones.
#pragma once

#include <cstddef>
#include <string_view>

#include "tensor/operand.h"

namespace tensorlane {

/// Converts `count` elements between padded arrays, on the calling thread, and may throw. Half
/// floats are passed as float32, on either side.
using Convert = void (*)(DType dtype, std::byte* out, const std::byte* in, size_t count);

struct DTypeDefinition {
  std::string_view name;
  DType storage;
  DType compute;
  ClassSet classes;
  /// Must be pure: the values of a dtype of one or two bytes are kept in a table.
  Convert decode;
  Convert encode;
  /// Optional. It takes float64, which would be rounded twice on its way through `compute`.
  Convert encode_float64 = nullptr;
};

/// The same definition again gives the same dtype. Not to be called while another thread runs ops.
DType register_dtype(const DTypeDefinition& definition);

/// The same storage and layout as another dtype of the same size.
Tensor reinterpret(const Tensor& tensor, DType dtype);

/// A built-in dtype that moves the elements of a registered one without changing a bit.
DType bits_dtype(DType dtype);

/// The finite value of a registered dtype that is nearest to `infinity`, of either sign.
double finite_extreme(DType dtype, double infinity);

/// `write_elements` where a dtype is not built in. If a conversion throws, nothing is written.
void write_converted(const Tensor& target, const Operand& source);

}  // namespace tensorlane
