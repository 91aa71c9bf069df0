#include "ops/index.h"

#include <algorithm>
#include <cstdlib>

#include "base/checked.h"
#include "base/error.h"

namespace tensorlane {
namespace {

[[noreturn]] void refuse_slice(std::string_view text) {
  range_error({"\"", text, R"(" is not an index; expected "..." or a slice such as "1:-1")"});
}

/// One field of a slice. Like Python, this takes bounds of any size: they are clipped anyway.
std::optional<int64_t> parse_bound(std::string_view field, std::string_view text) {
  while (field.starts_with(' ')) field.remove_prefix(1);
  while (field.ends_with(' ')) field.remove_suffix(1);
  if (field.empty()) return std::nullopt;
  const bool negative = field[0] == '-';
  if (negative || field[0] == '+') field.remove_prefix(1);
  if (field.empty()) refuse_slice(text);
  int64_t magnitude = 0;
  for (const char digit : field) {
    if (digit < '0' || digit > '9') refuse_slice(text);
    magnitude = std::min(magnitude * 10 + (digit - '0'), kMaxSize);
  }
  return negative ? -magnitude : magnitude;
}

void push_slice(Layout& layout, const Slice& slice, int64_t size, int64_t stride) {
  if (slice.step == 0) range_error({"a slice's step cannot be 0"});
  const bool forward = slice.step > 0;
  const int64_t lowest = forward ? 0 : -1;
  const int64_t highest = forward ? size : size - 1;
  const auto clip = [&](std::optional<int64_t> bound, int64_t absent) {
    return bound ? std::clamp(*bound < 0 ? *bound + size : *bound, lowest, highest) : absent;
  };
  const int64_t start = clip(slice.start, forward ? lowest : highest);
  const int64_t stop = clip(slice.stop, forward ? highest : lowest);
  const int64_t distance = std::max<int64_t>(forward ? stop - start : start - stop, 0);
  const int64_t length = divide_rounding_up(distance, std::abs(slice.step));
  layout.offset += start * stride;
  layout.push_dim(length, length > 1 ? stride * slice.step : stride);
}

}  // namespace

Index parse_index(std::string_view text) {
  if (text == "...") return Ellipsis();
  const size_t first = text.find(':');
  if (first == std::string_view::npos) refuse_slice(text);
  const size_t second = std::min(text.find(':', first + 1), text.size());
  return Slice{parse_bound(text.substr(0, first), text),
               parse_bound(text.substr(first + 1, second - first - 1), text),
               parse_bound(text.substr(std::min(second + 1, text.size())), text).value_or(1)};
}

Tensor get(const Tensor& input, std::span<const Index> index) {
  size_t consumed = 0;
  size_t ellipses = 0;
  for (const Index& entry : index) {
    if (std::holds_alternative<Ellipsis>(entry)) {
      ++ellipses;
    } else if (!std::holds_alternative<NewDim>(entry)) {
      ++consumed;
    }
  }
  if (ellipses > 1) range_error({R"(an index can have only one "...")"});
  if (consumed > input.rank()) {
    range_error({consumed, " indices are too many for the shape ", input.shape()});
  }

  Layout layout = {{}, {}, input.layout().offset};
  size_t dim = 0;
  const auto keep_dims = [&](size_t count) {
    for (; count != 0; --count, ++dim) layout.push_dim(input.shape()[dim], input.strides()[dim]);
  };
  for (const Index& entry : index) {
    if (const auto* position = std::get_if<int64_t>(&entry)) {
      layout.offset += wrap_index(*position, input.shape()[dim], dim) * input.strides()[dim];
      ++dim;
    } else if (const auto* slice = std::get_if<Slice>(&entry)) {
      push_slice(layout, *slice, input.shape()[dim], input.strides()[dim]);
      ++dim;
    } else if (std::holds_alternative<NewDim>(entry)) {
      layout.push_dim(1, dim < input.rank() ? input.shape()[dim] * input.strides()[dim] : 1);
    } else {
      keep_dims(input.rank() - consumed);
    }
  }
  keep_dims(input.rank() - dim);
  return input.with_layout(layout);
}

}  // namespace tensorlane
