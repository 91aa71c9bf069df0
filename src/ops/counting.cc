#include "ops/counting.h"

#include <algorithm>

#include "base/error.h"
#include "exec/copy.h"
#include "ops/creation.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/order.h"
#include "ops/pieces.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/to.h"
#include "ops/views.h"
#include "schema/typing.h"

namespace tensorlane {
namespace {

void require_data(const Tensor& input) {
  if (input.is_meta())
    state_error({"the result's shape depends on data, which a meta tensor lacks"});
}

/// Stable sorts by each column, from the last, leave the rows in lexicographic order.
ValuesAndIndices sort_rows(const Tensor& rows) {
  Tensor order = arange(0, rows.shape()[0], 1);
  if (rows.shape()[0] < 2) return {rows, order};
  for (int64_t column = rows.shape()[1]; column-- > 0;) {
    order = index_select(order, 0, sort(index_select(select(rows, 1, column), 0, order)).indices);
  }
  return {index_select(rows, 0, order), order};
}

/// Whether each sorted element, or row, differs from the one before it.
Tensor starts_of_runs(const Tensor& ordered) {
  const int64_t count = ordered.shape()[0];
  Tensor starts = full({count}, true);
  if (count < 2) return starts;
  const Tensor earlier = narrow(ordered, 0, 0, count - 1);
  const Tensor later = narrow(ordered, 0, 1, count - 1);
  Tensor differs = ne(earlier, later);
  if (kind(ordered.dtype()) == Kind::kFloat)
    differs = gt(differs, logical_and(isnan(earlier), isnan(later)));
  write_elements(narrow(starts, 0, 1, count - 1),
                 ordered.rank() == 1 ? differs : any(differs, {Dims{1}}));
  return starts;
}

int64_t integer_value(const Tensor& single) {
  return *cast(single, DType::kInt64).data_as<int64_t>();
}

/// Labels, from 0 to below their own number, are counted instead of sorted.
std::optional<Unique> unique_by_counting(const Tensor& values) {
  constexpr int64_t kWorthCounting = 4096;
  const DType dtype = values.dtype();
  if (kind(dtype) != Kind::kInteger || itemsize(dtype) > 4 || values.numel() < kWorthCounting)
    return std::nullopt;
  const int64_t highest = integer_value(amax(values));
  if (highest >= values.numel() || integer_value(amin(values)) < 0) return std::nullopt;
  const Tensor counts = zeros({highest + 1}, {default_int()});
  scatter_into(counts, 0, values, 1, Store::kAdd);
  const Tensor present = nonzero_positions(counts);
  return Unique{cast(present, dtype), {}, index_select(counts, 0, present)};
}

}  // namespace

Unique unique(const Tensor& input, std::optional<int64_t> dim, bool wants_inverse) {
  if (input.dtype() == DType::kBool) {
    Unique found = unique(cast(input, DType::kUint8), dim, wants_inverse);
    found.values = cast(found.values, DType::kBool);
    return found;
  }
  require_class(input.dtype(), TypeClass::kOrd);
  require_data(input);
  const Tensor slices =
      dim ? movedim(input, {static_cast<int64_t>(existing_dim(input, *dim))}, {0}) : flatten(input);
  if (!dim && !wants_inverse) {
    if (std::optional<Unique> counted = unique_by_counting(slices)) return *counted;
  }
  ValuesAndIndices ordered;
  if (dim) {
    ordered = sort_rows(flatten(unsqueeze(slices, 1), 1));
  } else {
    ordered = wants_inverse ? sort(slices) : ValuesAndIndices{sorted(slices), {}};
  }
  const Tensor starts = starts_of_runs(ordered.values);
  const Tensor firsts = cast(nonzero_positions(starts), default_int());
  const Tensor edges[] = {firsts, full({1}, starts.numel(), {default_int()})};

  Unique result = {index_select(ordered.values, 0, firsts),
                   {},
                   sub(narrow(cat(edges), 0, 1, firsts.numel()), firsts)};
  if (dim) {
    Dims shape = slices.shape();
    shape[0] = firsts.numel();
    result.values = contiguous(movedim(reshape(result.values, shape), {0}, {*dim}));
  }
  if (wants_inverse) {
    result.inverse = empty(dim ? starts.shape() : input.shape(), {default_int()});
    scatter_into(flatten(result.inverse), 0, ordered.indices, sub(cumsum(starts, 0), 1),
                 Store::kOverwrite);
  }
  return result;
}

Tensor bincount(const Tensor& input, const Tensor* weights, int64_t min_length) {
  require_class(input.dtype(), TypeClass::kInteger);
  if (input.rank() != 1) range_error({"expected a vector, got the shape ", input.shape()});
  if (weights != nullptr && weights->shape() != input.shape()) {
    range_error(
        {"the weights have the shape ", weights->shape(), ", but the input has ", input.shape()});
  }
  if (min_length < 0) range_error({"minlength cannot be negative, got ", min_length});
  require_data(input);
  int64_t length = min_length;
  if (input.numel() != 0) {
    if (info(input.dtype()).is_signed && integer_value(amin(input)) < 0)
      range_error({"cannot count a negative value"});
    const auto largest = static_cast<uint64_t>(integer_value(amax(input)));
    if (largest >= kMaxCpuElements)
      range_error({"the value ", largest, " would need too many bins"});
    length = std::max(length, static_cast<int64_t>(largest) + 1);
  }
  if (weights == nullptr) {
    Tensor counts = zeros({length}, {default_int()});
    scatter_into(counts, 0, input, 1, Store::kAdd);
    return counts;
  }
  // Each bin is summed in order, so in the widest dtype.
  const DType dtype = float_valued(weights->dtype());
  const Tensor sums = zeros({length}, {promote_types(dtype, DType::kFloat64)});
  scatter_into(sums, 0, input, *weights, Store::kAdd);
  return cast(sums, dtype);
}

}  // namespace tensorlane
