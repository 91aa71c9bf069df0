#include "ops/order.h"

#include <limits>

#include "base/error.h"
#include "exec/copy.h"
#include "exec/order_pass.h"
#include "ops/creation.h"
#include "ops/views.h"
#include "schema/typing.h"
#include "shape/symbols.h"

namespace tensorlane {
namespace {

/// Turns a dim into the last for an order pass, and that pass's results back.
class Along {
 public:
  Along(const Tensor& input, int64_t dim, Bools bools = Bools::kNoBool)
      : input_(input), dim_(static_cast<int64_t>(wrap_dim(dim, input.rank()))) {
    require_class(input.dtype(), TypeClass::kOrd, bools);
  }

  int64_t length() const { return input_.rank() == 0 ? 1 : input_.shape()[dim_]; }

  Tensor lines() const {
    if (is_last()) return contiguous_as(input_, kernels::sortable_dtype(input_.dtype()));
    return contiguous_as(input_.rank() == 0 ? unsqueeze(input_, 0) : transpose(input_, dim_, -1),
                         kernels::sortable_dtype(input_.dtype()));
  }

  Tensor restored(const Tensor& lines, DType dtype) const {
    if (is_last()) return contiguous_as(lines, dtype);
    return contiguous_as(input_.rank() == 0 ? view(lines, {}) : transpose(lines, dim_, -1), dtype);
  }

  /// The elements at these positions in the lines.
  ValuesAndIndices picked(const Tensor& lines, const Tensor& positions) const {
    return {restored(take_from_lines(lines, positions), input_.dtype()),
            restored(positions, default_int())};
  }

  /// The results, of this length, where there is nothing to compute.
  ValuesAndIndices unfilled(int64_t length) const {
    Dims shape = input_.shape();
    if (shape.empty() && length == 0) shape.push_back(0);
    if (!shape.empty()) shape[dim_] = length;
    return {Tensor::allocate(shape, {input_.dtype()}, input_.device()),
            Tensor::allocate(shape, {default_int()}, input_.device())};
  }

 private:
  bool is_last() const { return static_cast<size_t>(dim_) + 1 == input_.rank(); }

  const Tensor& input_;
  int64_t dim_;
};

Direction direction_of(bool descending) {
  return descending ? Direction::kDescending : Direction::kAscending;
}

/// A dtype in which both compare as their values do.
DType search_dtype(const Tensor& sequence, const Operand& values) {
  const ValueType types[] = {sequence.type(), values.type()};
  const DType common = infer_typing(Op::kLt, types).operating;
  const bool has_integers = kind(sequence.dtype()) <= Kind::kInteger ||
                            (values.tensor() != nullptr && kind(values.dtype()) <= Kind::kInteger);
  if (kind(common) == Kind::kFloat) return has_integers ? DType::kFloat64 : common;
  const Scalar* const scalar = values.scalar();
  if (scalar != nullptr && scalar->fits(common)) return common;
  return promote_types(sequence.dtype(), values.dtype());
}

}  // namespace

ValuesAndIndices sort(const Tensor& input, int64_t dim, bool descending) {
  const Along along(input, dim);
  if (!input.has_data()) return along.unfilled(along.length());
  Tensor positions;
  const Tensor values = sort_lines(along.lines(), direction_of(descending), &positions);
  return {along.restored(values, input.dtype()), along.restored(positions, default_int())};
}

Tensor sorted(const Tensor& input, int64_t dim, bool descending) {
  const Along along(input, dim);
  if (!input.has_data()) return along.unfilled(along.length()).values;
  return along.restored(sort_lines(along.lines(), direction_of(descending), nullptr),
                        input.dtype());
}

ValuesAndIndices topk(const Tensor& input, int64_t count, int64_t dim, bool largest) {
  const Along along(input, dim);
  if (count < 0 || (count > along.length() && !is_symbol(along.length())))
    range_error({"k must be 0 to ", along.length(), ", got ", count});
  if (!input.has_data() || count == 0) return along.unfilled(count);
  if (count == along.length()) return sort(input, dim, largest);
  const Tensor lines = along.lines();
  return along.picked(lines, first_in_lines(lines, count, direction_of(largest)));
}

Tensor median(const Tensor& input) {
  if (input.numel() != 0 || kind(input.dtype()) != Kind::kFloat)
    return median(flatten(input), 0).values;
  return full({}, std::numeric_limits<double>::quiet_NaN(), {input.dtype(), input.device()});
}

ValuesAndIndices median(const Tensor& input, int64_t dim, bool keepdim) {
  const Along along(input, dim, Bools::kTakesBool);
  if (along.length() == 0)
    range_error({"an empty dim has no median, and the shape is ", input.shape()});
  const Tensor lines = input.has_data() ? along.lines() : Tensor();
  ValuesAndIndices kept =
      input.has_data() ? along.picked(lines, median_in_lines(lines)) : along.unfilled(1);
  if (keepdim) return kept;
  return {squeeze(kept.values, Dims{dim}), squeeze(kept.indices, Dims{dim})};
}

Tensor searchsorted(const Tensor& sequence, const Operand& given, bool right) {
  existing_dim(sequence, -1);
  const DType dtype = search_dtype(sequence, given);
  require_class(dtype, TypeClass::kOrd);
  const Tensor values =
      given.tensor() != nullptr ? *given.tensor() : scalar_as(*given.scalar(), {dtype});
  Dims expected = sequence.shape();
  if (values.rank() != 0) expected.back() = values.shape().back();
  if (sequence.rank() > 1 && values.shape() != expected) {
    range_error({"the sequence ", sequence.shape(), " and the values ", values.shape(),
                 " must agree in all dims but the last"});
  }
  const Device device = common_device(sequence, values);
  if (!sequence.has_data() || !values.has_data())
    return zeros(values.shape(), {default_int(), device});
  const DType sortable = kernels::sortable_dtype(dtype);
  return contiguous_as(
      search_lines(contiguous_as(sequence, sortable), contiguous_as(values, sortable), right),
      default_int());
}

}  // namespace tensorlane
