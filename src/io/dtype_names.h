// What the file formats call each dtype. A dtype without a counterpart is refused by name.
#pragma once

#include <string>
#include <string_view>

#include "types/dtype.h"

namespace tensorlane::io {

/// From the `descr` of a .npy header, such as "<f4". The byte order is left to the caller.
DType dtype_from_npy(std::string_view descr);
std::string npy_descr(DType dtype);

/// From a name such as "BF16".
DType dtype_from_safetensors(std::string_view name);
std::string safetensors_name(DType dtype);

}  // namespace tensorlane::io
