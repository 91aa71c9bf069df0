#include "types/dtype.h"

#include <optional>

#include "base/error.h"
#include "types/registry.h"

namespace tensorlane {
namespace {

constexpr std::array<std::string_view, 11> kClassNames = {
    "eq",       "ord",   "number",  "addable", "real",    "integer",
    "unsigned", "float", "complex", "signed",  "inexact",
};

std::optional<DType> find_registered(std::string_view name) {
  for (size_t i = dtype_count(); i-- > kDTypeCount;) {
    if (name == dtype_table[i].name) return static_cast<DType>(i);
  }
  return std::nullopt;
}

std::optional<DType> find_dtype(std::string_view text) {
  constexpr bool kWidePointers = sizeof(void*) == 8;
  if (text == "byte") return DType::kUint8;
  if (text == "intp") return kWidePointers ? DType::kInt64 : DType::kInt32;
  if (text == "uintp") return kWidePointers ? DType::kUint64 : DType::kUint32;

  const bool has_byte_order = text.find_first_of("<>=|") == 0;
  const std::string_view code = text.substr(has_byte_order ? 1 : 0);
  for (size_t i = 0; i < kDTypeCount; ++i) {
    if (text == kDTypes[i].name || (!code.empty() && code == kDTypes[i].numpy_code)) {
      return static_cast<DType>(i);
    }
  }
  return find_registered(text);
}

}  // namespace

void refuse_registered(DType dtype) {
  type_error({"expected a built-in numeric dtype, got ", dtype});
}

DType parse_dtype(std::string_view text) {
  if (const std::optional<DType> dtype = find_dtype(text)) return *dtype;
  type_error(
      {"\"", text, R"(" is not a dtype; expected a name like "float32" or a code like "f4")"});
}

bool names_a_dtype(std::string_view text) { return find_dtype(text).has_value(); }

bool names_a_registered_dtype(std::string_view text) { return find_registered(text).has_value(); }

TypeClass parse_type_class(std::string_view text) {
  std::string known;
  for (size_t i = 0; i < kClassNames.size(); ++i) {
    if (text == kClassNames[i]) return static_cast<TypeClass>(i);
    append_text(known, {i == 0 ? "" : ", ", kClassNames[i]});
  }
  range_error({"\"", text, "\" is not a dtype class; expected one of ", known});
}

void append_text(std::string& text, DType dtype) { text += info(dtype).name; }

void append_text(std::string& text, TypeClass type_class) {
  text += kClassNames[static_cast<size_t>(type_class)];
}

}  // namespace tensorlane
