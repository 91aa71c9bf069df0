#include "ops/svd.h"

#include <algorithm>

#include "exec/copy.h"
#include "exec/parallel.h"
#include "kernels/svd.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/pieces.h"
#include "ops/views.h"

namespace tensorlane {
namespace {

/// Of real matrices with at least as many rows as columns.
Tensor tall_svdvals(const Tensor& input, Dims shape) {
  const Tensor matrices = copy_as(input, {DType::kFloat64}, MemoryFormat::kContiguous);
  const auto columns = static_cast<size_t>(input.shape().back());
  const auto rows = static_cast<size_t>(input.shape()[input.rank() - 2]);
  shape.back() = input.shape().back();
  Tensor values = Tensor::allocate(shape, {DType::kFloat64});
  const int64_t count = values.numel() / shape.back();
  const size_t room = kernels::svd_scratch(columns);
  const Tensor scratch = Tensor::allocate({count, static_cast<int64_t>(room)}, {DType::kFloat64});

  // A few bits beyond float32's leave its rounding almost always right.
  const int precision = float_valued(input.dtype()) == DType::kFloat64 ? 53 : 27;
  double* const results = values.mutable_data_as<double>();
  double* const elements = matrices.mutable_data_as<double>();
  double* const spare = scratch.mutable_data_as<double>();
  parallel_for(static_cast<size_t>(count), [&](size_t i) {
    kernels::singular_values(results + i * columns, elements + i * rows * columns, rows, columns,
                             precision, spare + i * room);
  });
  return values;
}

/// A real matrix that has each singular value of the complex one twice.
Tensor real_twin(const Tensor& complex) {
  const Tensor re = real(complex);
  const Tensor im = imag(complex);
  const Tensor upper[] = {re, neg(im)};
  const Tensor lower[] = {im, re};
  const Tensor halves[] = {cat(upper, -1), cat(lower, -1)};
  return cat(halves, -2);
}

}  // namespace

Tensor svdvals(const Tensor& input) {
  const Tensor transposed = matrix_transpose(input);
  const Tensor& tall = input.shape().back() <= transposed.shape().back() ? input : transposed;
  Dims shape = tall.shape();
  shape.erase(shape.size() - 2);
  const DType dtype = real_dtype(float_valued(input.dtype()));
  if (!input.has_data()) return Tensor::allocate(shape, {dtype}, input.device());
  if (kind(input.dtype()) != Kind::kComplex) return contiguous_as(tall_svdvals(tall, shape), dtype);
  const Index every_other[] = {Ellipsis(), Slice{.step = 2}};
  return contiguous_as(get(tall_svdvals(real_twin(tall), shape), every_other), dtype);
}

}  // namespace tensorlane
