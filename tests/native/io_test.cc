#include <catch2/catch_test_macros.hpp>
#include <random>
#include <vector>

#include "base/error.h"
#include "io/npy.h"
#include "kernels/crc32.h"
#include "ops/views.h"

namespace tensorlane {
namespace {

TEST_CASE("a written .npy header parses back") {
  for (size_t index = 0; index < kDTypeCount; ++index) {
    const Tensor tensor = reverse_dims(Tensor::allocate({2, 3, 5}, {static_cast<DType>(index)}));
    const std::string header = io::npy_header(tensor);
    CHECK(io::npy_header_size(header) == header.size());
    const Tensor parsed = io::allocate_stored(io::parse_npy_header(header));
    CHECK(parsed.dtype() == tensor.dtype());
    CHECK(parsed.layout() == tensor.layout());
  }
}

TEST_CASE("a mutated .npy header is parsed or refused, within its bytes") {
  constexpr std::string_view kTokens = "{}()[],:'\" 0919LTF<>|\n";
  const std::string intact = io::npy_header(Tensor::allocate({2, 30, 1}, {DType::kComplex128}));
  std::mt19937 random(1);
  int accepted = 0;
  int refused = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string text = intact.substr(0, intact.find('}') + 2);
    for (size_t edits = 1 + random() % 3; edits > 0 && !text.empty(); --edits) {
      const size_t at = random() % text.size();
      const char token = kTokens[random() % kTokens.size()];
      switch (random() % 4) {
        case 0: text[at] = static_cast<char>(random()); break;
        case 1: text.insert(at, 1 + random() % 24, token); break;
        case 2: text.erase(at, 1 + random() % 8); break;
        default: text.resize(at); break;
      }
    }
    if (text.size() >= 10 && round % 8 != 0) text[8] = static_cast<char>(text.size() - 10);

    // A buffer of the exact size, so that ASan sees any read past it.
    const std::vector<char> exact(text.begin(), text.end());
    try {
      io::require_loadable(io::parse_npy_header({exact.data(), exact.size()}));
      ++accepted;
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(accepted > 50);
  CHECK(refused > 10000);
}

TEST_CASE("big-endian elements are swapped at every length") {
  for (const DType dtype : {DType::kInt16, DType::kFloat32, DType::kUint64, DType::kComplex64}) {
    const size_t word = itemsize(real_dtype(dtype));
    for (int64_t count = 0; count < 20; ++count) {
      const Tensor tensor = io::allocate_stored({dtype, {count}});
      auto* const bytes = tensor.mutable_data_as<uint8_t>();
      const auto size = static_cast<size_t>(tensor.nbytes());
      for (size_t i = 0; i < size; ++i) bytes[i] = static_cast<uint8_t>(i);
      io::decode_stored(tensor, true);
      for (size_t i = 0; i < size; ++i) REQUIRE(bytes[i] == i / word * word + word - 1 - i % word);
    }
  }
}

TEST_CASE("CRC-32 does not depend on where its input is split") {
  constexpr std::string_view kText = "The quick brown fox jumps over the lazy dog";
  const auto* bytes = reinterpret_cast<const std::byte*>(kText.data());
  for (size_t split = 0; split <= kText.size(); ++split) {
    const uint32_t before = kernels::crc32(bytes, split, 0);
    CHECK(kernels::crc32(bytes + split, kText.size() - split, before) == 0x414FA339);
  }
}

}  // namespace
}  // namespace tensorlane
