#include "kernels/look_up.h"

#include <cstdint>
#include <cstring>

#include "kernels/bytes.h"

namespace tensorlane::kernels {
namespace {

// Wasm has no gather, so this is scalar.
template <size_t kSize, class Code>
void look_up_codes(std::byte* out, const std::byte* table, const Code* codes, size_t count) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) std::memcpy(out + i * kSize, table + codes[i] * kSize, kSize);
}

}  // namespace

void look_up(std::byte* out, const std::byte* table, size_t itemsize, const std::byte* codes,
             size_t code_size, size_t count) {
  with_itemsize(itemsize, [&](auto size) {
    constexpr size_t kSize = decltype(size)::value;
    if (code_size == 1) {
      look_up_codes<kSize>(out, table, reinterpret_cast<const uint8_t*>(codes), count);
    } else {
      look_up_codes<kSize>(out, table, reinterpret_cast<const uint16_t*>(codes), count);
    }
  });
}

}  // namespace tensorlane::kernels
