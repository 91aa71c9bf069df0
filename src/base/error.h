#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <utility>

#include "base/text.h"

namespace tensorlane {

enum class ErrorKind : uint8_t {
  kType,   // A wrong kind of argument, or a dtype that the op does not take.
  kRange,  // A wrong value, shape, dim, index or size.
  kState,  // Arguments that are fine, but not here: a missing device, a tensor without data.
};

/// What the library throws. The message gives the cause; the bindings put the op's name before it.
class Error : public std::exception {
 public:
  Error(ErrorKind kind, std::string message) : kind_(kind), message_(std::move(message)) {}

  ErrorKind kind() const { return kind_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  ErrorKind kind_;
  std::string message_;
};

[[noreturn, gnu::cold]] void type_error(TextPieces message);
[[noreturn, gnu::cold]] void range_error(TextPieces message);
[[noreturn, gnu::cold]] void state_error(TextPieces message);

}  // namespace tensorlane
