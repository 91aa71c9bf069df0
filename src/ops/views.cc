#include "ops/views.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "ops/to.h"
#include "shape/symbols.h"

namespace tensorlane {
namespace {

std::optional<Tensor> try_view(const Tensor& input, const Dims& shape) {
  const std::optional<Dims> strides = view_strides(input.layout(), shape);
  if (!strides) return std::nullopt;
  return input.with_layout({shape, *strides, input.layout().offset});
}

/// The shape with `sizes` in place of its dims from `first` up to `end`.
Dims with_sizes(const Dims& shape, size_t first, size_t end, const Dims& sizes) {
  require_rank(shape.size() - (end - first) + sizes.size());
  const std::span<const int64_t> all = shape;
  Dims result(all.first(first));
  result.append(sizes);
  result.append(all.subspan(end));
  return result;
}

}  // namespace

Tensor view(const Tensor& input, const Dims& shape) {
  if (input.is_symbolic() || (input.is_meta() && has_symbols(shape))) {
    const Dims resolved = resolve_symbolic(shape, input.shape());
    check_shape(resolved);
    return input.with_layout(contiguous_layout(resolved));
  }
  if (auto viewed = try_view(input, resolve_shape(shape, input.numel()))) return std::move(*viewed);
  range_error({"cannot view the shape ", input.shape(), " with the strides ", input.strides(),
               " as ", shape, "; reshape() copies where it must"});
}

Tensor reshape(const Tensor& input, const Dims& shape) {
  if (input.is_symbolic() || has_symbols(shape)) return view(input, shape);
  const Dims resolved = resolve_shape(shape, input.numel());
  if (auto viewed = try_view(input, resolved)) return std::move(*viewed);
  return view(clone(input, MemoryFormat::kContiguous), resolved);
}

Tensor permute(const Tensor& input, const Dims& dims) {
  if (dims.size() != input.rank()) {
    range_error({"expected ", input.rank(), " dims for the shape ", input.shape(), ", got ", dims});
  }
  Layout layout = {{}, {}, input.layout().offset};
  for (const int64_t dim : wrap_dims(dims, input.rank())) {
    layout.push_dim(input.shape()[dim], input.strides()[dim]);
  }
  return input.with_layout(layout);
}

Tensor transpose(const Tensor& input, int64_t dim0, int64_t dim1) {
  const size_t a = wrap_dim(dim0, input.rank());
  const size_t b = wrap_dim(dim1, input.rank());
  Layout layout = input.layout();
  if (a != b) {
    std::swap(layout.shape[a], layout.shape[b]);
    std::swap(layout.strides[a], layout.strides[b]);
  }
  return input.with_layout(layout);
}

Tensor reverse_dims(const Tensor& input) {
  Layout layout = input.layout();
  std::reverse(layout.shape.begin(), layout.shape.end());
  std::reverse(layout.strides.begin(), layout.strides.end());
  return input.with_layout(layout);
}

Tensor matrix_transpose(const Tensor& input) {
  if (input.rank() < 2) range_error({"expected at least 2 dims, got the shape ", input.shape()});
  return transpose(input, -2, -1);
}

Tensor squeeze(const Tensor& input, const std::optional<Dims>& dims) {
  const Dims chosen = dims ? wrap_dims(*dims, input.rank()) : Dims();
  Layout layout = input.layout();
  for (size_t dim = input.rank(); dim-- > 0;) {
    const bool wanted = !dims || chosen.contains(static_cast<int64_t>(dim));
    if (wanted && is_symbol(layout.shape[dim]))
      range_error({"cannot tell whether the symbolic dim ", dim, " of ", input.shape(), " is 1"});
    if (wanted && layout.shape[dim] == 1) layout.erase_dim(dim);
  }
  return input.with_layout(layout);
}

Tensor unsqueeze(const Tensor& input, int64_t dim) {
  require_rank(input.rank() + 1);
  const size_t at = wrap_dim(dim, input.rank() + 1);
  Layout layout = input.layout();
  layout.strides.insert(at, at == input.rank() ? 1 : layout.shape[at] * layout.strides[at]);
  layout.shape.insert(at, 1);
  return input.with_layout(layout);
}

Tensor expand(const Tensor& input, const Dims& shape) {
  const auto refuse = [&] { range_error({"cannot expand ", input.shape(), " to ", shape}); };
  if (shape.size() < input.rank()) refuse();
  const size_t leading = shape.size() - input.rank();
  Layout layout = {{}, {}, input.layout().offset};
  for (size_t dim = 0; dim < leading; ++dim) layout.push_dim(shape[dim], 0);
  for (size_t dim = 0; dim < input.rank(); ++dim) {
    const int64_t size = input.shape()[dim];
    const int64_t wanted = shape[leading + dim] == -1 ? size : shape[leading + dim];
    if (size != 1 && !may_be_equal(wanted, size)) refuse();
    layout.push_dim(wanted, wanted == size ? input.strides()[dim] : 0);
  }
  return input.with_layout(layout);
}

size_t existing_dim(const Tensor& input, int64_t dim) {
  if (input.rank() == 0) range_error({"expected at least one dim, got a 0-d tensor"});
  return wrap_dim(dim, input.rank());
}

Tensor flatten(const Tensor& input, int64_t first, int64_t last) {
  const size_t from = wrap_dim(first, input.rank());
  const size_t to = wrap_dim(last, input.rank());
  if (from > to) range_error({"startDim ", first, " comes after endDim ", last});
  if (input.rank() == 0) return reshape(input, {1});
  const Dims merged(std::span<const int64_t>(input.shape()).subspan(from, to + 1 - from));
  return reshape(input, with_sizes(input.shape(), from, to + 1, resolve_symbolic({-1}, merged)));
}

Tensor unflatten(const Tensor& input, int64_t dim, const Dims& sizes) {
  const size_t at = existing_dim(input, dim);
  if (sizes.empty()) range_error({"expected at least one size"});
  return view(input,
              with_sizes(input.shape(), at, at + 1, resolve_symbolic(sizes, {input.shape()[at]})));
}

Tensor movedim(const Tensor& input, const Dims& source, const Dims& destination) {
  if (source.size() != destination.size())
    range_error({"cannot move the dims ", source, " to ", destination});
  const Dims from = wrap_dims(source, input.rank());
  const Dims to = wrap_dims(destination, input.rank());
  Dims order;
  int64_t unmoved = 0;
  for (int64_t dim = 0; dim < static_cast<int64_t>(input.rank()); ++dim) {
    const auto* const moved = std::ranges::find(to, dim);
    while (from.contains(unmoved)) ++unmoved;
    order.push_back(moved != to.end() ? from[moved - to.begin()] : unmoved++);
  }
  return permute(input, order);
}

Tensor narrow(const Tensor& input, int64_t dim, int64_t start, int64_t length) {
  const size_t at = existing_dim(input, dim);
  const int64_t size = input.shape()[at];
  const int64_t first = start < 0 ? start + size : start;
  if (length < 0 || (!is_symbol(size) && (first < 0 || first + length > size))) {
    range_error({length, " elements from ", start, " do not fit dim ", at, " of size ", size});
  }
  Layout layout = input.layout();
  layout.shape[at] = length;
  layout.offset += first * layout.strides[at];
  return input.with_layout(layout);
}

Tensor select(const Tensor& input, int64_t dim, int64_t index) {
  const size_t at = existing_dim(input, dim);
  Layout layout = input.layout();
  layout.offset += wrap_index(index, layout.shape[at], at) * layout.strides[at];
  layout.erase_dim(at);
  return input.with_layout(layout);
}

Tensor diagonal(const Tensor& input, int64_t offset, int64_t dim1, int64_t dim2) {
  const Dims dims = wrap_dims({dim1, dim2}, input.rank());
  const int64_t first_row = std::max<int64_t>(-offset, 0);
  const int64_t first_column = std::max<int64_t>(offset, 0);
  Layout layout = input.layout();
  const int64_t length =
      std::min(layout.shape[dims[0]] - first_row, layout.shape[dims[1]] - first_column);
  const int64_t row_stride = layout.strides[dims[0]];
  const int64_t column_stride = layout.strides[dims[1]];
  if (length > 0) layout.offset += first_row * row_stride + first_column * column_stride;
  layout.erase_dim(std::max(dims[0], dims[1]));
  layout.erase_dim(std::min(dims[0], dims[1]));
  layout.push_dim(std::max<int64_t>(length, 0), row_stride + column_stride);
  return input.with_layout(layout);
}

Tensor unfold(const Tensor& input, int64_t dim, int64_t size, int64_t step) {
  const size_t at = existing_dim(input, dim);
  Layout layout = input.layout();
  if (size < 0 || size > layout.shape[at] || step <= 0) {
    range_error({"cannot take windows of ", size, " in steps of ", step, " along a dim of size ",
                 layout.shape[at]});
  }
  layout.push_dim(size, layout.strides[at]);
  layout.shape[at] = (layout.shape[at] - size) / step + 1;
  if (layout.shape[at] > 1) layout.strides[at] *= step;
  return input.with_layout(layout);
}

}  // namespace tensorlane
