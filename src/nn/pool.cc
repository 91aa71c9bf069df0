#include "nn/pool.h"

#include <algorithm>

#include "base/checked.h"
#include "nn/operands.h"
#include "nn/separable.h"
#include "ops/reduce.h"
#include "ops/to.h"

namespace tensorlane::nn {
namespace {

struct PoolShape {
  PoolShape(const Tensor& images, const Pooling& pooling) : result(images.shape()) {
    const Dims kernel = per_dim("kernelSize", pooling.kernel, 2, 1);
    const Dims stride = per_dim("stride", pooling.stride.value_or(kernel), 2, 1);
    const Dims padding = per_dim("padding", pooling.padding, 2, 0);
    const Dims dilation = per_dim("dilation", pooling.dilation, 2, 1);
    for (size_t i = 0; i < 2; ++i) {
      if (padding[i] > kernel[i] / 2)
        range_error({"padding must be at most half of the kernel ", kernel, ", got ", padding});
      axes[i] = {kernel[i], stride[i], dilation[i], padding[i], padding[i]};
      result[i + 2] = axes[i].count(result[i + 2], pooling.ceil_mode);
    }
  }

  Sliding axes[2];
  Dims result;
};

/// A float dtype that holds every value of this one.
DType exact_float(DType dtype) {
  if (kind(dtype) == Kind::kFloat) return compute_dtype(dtype);
  if (kind(dtype) != Kind::kInteger || itemsize(dtype) == 8)
    type_error({"expected floats, or integers of up to 32 bits, got ", dtype});
  return itemsize(dtype) == 4 ? DType::kFloat64 : DType::kFloat32;
}

Tensor without_data(const Tensor& images, const Dims& shape) {
  return allocate_images(shape, {images.dtype(), images.device()}, has_channels_last(images));
}

kernels::Window uniform_window(int64_t first, int64_t count, int64_t divisor, double* weights) {
  std::fill_n(weights, count, 1 / static_cast<double>(divisor));
  return window(first, count);
}

}  // namespace

Tensor max_pool2d(const Tensor& input, const Pooling& pooling) {
  const Tensor images = as_batch(input);
  const PoolShape shape(images, pooling);
  const DType dtype = exact_float(input.dtype());
  if (!images.has_data()) return batched_like(without_data(images, shape.result), input);
  AxisFilter filters[2];
  for (size_t i = 0; i < 2; ++i) {
    const Sliding& axis = shape.axes[i];
    const int64_t size = images.shape()[i + 2];
    const auto window_at = [&axis, size](int64_t position, double* /*weights*/) {
      int64_t first = position * axis.stride - axis.before;
      const int64_t end = std::min(first + axis.reach(), size);
      if (first < 0) first += round_up(-first, axis.dilation);
      return window(std::min(first, end),
                    divide_rounding_up(std::max<int64_t>(end - first, 0), axis.dilation));
    };
    filters[i] = {shape.result[i + 2], 0, window_at, axis.dilation};
  }
  return batched_like(cast(filter_separably(images, dtype, filters), input.dtype()), input);
}

Tensor avg_pool2d(const Tensor& input, const Pooling& pooling, bool count_include_pad,
                  std::optional<int64_t> divisor) {
  const Tensor images = as_batch(input);
  const PoolShape shape(images,
                        {pooling.kernel, pooling.stride, pooling.padding, {1}, pooling.ceil_mode});
  const DType dtype = place({&input}).working();
  if (divisor == 0) range_error({"divisorOverride must not be 0"});
  if (!images.has_data()) return batched_like(without_data(images, shape.result), input);
  AxisFilter filters[2];
  for (size_t i = 0; i < 2; ++i) {
    const Sliding& axis = shape.axes[i];
    const int64_t size = images.shape()[i + 2];
    const auto window_at = [&, i, size](int64_t position, double* weights) {
      const int64_t start = position * axis.stride - axis.before;
      const int64_t end = std::min(start + axis.kernel, size + axis.after);
      const int64_t first = std::max<int64_t>(start, 0);
      const int64_t count = std::min(end, size) - first;
      int64_t share = count_include_pad ? end - start : count;
      if (divisor) share = i == 0 ? *divisor : 1;
      return uniform_window(first, count, share, weights);
    };
    filters[i] = {shape.result[i + 2], std::min(axis.kernel, size), window_at};
  }
  return batched_like(cast(filter_separably(images, dtype, filters), input.dtype()), input);
}

Tensor adaptive_avg_pool2d(const Tensor& input, const Dims& size) {
  const Tensor images = as_batch(input);
  const Dims sizes = per_dim("outputSize", size, 2, 0);
  const Dims shape = {images.shape()[0], images.shape()[1], sizes[0], sizes[1]};
  return batched_like(adaptive_average(images, shape), input);
}

Tensor adaptive_average(const Tensor& input, const Dims& shape) {
  const DType dtype = place({&input}).working();
  if (!input.has_data() || count_elements(shape) == 0) return without_data(input, shape);
  if (shape.size() == 4 && shape[2] == 1 && shape[3] == 1) return mean(input, {Dims{2, 3}, true});
  require_room(shape, input.dtype(), dtype);
  AxisFilter filters[3];
  const size_t axes = shape.size() - 2;
  for (size_t i = 0; i < axes; ++i) {
    const int64_t from = input.shape()[i + 2];
    const int64_t to = shape[i + 2];
    if (from == to) continue;
    const auto window_at = [from, to](int64_t position, double* weights) {
      const int64_t first = position * from / to;
      const int64_t count = divide_rounding_up((position + 1) * from, to) - first;
      return uniform_window(first, count, count, weights);
    };
    filters[i] = {to, from / to + 2, window_at};
  }
  return cast(filter_separably(input, dtype, {filters, axes}), input.dtype());
}

}  // namespace tensorlane::nn
