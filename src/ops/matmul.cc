#include "ops/matmul.h"

#include "base/error.h"
#include "exec/copy.h"
#include "exec/fold_pass.h"
#include "exec/product_pass.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/to.h"
#include "ops/views.h"
#include "schema/matmul.h"
#include "schema/typing.h"

namespace tensorlane {
namespace {

/// The kernels cast straight to the dtype of the sums, which skips the rounding to a half float.
Tensor as_operand(const Tensor& input, DType operating) {
  return is_half(operating) && input.dtype() != operating ? compact_copy(input, operating) : input;
}

/// One long sum is worth making pairwise.
Tensor sum_of_products(const Tensor& a, const Tensor& b, DType wide) {
  const Tensor left = view(a, {-1});
  const Tensor right = view(b, {-1});
  Program program;
  const Program::Value product = program.apply(Op::kMul, program.cast(program.input(left), wide),
                                               program.cast(program.input(right), wide));
  return run_fold_pass(program, product, left.shape(), {1}, Fold::kSum);
}

bool is_short_float_dot(const Tensor& a, const Tensor& b) {
  return is_short_float_span(a) && is_short_float_span(b) && a.dtype() == b.dtype() &&
         a.numel() == b.numel();
}

/// One row times the dense rows of a large matrix, which are too short to be cut among threads.
bool suits_bands(const Tensor& a, const Tensor& b, DType wide) {
  constexpr int64_t kLeastElements = int64_t{1} << 19;
  return kind(wide) == Kind::kFloat && a.rank() == 2 && b.rank() == 2 && a.shape()[0] == 1 &&
         b.strides()[1] == 1 && b.numel() >= kLeastElements &&
         b.shape()[1] < static_cast<int64_t>(kTwoLongSpans);
}

/// Multiplies bands of the matrix's rows as a batch, and adds up their results.
Tensor product_in_bands(const Tensor& a, const Tensor& b, DType wide) {
  constexpr int64_t kBands = 8;
  const int64_t height = b.shape()[0] / kBands;
  const int64_t rest = b.shape()[0] % kBands;
  const int64_t columns = b.shape()[1];
  const Tensor bands = Tensor::allocate({kBands, 1, columns}, {wide});
  run_product_pass(view(narrow(a, 1, rest, kBands * height), {kBands, 1, height}),
                   view(narrow(b, 0, rest, kBands * height), {kBands, height, columns}), bands);
  Tensor sums = sum(bands, {Dims{0}});
  if (rest != 0) run_product_pass(narrow(a, 1, 0, rest), narrow(b, 0, 0, rest), sums, true);
  return sums;
}

/// `a` and `b` have at least two dims. The result is contiguous, and may have a wider dtype.
Tensor real_product(const Tensor& a, const Tensor& b, const Dims& shape, DType operating) {
  const DType wide = itemsize(operating) >= 4 ? operating : product_dtype(operating);
  if (count_elements(shape) == 1) return view(sum_of_products(a, b, wide), shape);
  if (suits_bands(a, b, wide)) return product_in_bands(a, b, wide);
  Tensor sums = Tensor::allocate(shape, {wide});
  run_product_pass(a, b, sums);
  return sums;
}

/// The real or the imaginary parts, as a view.
Tensor part_of(const Tensor& complex, int64_t part) {
  Layout layout = complex.layout();
  for (int64_t& stride : layout.strides) stride *= 2;
  layout.offset = 2 * layout.offset + part;
  return {complex.storage(), layout, {real_dtype(complex.dtype())}, complex.device()};
}

Tensor complex_product(const Tensor& given_a, const Tensor& given_b, const Dims& shape,
                       DType operating) {
  const Tensor a = cast(given_a, operating);
  const Tensor b = cast(given_b, operating);
  const auto product = [&](int64_t part_a, int64_t part_b) {
    return real_product(part_of(a, part_a), part_of(b, part_b), shape, real_dtype(operating));
  };
  Tensor result = Tensor::allocate(shape, {operating});
  const Tensor parts[] = {part_of(result, 0), part_of(result, 1)};
  sub(product(0, 0), product(1, 1), {.destination = {&parts[0]}});
  add(product(0, 1), product(1, 0), {.destination = {&parts[1]}});
  return result;
}

void require_vectors(const Tensor& a, const Tensor& b) {
  if (a.rank() != 1 || b.rank() != 1)
    range_error({"expected two vectors, got the shapes ", a.shape(), " and ", b.shape()});
}

DType product_result(const Tensor& a, const Tensor& b) {
  Promotion promotion;
  promotion.add(a.type());
  promotion.add(b.type());
  const DType dtype = promotion.result().dtype;
  require_class(dtype, TypeClass::kNumber);
  return dtype;
}

}  // namespace

Tensor matmul(const Tensor& a, const Tensor& b, const Destination& destination) {
  const MatmulShape shape(a.shape(), b.shape());
  const Device device = common_device(a, b);
  DType operating = product_result(a, b);
  if (const Tensor* target = destination.target()) {
    require_target(*target, shape.result, operating, device);
    operating = promote_types(operating, target->dtype());
  }
  if (!a.has_data() || !b.has_data()) {
    const Tensor zeros = Tensor::allocate(shape.result, {operating}, device);
    write_elements(zeros, 0);
    return deliver(zeros, destination);
  }
  Dims matrices = shape.batch;
  matrices.push_back(shape.rows);
  matrices.push_back(shape.columns);
  const Tensor left = as_operand(a.rank() == 1 ? unsqueeze(a, 0) : a, operating);
  const Tensor right = as_operand(b.rank() == 1 ? unsqueeze(b, 1) : b, operating);
  Tensor result = (kind(operating) == Kind::kComplex ? complex_product : real_product)(
      left, right, matrices, operating);
  if (result.shape() != shape.result) result = view(result, shape.result);
  return deliver(with_type(result, {operating}), destination);
}

Tensor dot(const Tensor& a, const Tensor& b, const Destination& destination) {
  require_vectors(a, b);
  if (destination.target() == nullptr && is_short_float_dot(a, b))
    return fold_short_span(Fold::kSumOfProducts, a, b.data());
  return matmul(a, b, destination);
}

Tensor outer(const Tensor& a, const Tensor& b, const Destination& destination) {
  require_vectors(a, b);
  // The kernel is quickest when its second operand is the one that is constant along a row.
  return mul(b, unsqueeze(a, 1), {.destination = destination});
}

}  // namespace tensorlane
