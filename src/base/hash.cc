#include "base/hash.h"

#include <algorithm>
#include <cstring>

namespace tensorlane {
namespace {

constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

/// A bijection that lets high bits affect low ones and the reverse.
uint64_t stir(uint64_t word) {
  word = (word ^ word >> 32) * kGoldenRatio;
  return word ^ word >> 29;
}

}  // namespace

Hasher& Hasher::add(uint64_t word) {
  state_ = stir(state_ + kGoldenRatio + stir(word));
  return *this;
}

Hasher& Hasher::add(std::span<const uint64_t> words) {
  for (const uint64_t word : words) add(word);
  return *this;
}

Hasher& Hasher::add(std::string_view text) {
  for (size_t at = 0; at < text.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, text.data() + at, std::min(sizeof word, text.size() - at));
    add(word);
  }
  return add(uint64_t{text.size()});
}

uint64_t Hasher::result() const { return stir(state_); }

}  // namespace tensorlane
