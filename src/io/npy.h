// The header of a .npy file: a magic string, a version, a length, and a Python dict literal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/stored_array.h"

namespace tensorlane::io {

/// The offset of the elements, from at least the first 12 bytes of a file.
size_t npy_header_size(std::string_view start);

/// Takes at least the first `npy_header_size` bytes of a file of version 1, 2 or 3.
StoredArray parse_npy_header(std::string_view start);

/// Whether NumPy would save a tensor with these strides column by column.
bool saves_in_fortran_order(const Tensor& tensor);

/// The bytes that `numpy.save` writes before the elements.
std::string npy_header(const Tensor& tensor, int64_t text_width = 1);

}  // namespace tensorlane::io
