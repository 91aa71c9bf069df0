// Joins values into a message, without the code size of iostreams or std::format. A type takes
// part by declaring `append_text(std::string&, const T&)` in its own namespace.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace tensorlane {

void append_text(std::string& text, std::string_view value);
void append_text(std::string& text, int64_t value);
void append_text(std::string& text, uint64_t value);
void append_text(std::string& text, double value);

/// A borrowed value that can append itself, so that joining needs no template per combination.
class TextPiece {
 public:
  TextPiece(const char* literal) : value_(literal), append_(append_literal) {}

  template <class T>
  TextPiece(const T& value) : value_(&value), append_(append_value<T>) {}

  void append_to(std::string& text) const { append_(text, value_); }

 private:
  static void append_literal(std::string& text, const void* literal);

  template <class T>
  static void append_value(std::string& text, const void* value) {
    const T& typed = *static_cast<const T*>(value);
    if constexpr (std::signed_integral<T>) {
      append_text(text, static_cast<int64_t>(typed));
    } else if constexpr (std::unsigned_integral<T>) {
      append_text(text, static_cast<uint64_t>(typed));
    } else {
      append_text(text, typed);
    }
  }

  const void* value_;
  void (*append_)(std::string&, const void*);
};

using TextPieces = std::initializer_list<TextPiece>;

void append_text(std::string& text, TextPieces pieces);
std::string join(TextPieces pieces);

}  // namespace tensorlane
