#include "ops/index.h"

#include <algorithm>
#include <cstdlib>

#include "base/checked.h"
#include "base/error.h"
#include "exec/selection.h"
#include "ops/assign.h"
#include "ops/creation.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/views.h"
#include "shape/symbols.h"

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
  if (is_symbol(size)) {
    const bool is_whole = !slice.stop && (slice.step == 1 ? slice.start.value_or(0) == 0
                                                          : slice.step == -1 && !slice.start);
    return layout.push_dim(is_whole ? size : kUnknownSize, 0);
  }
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

/// Applies an index. Slices and new dims give a layout, and tensors give offsets into it.
class Indexer {
 public:
  Indexer(const Tensor& input, std::span<const Index> index) : input_(input) {
    const size_t skipped = input.rank() - count_indexed_dims(index);
    rest_.offset = input.layout().offset;
    for (const Index& entry : index) {
      if (const auto* slice = std::get_if<Slice>(&entry)) {
        push_slice(rest_, *slice, input.shape()[dim_], input.strides()[dim_]);
        ++dim_;
      } else if (std::holds_alternative<NewDim>(entry)) {
        rest_.push_dim(1, dim_ < input.rank() ? input.shape()[dim_] * input.strides()[dim_] : 1);
      } else if (std::holds_alternative<Ellipsis>(entry)) {
        keep_dims(skipped);
      } else {
        pick(entry);
      }
    }
    keep_dims(input.rank() - dim_);
  }

  bool is_basic() const { return !offsets_; }
  const Layout& rest() const { return rest_; }

  Selection selection() const {
    const Dims& picked = offsets_->shape();
    require_rank(rest_.rank() + picked.size());
    Layout base = rest_;
    for (size_t i = 0; i < picked.size(); ++i) {
      base.shape.insert(picked_at_ + i, picked[i]);
      base.strides.insert(picked_at_ + i, 0);
    }
    Dims aligned = picked;
    aligned.resize(base.rank() - picked_at_, 1);
    return {base, view(*offsets_, aligned)};
  }

 private:
  size_t count_indexed_dims(std::span<const Index> index) const {
    size_t count = 0;
    size_t ellipses = 0;
    for (const Index& entry : index) {
      if (const auto* tensor = std::get_if<const Tensor*>(&entry)) {
        count += (*tensor)->dtype() == DType::kBool ? (*tensor)->rank() : 1;
      }
      count +=
          std::holds_alternative<int64_t>(entry) || std::holds_alternative<Slice>(entry) ? 1 : 0;
      ellipses += std::holds_alternative<Ellipsis>(entry) ? 1 : 0;
    }
    if (ellipses > 1) range_error({R"(an index can have only one "...")"});
    if (count > input_.rank())
      range_error({count, " indices are too many for the shape ", input_.shape()});
    return count;
  }

  void keep_dims(size_t count) {
    for (; count != 0; --count, ++dim_)
      rest_.push_dim(input_.shape()[dim_], input_.strides()[dim_]);
  }

  void pick(const Index& entry) {
    // The picked dims take the place of their entries if those are adjacent, and else come first.
    if (last_pick_ == nullptr) picked_at_ = rest_.rank();
    if (last_pick_ != nullptr && last_pick_ + 1 != &entry) picked_at_ = 0;
    last_pick_ = &entry;

    if (const auto* position = std::get_if<int64_t>(&entry)) {
      rest_.offset += wrap_index(*position, input_.shape()[dim_], dim_) * input_.strides()[dim_];
      ++dim_;
    } else if (const auto* flag = std::get_if<bool>(&entry)) {
      pick_masked(scalar_tensor(*flag));
    } else if (const Tensor& tensor = *std::get<const Tensor*>(entry);
               tensor.dtype() == DType::kBool) {
      pick_masked(tensor);
    } else {
      add_offsets(offsets_along(input_, dim_++, tensor, NegativeIndices::kCountFromEnd));
    }
  }

  void pick_masked(const Tensor& mask) {
    Layout masked;
    for (size_t i = 0; i < mask.rank(); ++i, ++dim_)
      masked.push_dim(input_.shape()[dim_], input_.strides()[dim_]);
    if (mask.shape() != masked.shape)
      range_error({"the mask has the shape ", mask.shape(), ", but its dims have ", masked.shape});
    const Tensor positions = nonzero_positions(mask);
    if (input_.is_meta())
      return add_offsets(Tensor::allocate(positions.shape(), positions.type(), input_.device()));
    if (const std::optional<Dims> flat = view_strides(masked, {mask.numel()})) {
      return add_offsets((*flat)[0] == 1 ? positions : mul(positions, (*flat)[0]));
    }
    const Tensor coordinates = unravel(positions, masked.shape);
    for (size_t i = 0; i < masked.rank(); ++i) {
      if (masked.shape[i] > 1)
        add_offsets(mul(select(coordinates, 1, static_cast<int64_t>(i)), masked.strides[i]));
    }
  }

  void add_offsets(const Tensor& offsets) {
    offsets_ = offsets_ ? add(*offsets_, offsets) : offsets;
  }

  const Tensor& input_;
  size_t dim_ = 0;
  Layout rest_;
  std::optional<Tensor> offsets_;
  const Index* last_pick_ = nullptr;
  size_t picked_at_ = 0;
};

/// As in NumPy, a value may have extra leading dims of size 1.
Tensor fitted(const Tensor& value, const Dims& shape) {
  Layout layout = value.layout();
  while (layout.rank() > shape.size() && layout.shape[0] == 1) layout.erase_dim(0);
  if (broadcast_shapes(layout.shape, shape) != shape)
    range_error({"cannot broadcast ", value.shape(), " to ", shape});
  return value.with_layout(layout);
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
  Indexer indexer(input, index);
  return indexer.is_basic() ? input.with_layout(indexer.rest())
                            : read_selection(input, indexer.selection());
}

void set(const Tensor& target, std::span<const Index> index, const Operand& value) {
  Indexer indexer(target, index);
  const Tensor* const tensor = value.tensor();
  if (indexer.is_basic()) {
    const Tensor view = target.with_layout(indexer.rest());
    return tensor != nullptr ? assign(view, fitted(*tensor, view.shape())) : assign(view, value);
  }
  require_writable(target);
  const Selection selection = indexer.selection();
  const Tensor values = tensor != nullptr ? fitted(*tensor, selection.base.shape)
                                          : scalar_as(*value.scalar(), target.type());
  write_selection(target, selection, values, Store::kOverwrite);
}

}  // namespace tensorlane
