#include "nn/linear.h"

#include "base/error.h"
#include "exec/copy.h"
#include "exec/product_pass.h"
#include "nn/operands.h"
#include "ops/creation.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/matmul.h"
#include "ops/norm.h"
#include "ops/to.h"
#include "ops/views.h"
#include "schema/typing.h"
#include "shape/symbols.h"

namespace tensorlane::nn {

Tensor linear(const Tensor& input, const Tensor& weight, const Tensor* bias) {
  if (input.rank() == 0 || weight.rank() == 0 || weight.rank() > 2 ||
      !may_be_equal(input.shape().back(), weight.shape().back())) {
    range_error({"expected an input [..., in] and a weight [out, in], got ", input.shape(), " and ",
                 weight.shape()});
  }
  Dims shape = input.shape();
  shape.pop_back();
  if (weight.rank() == 2) shape.push_back(weight.shape()[0]);
  if (bias != nullptr && !may_be_equal(broadcast_shapes(shape, bias->shape()), shape))
    range_error({"a bias of the shape ", bias->shape(), " does not fit the result ", shape});

  const Tensor columns = reverse_dims(weight);
  if (bias == nullptr) return matmul(input, columns);
  if (!input.has_data() || !weight.has_data() || weight.rank() == 1 ||
      kind(promote_types(weight.dtype(), promote_types(input.dtype(), bias->dtype()))) !=
          Kind::kFloat) {
    return add(matmul(input, columns), *bias);
  }
  // The products are added to the bias, so that a half float is rounded only once.
  const Placement placement = place({&input, &weight, bias});
  const Tensor sums = Tensor::allocate(shape, {placement.working()});
  write_elements(sums, *bias);
  const bool is_vector = input.rank() == 1;
  run_product_pass(is_vector ? unsqueeze(input, 0) : input, columns,
                   is_vector ? unsqueeze(sums, 0) : sums, true);
  return cast(sums, placement.dtype);
}

Tensor embedding(const Tensor& indices, const Tensor& weight, std::optional<double> max_norm,
                 double norm_type) {
  if (weight.rank() != 2) range_error({"the weight must be a matrix, got ", weight.shape()});
  require_class(indices.dtype(), TypeClass::kInteger);
  require_rank(indices.rank() + 1);
  Dims shape = indices.shape();
  shape.push_back(weight.shape()[1]);
  if (weight.is_meta()) return Tensor::allocate(shape, weight.type(), weight.device());
  Tensor rows = view(index_select(weight, 0, reshape(indices, {indices.numel()})), shape);
  if (!max_norm) return rows;

  constexpr double kMargin = 1e-7;  // PyTorch's.
  const Tensor wide = cast(rows, place({&weight}).working());
  const Tensor norms = norm(wide, norm_type, {Dims{-1}, true});
  const Tensor scales = where(gt(norms, *max_norm), div(*max_norm, add(norms, kMargin)), 1);
  return cast(mul(wide, scales), weight.dtype());
}

Tensor one_hot(const Tensor& indices, int64_t classes) {
  require_class(indices.dtype(), TypeClass::kInteger);
  require_rank(indices.rank() + 1);
  if (classes == -1) {
    if (!indices.has_data())
      range_error({"numClasses is needed, since there are no indices to read"});
    const int64_t largest = *cast(amax(indices), DType::kInt64).data_as<int64_t>();
    classes = std::clamp<int64_t>(largest, 0, kMaxCpuElements) + 1;
  }
  if (classes < 1) range_error({"numClasses must be positive or -1, got ", classes});
  Dims shape = indices.shape();
  shape.push_back(classes);
  Tensor result = zeros(shape, {default_int(), indices.device()});
  if (result.has_data()) scatter_into(result, -1, unsqueeze(indices, -1), 1, Store::kOverwrite);
  return result;
}

}  // namespace tensorlane::nn
