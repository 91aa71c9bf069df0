#include "nn/operands.h"

#include <cstdlib>

#include "base/checked.h"
#include "exec/copy.h"
#include "ops/views.h"
#include "schema/typing.h"
#include "shape/symbols.h"

namespace tensorlane::nn {
namespace {

MemoryFormat format_of(size_t rank, bool channels_last) {
  if (!channels_last) return MemoryFormat::kContiguous;
  return rank == 4 ? MemoryFormat::kChannelsLast : MemoryFormat::kChannelsLast3d;
}

}  // namespace

Placement place(std::initializer_list<const Tensor*> tensors) {
  const Tensor& first = **tensors.begin();
  Promotion promotion;
  Device device = first.device();
  for (const Tensor* tensor : tensors) {
    if (tensor == nullptr) continue;
    promotion.add(tensor->type());
    if (common_device(first, *tensor).is_meta()) device = Device::meta();
  }
  const DType dtype = promotion.result().dtype;
  require_class(dtype, TypeClass::kFloat);
  return {dtype, device};
}

void require_shape(std::string_view name, const Tensor* tensor, const Dims& shape) {
  if (tensor != nullptr && !may_be_equal(tensor->shape(), shape))
    range_error({name, " must have the shape ", shape, ", got ", tensor->shape()});
}

Dims per_dim(std::string_view name, const Dims& values, size_t count, int64_t least) {
  if (values.size() != 1 && values.size() != count)
    range_error({name, " must have 1 or ", count, " values, got ", values});
  for (const int64_t value : values) {
    if (value < least || value > INT32_MAX)
      range_error({name, " must be at least ", least, " and below 2^31, got ", values});
  }
  return values.size() == count ? values : Dims(count, values[0]);
}

Tensor as_batch(const Tensor& images) {
  if (images.rank() != 3 && images.rank() != 4)
    range_error({"expected images as [N, C, H, W] or [C, H, W], got ", images.shape()});
  for (size_t dim = images.rank() - 3; dim < images.rank(); ++dim) {
    if (images.shape()[dim] == 0)
      range_error({"only the batch may be empty, got ", images.shape()});
  }
  return images.rank() == 3 ? unsqueeze(images, 0) : images;
}

Tensor batched_like(const Tensor& result, const Tensor& input) {
  return input.rank() == 3 ? select(result, 0, 0) : result;
}

bool has_channels_last(const Tensor& tensor) {
  if (tensor.rank() < 4 || tensor.rank() > 5 || tensor.is_contiguous()) return false;
  const int64_t channel_stride = std::abs(tensor.strides()[1]);
  if (tensor.shape()[1] == 1 || channel_stride == 0) return false;
  for (size_t dim = 2; dim < tensor.rank(); ++dim) {
    if (tensor.shape()[dim] != 1 && std::abs(tensor.strides()[dim]) <= channel_stride) return false;
  }
  return true;
}

Tensor allocate_images(const Dims& shape, Placement placement, bool channels_last) {
  if (!channels_last || has_symbols(shape))
    return Tensor::allocate(shape, {placement.dtype}, placement.device);
  check_shape(shape);
  return Tensor::allocate(shape, format_strides(shape, format_of(shape.size(), true)),
                          {placement.dtype}, placement.device);
}

void require_room(const Dims& shape, DType dtype, DType working) {
  const Tensor result = Tensor::allocate(shape, {dtype});
  if (working != dtype) Tensor::allocate(shape, {working});
}

Tensor dense_images(const Tensor& images, DType dtype, bool channels_last) {
  const MemoryFormat format = format_of(images.rank(), channels_last);
  if (images.dtype() == dtype && is_contiguous(images.layout(), format)) return images;
  return copy_as(images, {dtype}, format);
}

ptrdiff_t byte_stride(const Tensor& tensor, size_t dim) {
  return static_cast<ptrdiff_t>(tensor.strides()[dim] *
                                static_cast<int64_t>(itemsize(tensor.dtype())));
}

int64_t Sliding::reach() const { return checked_multiply(kernel - 1, dilation) + 1; }

int64_t Sliding::count(int64_t size, bool ceil_mode) const {
  if (is_symbol(size)) return stride == 1 && before + after + 1 == reach() ? size : kUnknownSize;
  const int64_t room = size + before + after - reach() + (ceil_mode ? stride - 1 : 0);
  if (room < 0) {
    range_error(
        {"a window of ", reach(), " does not fit a padded size of ", size + before + after});
  }
  // Rounding up adds no window that starts in the padding.
  const int64_t last = room / stride;
  return ceil_mode && last * stride >= size + before ? last : last + 1;
}

}  // namespace tensorlane::nn
