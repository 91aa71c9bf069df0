#include "ops/views.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "exec/copy.h"

namespace tensorlane {
namespace {

std::optional<Tensor> try_view(const Tensor& input, const Dims& shape) {
  const std::optional<Dims> strides = view_strides(input.layout(), shape);
  if (!strides) return std::nullopt;
  return input.with_layout({shape, *strides, input.layout().offset});
}

}  // namespace

Tensor view(const Tensor& input, const Dims& shape) {
  if (auto viewed = try_view(input, resolve_shape(shape, input.numel()))) return std::move(*viewed);
  range_error({"cannot view the shape ", input.shape(), " with the strides ", input.strides(),
               " as ", shape, "; reshape() copies where it must"});
}

Tensor reshape(const Tensor& input, const Dims& shape) {
  const Dims resolved = resolve_shape(shape, input.numel());
  if (auto viewed = try_view(input, resolved)) return std::move(*viewed);
  return view(copy_as(input, input.type(), MemoryFormat::kContiguous), resolved);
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
    if (wanted != size && size != 1) refuse();
    layout.push_dim(wanted, wanted == size ? input.strides()[dim] : 0);
  }
  return input.with_layout(layout);
}

}  // namespace tensorlane
