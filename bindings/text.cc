// Messages spell numbers as JavaScript does. That also keeps printf out of the binary.
#include "base/text.h"

#include <emscripten/em_js.h>

// clang-format off
EM_JS(size_t, spell_number, (double value, char* digits, size_t room), {
  return stringToUTF8(String(value), digits >>> 0, room);
});
// clang-format on

namespace tensorlane {

void append_text(std::string& text, double value) {
  char digits[32];
  text.append(digits, spell_number(value, digits, sizeof digits));
}

}  // namespace tensorlane
