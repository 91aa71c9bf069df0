#include "ops/gather.h"

#include "base/error.h"
#include "exec/copy.h"
#include "ops/creation.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/to.h"
#include "ops/views.h"

namespace tensorlane {
namespace {

Tensor at_least_1d(const Tensor& tensor) {
  return tensor.rank() == 0 ? unsqueeze(tensor, 0) : tensor;
}

/// Throws unless the index has the tensor's rank and, apart from one dim, no greater sizes.
void require_within(const Tensor& index, const Tensor& tensor, size_t free_dim) {
  bool fits = index.rank() == tensor.rank();
  for (size_t dim = 0; fits && dim < index.rank(); ++dim)
    fits = dim == free_dim || index.shape()[dim] <= tensor.shape()[dim];
  if (!fits)
    range_error({"an index of the shape ", index.shape(), " does not fit ", tensor.shape()});
}

Selection select_elementwise(const Tensor& input, int64_t dim, const Tensor& index) {
  const size_t at = wrap_dim(dim, input.rank());
  require_within(index, input, at);
  Layout base = {index.shape(), input.strides(), input.layout().offset};
  base.strides[at] = 0;
  // An index that is expanded, as it often is to pick whole rows, is converted only once.
  return {base, offsets_along(input, at, without_repeats(index), NegativeIndices::kRefused)};
}

}  // namespace

Tensor gather(const Tensor& input, int64_t dim, const Tensor& index) {
  const Tensor source = at_least_1d(input);
  Tensor result = read_selection(source, select_elementwise(source, dim, at_least_1d(index)));
  return index.rank() == 0 ? view(result, {}) : result;
}

void scatter_into(const Tensor& target, int64_t dim, const Tensor& index, const Operand& source,
                  Store store) {
  require_writable(target);
  const Tensor indices = at_least_1d(index);
  Tensor values;
  if (const Tensor* tensor = source.tensor()) {
    if (kind(tensor->dtype()) > kind(target.dtype()))
      type_error({"cannot store ", tensor->dtype(), " values in ", target.dtype()});
    values = at_least_1d(*tensor);
    require_within(indices, values, kMaxRank);
    values = values.with_layout({indices.shape(), values.strides(), values.layout().offset});
  } else {
    values = scalar_as(*source.scalar(), target.type());
  }
  // Bools and half floats are added up in a wider dtype.
  const DType wide = target.dtype() == DType::kBool ? DType::kInt32 : compute_dtype(target.dtype());
  const bool widens = store == Store::kAdd && wide != target.dtype();
  const Tensor written = at_least_1d(widens ? cast(target, wide) : target);
  write_selection(written, select_elementwise(written, dim, indices), values, store);
  if (widens) write_elements(at_least_1d(target), written);
}

Tensor index_select(const Tensor& input, int64_t dim, const Tensor& index) {
  if (index.rank() > 1) range_error({"the index must be a vector, got the shape ", index.shape()});
  const size_t at = existing_dim(input, dim);
  Layout base = input.layout();
  base.shape[at] = index.numel();
  base.strides[at] = 0;
  Dims aligned(input.rank() - at, 1);
  aligned[0] = index.numel();
  return read_selection(
      input, {base, view(offsets_along(input, at, index, NegativeIndices::kRefused), aligned)});
}

Tensor masked_select(const Tensor& input, const Tensor& mask) {
  if (mask.dtype() != DType::kBool) type_error({"the mask must be bool, got ", mask.dtype()});
  const Dims shape = broadcast_shapes(input.shape(), mask.shape());
  const Tensor expanded = expand(mask, shape);
  const Index index[] = {&expanded};
  return get(expand(input, shape), index);
}

Tensor unravel(const Tensor& positions, const Dims& shape) {
  Tensor rows =
      Tensor::allocate({positions.numel(), static_cast<int64_t>(shape.size())}, positions.type());
  if (!rows.has_data()) return rows;
  Tensor rest = positions;
  for (size_t dim = shape.size() - 1; dim > 0; --dim) {
    const Tensor quotient = trunc_divide(rest, shape[dim]);
    const Tensor column = select(rows, 1, static_cast<int64_t>(dim));
    sub(rest, quotient, {.destination = {&column}, .alpha = shape[dim]});
    rest = quotient;
  }
  write_elements(select(rows, 1, 0), rest);
  return rows;
}

Tensor nonzero(const Tensor& input) {
  return cast(unravel(nonzero_positions(input), input.shape()), default_int());
}

}  // namespace tensorlane
