#include "types/device.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "types/dtype.h"

namespace tensorlane {
namespace {

constexpr std::array<std::string_view, 20> kTypeNames = {
    "cpu", "meta", "cuda", "ipu", "xpu",  "mkldnn", "opengl", "opencl", "ideep", "hip",
    "ve",  "fpga", "maia", "xla", "lazy", "vulkan", "mps",    "hpu",    "mtia",  "privateuseone",
};

int64_t parse_index(std::string_view digits, std::string_view text) {
  const bool has_leading_zero = digits.size() > 1 && digits[0] == '0';
  if (digits.empty() || has_leading_zero ||
      digits.find_first_not_of("0123456789") != std::string_view::npos) {
    range_error({"\"", text, R"(" is not a device; expected "type" or "type:index")"});
  }
  int64_t index = 0;
  for (const char digit : digits) index = std::min<int64_t>(index * 10 + (digit - '0'), INT32_MAX);
  return index;
}

}  // namespace

Device Device::parse(std::string_view text) {
  const size_t colon = text.find(':');
  const auto type = static_cast<size_t>(std::ranges::find(kTypeNames, text.substr(0, colon)) -
                                        kTypeNames.begin());
  if (type == kTypeNames.size()) {
    if (names_a_dtype(text)) {
      range_error({"\"", text, "\" is not a device; for the dtype, pass tl.", parse_dtype(text)});
    }
    range_error({"\"", text, R"(" is not a device; expected a type such as "cpu" or "meta")"});
  }
  const Device device(static_cast<uint8_t>(type), kNoIndex);
  if (colon == std::string_view::npos) return device;
  return device.with_index(parse_index(text.substr(colon + 1), text));
}

Device Device::with_index(int64_t index) const {
  if (index_ != kNoIndex) range_error({"the device ", *this, " already has an index"});
  if (index < 0 || index > INT8_MAX) range_error({"a device index must be 0 to 127, got ", index});
  return {type_, static_cast<int8_t>(index)};
}

std::string_view Device::type() const { return kTypeNames[type_]; }

std::optional<int> Device::index() const {
  if (index_ == kNoIndex) return std::nullopt;
  return index_;
}

Device Device::require_usable() const {
  if (!is_cpu() && !is_meta()) {
    state_error({"the device ", *this, " is not available; tensors live on cpu or meta"});
  }
  return {type_, kNoIndex};
}

void append_text(std::string& text, Device device) {
  text += device.type();
  if (const std::optional<int> index = device.index()) append_text(text, {":", *index});
}

}  // namespace tensorlane
