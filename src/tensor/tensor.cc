#include "tensor/tensor.h"

#include <utility>

#include "base/error.h"
#include "shape/symbols.h"

namespace tensorlane {

Tensor::Tensor(Storage storage, const Layout& layout, ValueType type, Device device)
    : storage_(std::move(storage)), type_(type), device_(device), layout_(layout) {
  count_and_check();
  if (numel_ == 0) layout_.offset = 0;
  contiguous_ = tensorlane::is_contiguous(layout_);
}

void Tensor::count_and_check() {
  if (is_meta() && has_symbols(shape())) {
    check_shape(shape());
    numel_ = kUnknownSize;
    layout_.strides = Dims(rank(), 0);
    return;
  }
  numel_ = count_elements(shape());
  if (numel_ > kMaxCpuElements && !is_meta()) {
    range_error({"a cpu tensor has at most ", kMaxCpuElements, " elements, but the shape ", shape(),
                 " has ", numel_});
  }
}

Tensor Tensor::allocate(const Dims& shape, ValueType type, Device device) {
  Tensor tensor;
  tensor.type_ = type;
  tensor.device_ = device;
  tensor.layout_.shape = shape;
  tensor.count_and_check();
  if (!tensor.is_symbolic()) tensor.layout_.assign_contiguous(shape);
  tensor.storage_ = Storage(tensor.is_meta() ? 0 : tensor.nbytes());
  return tensor;
}

Tensor Tensor::allocate(const Dims& shape, const Dims& strides, ValueType type, Device device) {
  Tensor tensor(Storage(), {shape, strides}, type, device);
  tensor.storage_ = Storage(tensor.is_meta() ? 0 : tensor.nbytes());
  return tensor;
}

void Tensor::refuse_meta() {
  state_error({"a tensor on the meta device has a shape and a dtype, but no data to read"});
}

bool may_overlap(const Tensor& a, const Tensor& b) {
  if (!shares_memory(a, b) || !a.has_data() || !b.has_data()) return false;
  const auto byte_extent = [](const Tensor& tensor) {
    const Extent elements = extent(tensor.layout());
    const auto size = static_cast<int64_t>(itemsize(tensor.dtype()));
    return Extent{elements.first * size, elements.last * size + size - 1};
  };
  const Extent first = byte_extent(a);
  const Extent second = byte_extent(b);
  return first.first <= second.last && second.first <= first.last;
}

Device common_device(const Tensor& a, const Tensor& b) {
  if (a.device() == b.device()) return a.device();
  if ((a.is_meta() ? b : a).rank() == 0) return Device::meta();
  state_error({"expected tensors on one device, got ", a.device(), " and ", b.device()});
}

void require_writable(const Tensor& tensor) {
  if (tensor.is_contiguous() || !is_expanded(tensor.layout())) return;
  range_error({"cannot write to an expanded view, whose elements share memory; clone() it first"});
}

}  // namespace tensorlane
