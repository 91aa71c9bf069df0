#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

/// The checksum that zip uses, continued from that of the bytes before (0 if there are none).
uint32_t crc32(const std::byte* data, size_t bytes, uint32_t before);

}  // namespace tensorlane::kernels
