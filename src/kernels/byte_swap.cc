#include "kernels/byte_swap.h"

#include "kernels/bytes.h"
#include "kernels/intrinsics.h"

namespace tensorlane::kernels {

void swap_bytes(std::byte* data, size_t bytes, size_t word_size) {
  const Bytes mirrored =
      hn::Xor(hn::Iota(Tag<uint8_t>(), 0), splat(static_cast<uint8_t>(word_size - 1)));
  for (size_t i = 0; i < bytes; i += kVectorBytes) {
    store_bytes(swizzle(load_bytes(data + i), mirrored), data + i);
  }
}

}  // namespace tensorlane::kernels
