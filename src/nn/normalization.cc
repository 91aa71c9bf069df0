#include "nn/normalization.h"

#include <algorithm>
#include <cfloat>

#include "base/checked.h"
#include "exec/copy.h"
#include "exec/parallel.h"
#include "exec/recording.h"
#include "kernels/nn/standardize.h"
#include "nn/operands.h"
#include "ops/elementwise.h"
#include "ops/norm.h"
#include "ops/to.h"
#include "ops/views.h"
#include "shape/symbols.h"

namespace tensorlane::nn {
namespace {

Tensor standardize(const Tensor& input, const Dims& normalized, Affine affine, bool centers,
                   std::optional<double> eps) {
  const std::span<const int64_t> shape = input.shape();
  if (normalized.empty() || normalized.size() > shape.size() ||
      !may_be_equal(Dims(shape.last(normalized.size())), normalized)) {
    range_error({"normalizedShape must be the last dims of ", input.shape(), ", got ", normalized});
  }
  require_shape("the weight", affine.weight, normalized);
  require_shape("the bias", affine.bias, normalized);
  const Placement placement = place({&input, affine.weight, affine.bias});
  if (!input.has_data()) return allocate_images(input.shape(), placement, false);

  const DType dtype = placement.working();
  const Tensor source = contiguous_as(input, dtype);
  const Tensor weight = affine.weight != nullptr ? contiguous_as(*affine.weight, dtype) : Tensor();
  const Tensor bias = affine.bias != nullptr ? contiguous_as(*affine.bias, dtype) : Tensor();
  const kernels::Standardization how = {
      centers, eps.value_or(dtype == DType::kFloat32 ? FLT_EPSILON : DBL_EPSILON),
      affine.weight != nullptr ? weight.data() : nullptr,
      affine.bias != nullptr ? bias.data() : nullptr};
  const Tensor result = Tensor::allocate(input.shape(), {dtype});
  const auto length = static_cast<size_t>(count_elements(normalized));
  const size_t count = static_cast<size_t>(input.numel()) / length;
  const size_t together = divide_rounding_up(kCostlyTaskElements, length);
  const size_t pitch = length * itemsize(dtype);
  const std::byte* const in = source.data();
  std::byte* const out = result.mutable_data();
  parallel_ranges(count, together, [&](size_t row, size_t rows) {
    kernels::standardize(dtype, out + row * pitch,
                         {in + row * pitch, static_cast<ptrdiff_t>(pitch), rows, length}, how);
  });
  return cast(result, placement.dtype);
}

/// The vector norms over `dims`, which are kept, and at least `eps`.
Tensor bounded_norms(const Tensor& input, double power, const Dims& dims, double eps) {
  Tensor norms = input;
  for (size_t i = 0; i < dims.size(); ++i) {
    // A norm of norms is the norm of the whole, except that counts of nonzeros add up.
    norms = norm(norms, power == 0 && i != 0 ? 1 : power, {Dims{dims[i]}, true});
  }
  return maximum(norms, eps);
}

}  // namespace

Tensor layer_norm(const Tensor& input, const Dims& normalized, Affine affine, double eps) {
  return standardize(input, normalized, affine, true, eps);
}

Tensor rms_norm(const Tensor& input, const Dims& normalized, const Tensor* weight,
                std::optional<double> eps) {
  return standardize(input, normalized, {weight}, false, eps);
}

Tensor batch_norm(const Tensor& input, const Tensor* running_mean, const Tensor* running_variance,
                  Affine affine, double eps) {
  if (input.rank() < 2) range_error({"expected an input [N, C, ...], got ", input.shape()});
  if ((running_mean == nullptr) != (running_variance == nullptr))
    type_error({"runningMean and runningVar must be given together"});
  const Dims channels = {input.shape()[1]};
  require_shape("runningMean", running_mean, channels);
  require_shape("runningVar", running_variance, channels);
  require_shape("the weight", affine.weight, channels);
  require_shape("the bias", affine.bias, channels);
  const Placement placement =
      place({&input, running_mean, running_variance, affine.weight, affine.bias});
  if (!input.has_data()) return allocate_images(input.shape(), placement, has_channels_last(input));

  Dims others = {0};
  Dims aligned = channels;
  for (size_t dim = 2; dim < input.rank(); ++dim) {
    others.push_back(static_cast<int64_t>(dim));
    aligned.push_back(1);
  }
  const DType dtype = placement.working();
  const ReduceOptions batch = {others, false, dtype};
  const bool is_given = running_mean != nullptr;
  const Tensor center = is_given ? cast(*running_mean, dtype) : mean(input, batch);
  const Tensor spread = is_given ? cast(*running_variance, dtype) : variance(input, 0, batch);
  Tensor scale = rsqrt(add(spread, eps));
  if (affine.weight != nullptr) scale = mul(scale, *affine.weight);
  const Tensor shift = sub(affine.bias != nullptr ? Operand(*affine.bias) : 0, mul(center, scale));
  return in_one_pass([&] {
    return cast(add(mul(input, view(scale, aligned)), view(shift, aligned)), placement.dtype);
  });
}

Tensor normalize(const Tensor& input, double power, const Dims& dims, double eps) {
  if (dims.empty()) range_error({"expected at least one dim"});
  const DType dtype = float_valued(input.dtype());
  const Tensor wide = cast(input, compute_dtype(dtype));
  return cast(div(wide, bounded_norms(wide, power, wrap_dims(dims, input.rank()), eps)), dtype);
}

Tensor cosine_similarity(const Tensor& a, const Tensor& b, int64_t dim, double eps) {
  const Placement placement = place({&a, &b});
  const Dims shape = broadcast_shapes(a.shape(), b.shape());
  const size_t at = wrap_dim(dim, shape.size());
  // Each is expanded along `dim` alone, so that no norm is computed twice.
  const auto spanning = [&](const Tensor& input) {
    Dims own = input.shape();
    while (own.size() < shape.size()) own.insert(0, 1);
    if (!own.empty()) own[at] = shape[at];
    return expand(cast(input, placement.working()), own);
  };
  const Tensor left = spanning(a);
  const Tensor right = spanning(b);
  const Tensor left_norms = bounded_norms(left, 2, {dim}, eps);
  const Tensor right_unit = div(right, bounded_norms(right, 2, {dim}, eps));
  return in_one_pass([&] {
    return cast(sum(mul(div(left, left_norms), right_unit), {Dims{dim}}), placement.dtype);
  });
}

}  // namespace tensorlane::nn
