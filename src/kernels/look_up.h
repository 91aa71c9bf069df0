// Decoding through a table. This header does not include Highway.
#pragma once

#include <cstddef>

namespace tensorlane::kernels {

/// Evenly spaced elements. The stride counts bytes, and may be zero or negative.
template <class Byte>
struct Line {
  Byte* data;
  ptrdiff_t stride;
  size_t itemsize;
};

/// `out[i] = table[codes[i]]`, for unsigned codes of one or two bytes.
void look_up(const Line<std::byte>& out, const std::byte* table, const Line<const std::byte>& codes,
             size_t count);

}  // namespace tensorlane::kernels
