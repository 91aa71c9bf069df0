#include "kernels/look_up.h"

#include <cstdint>
#include <cstring>

#include "kernels/bytes.h"

namespace tensorlane::kernels {
namespace {

// Wasm has no gather, so this is scalar.
template <size_t kSize, class Code>
void look_up_codes(Line<std::byte> out, const std::byte* table, Line<const std::byte> codes,
                   size_t count) {
  const auto move = [&](std::byte* to) TENSORLANE_INLINE_LAMBDA {
    std::memcpy(to, table + *reinterpret_cast<const Code*>(codes.data) * kSize, kSize);
    codes.data += codes.stride;
  };
  constexpr size_t kGroup = 8;
  if (sizeof(Code) == 1 && out.stride == kSize) {
    for (; count >= kGroup; count -= kGroup, out.data += kGroup * kSize) {
      for (size_t i = 0; i < kGroup; ++i) move(out.data + i * kSize);
    }
  }
  for (; count != 0; --count, out.data += out.stride) move(out.data);
}

}  // namespace

void look_up(const Line<std::byte>& out, const std::byte* table, const Line<const std::byte>& codes,
             size_t count) {
  with_itemsize(out.itemsize, [&](auto size) {
    constexpr size_t kSize = decltype(size)::value;
    if (codes.itemsize == 1) return look_up_codes<kSize, uint8_t>(out, table, codes, count);
    look_up_codes<kSize, uint16_t>(out, table, codes, count);
  });
}

}  // namespace tensorlane::kernels
