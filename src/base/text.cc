#include "base/text.h"

#include <cmath>
#include <cstdio>

namespace tensorlane {

void append_text(std::string& text, std::string_view value) { text += value; }

void append_text(std::string& text, int64_t value) { text += std::to_string(value); }

void append_text(std::string& text, uint64_t value) { text += std::to_string(value); }

// A host may have its own way to spell numbers.
[[gnu::weak]] void append_text(std::string& text, double value) {
  if (std::isnan(value)) {
    text += "NaN";
  } else if (std::isinf(value)) {
    text += value < 0 ? "-Infinity" : "Infinity";
  } else {
    char digits[32];
    text.append(digits, std::snprintf(digits, sizeof digits, "%.15g", value));
  }
}

void TextPiece::append_literal(std::string& text, const void* literal) {
  text += static_cast<const char*>(literal);
}

void append_text(std::string& text, TextPieces pieces) {
  for (const TextPiece& piece : pieces) piece.append_to(text);
}

std::string join(TextPieces pieces) {
  std::string text;
  append_text(text, pieces);
  return text;
}

}  // namespace tensorlane
