// Wasm has no carry-less multiplication, so this looks up 16 bytes at a time in independent tables.
#include "kernels/crc32.h"

#include <array>
#include <cstring>

namespace tensorlane::kernels {
namespace {

constexpr uint32_t kReflectedPolynomial = 0xEDB88320;
constexpr size_t kStride = 16;

/// `[n][b]` is the remainder of the byte `b` followed by `n` zero bytes.
using Tables = std::array<std::array<uint32_t, 256>, kStride>;

/// Made at run time, since 16 KiB of noise would not compress.
[[gnu::noinline, gnu::cold]] Tables make_tables() {
  Tables tables;
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t remainder = byte;
    for (size_t bit = 0; bit < 8 * kStride; ++bit) {
      remainder = (remainder >> 1) ^ ((remainder & 1) * kReflectedPolynomial);
      tables[bit / 8][byte] = remainder;
    }
  }
  return tables;
}

}  // namespace

uint32_t crc32(const std::byte* data, size_t bytes, uint32_t before) {
  static const Tables kTables = make_tables();
  uint32_t remainder = ~before;
  for (; bytes >= kStride; data += kStride, bytes -= kStride) {
    uint32_t first_word = 0;
    std::memcpy(&first_word, data, sizeof first_word);
    first_word ^= remainder;
    remainder = 0;
    // The bytes that do not depend on the last step come first, so that steps overlap.
    for (size_t i = 4; i < kStride; ++i) {
      remainder ^= kTables[kStride - 1 - i][static_cast<uint8_t>(data[i])];
    }
    for (size_t i = 0; i < 4; ++i) {
      remainder ^= kTables[kStride - 1 - i][(first_word >> (8 * i)) & 0xFF];
    }
  }
  for (size_t i = 0; i < bytes; ++i) {
    remainder = (remainder >> 8) ^ kTables[0][(remainder ^ static_cast<uint8_t>(data[i])) & 0xFF];
  }
  return ~remainder;
}

}  // namespace tensorlane::kernels
