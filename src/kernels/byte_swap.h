#pragma once

#include <cstddef>

namespace tensorlane::kernels {

/// Reverses each word of 2, 4 or 8 bytes in place. It writes whole vectors, so `data` must be
/// padded.
void swap_bytes(std::byte* data, size_t bytes, size_t word_size);

}  // namespace tensorlane::kernels
