// Fast hashes for tables. They are not fit to resist an attacker, nor to be stored.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tensorlane {

/// Takes in a sequence of words. The result depends on their order and their number.
class Hasher {
 public:
  Hasher& add(uint64_t word);
  Hasher& add(std::span<const uint64_t> words);
  Hasher& add(std::string_view text);

  uint64_t result() const;

 private:
  uint64_t state_ = 0;
};

}  // namespace tensorlane
