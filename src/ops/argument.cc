#include "ops/argument.h"

#include "base/text.h"

namespace tensorlane {

void append_text(std::string& text, const Argument& argument) {
  constexpr size_t kShownItems = 6;
  constexpr size_t kShownCharacters = 60;
  if (const auto* scalar = argument.as<Scalar>()) {
    append_text(text, *scalar);
  } else if (const auto* string = argument.as<std::string_view>()) {
    const char* const end = string->size() > kShownCharacters ? "...\"" : "\"";
    append_text(text, {"\"", string->substr(0, kShownCharacters), end});
  } else if (const auto* dtype = argument.as<DType>()) {
    append_text(text, {"tl.", *dtype});
  } else if (const auto* device = argument.as<Device>()) {
    append_text(text, {"the device ", *device});
  } else if (const auto* format = argument.as<MemoryFormat>()) {
    append_text(text, {"tl.", *format});
  } else if (const Tensor* tensor = argument.tensor()) {
    append_text(text, {"a tensor of ", tensor->dtype(), " ", tensor->shape()});
  } else if (const auto* list = argument.as<Argument::List>()) {
    text += "[";
    for (size_t i = 0; i < std::min(list->size, kShownItems); ++i) {
      append_text(text, {i == 0 ? "" : ", ", list->items[i]});
    }
    text += list->size > kShownItems ? ", ...]" : "]";
  } else if (const auto* foreign = argument.as<Argument::Foreign>()) {
    text += foreign->description;
  } else {
    text += argument.is<Argument::Null>() ? "null" : "undefined";
  }
}

}  // namespace tensorlane
