// Decoding through a table. This header does not include Highway.
#pragma once

#include <cstddef>

namespace tensorlane::kernels {

/// `out[i] = table[codes[i]]`, for unsigned codes of one or two bytes.
void look_up(std::byte* out, const std::byte* table, size_t itemsize, const std::byte* codes,
             size_t code_size, size_t count);

}  // namespace tensorlane::kernels
