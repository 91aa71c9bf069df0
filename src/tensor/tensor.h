#pragma once

#include <cstddef>
#include <cstdint>

#include "shape/layout.h"
#include "tensor/storage.h"
#include "types/device.h"
#include "types/dtype.h"
#include "types/promotion.h"

namespace tensorlane {

inline constexpr int64_t kMaxCpuElements = INT32_MAX;

/// A strided view of a storage. Copying a `Tensor` copies the view, not the elements.
class Tensor {
 public:
  /// A placeholder, fit only to be assigned to.
  Tensor() = default;

  /// A view of `storage`, inside which the layout must lie.
  Tensor(Storage storage, const Layout& layout, ValueType type, Device device);

  /// A new tensor whose elements are not initialized. Given strides must be dense.
  static Tensor allocate(const Dims& shape, ValueType type, Device device = Device::cpu());
  static Tensor allocate(const Dims& shape, const Dims& strides, ValueType type, Device device);

  /// Makes this a new contiguous tensor with the shape of one that has data.
  void allocate_like(const Tensor& model, DType dtype) {
    storage_ = Storage(model.numel_ * static_cast<int64_t>(itemsize(dtype)));
    type_ = {dtype};
    device_ = Device::cpu();
    contiguous_ = true;
    numel_ = model.numel_;
    layout_.assign_contiguous(model.shape());
  }

  /// The same storage through another layout, which must lie inside it.
  Tensor with_layout(const Layout& layout) const { return {storage_, layout, type_, device_}; }

  const Layout& layout() const { return layout_; }
  const Dims& shape() const { return layout_.shape; }
  const Dims& strides() const { return layout_.strides; }
  size_t rank() const { return layout_.rank(); }
  int64_t numel() const { return numel_; }
  int64_t nbytes() const { return numel_ * static_cast<int64_t>(itemsize(dtype())); }
  bool is_contiguous() const { return contiguous_; }

  ValueType type() const { return type_; }
  DType dtype() const { return type_.dtype; }
  bool is_weak() const { return type_.weak; }
  Device device() const { return device_; }
  bool is_meta() const { return device_.is_meta(); }

  /// Whether some size is a symbol. Such a tensor is on `meta`, and has no strides or element
  /// count.
  bool is_symbolic() const { return numel_ < 0; }

  /// Whether there is anything to compute: the tensor is on the cpu and not empty.
  bool has_data() const { return !is_meta() && numel_ != 0; }

  const Storage& storage() const { return storage_; }

  /// The address of the first element, for reading or for writing. Both throw on `meta`.
  const std::byte* data() const { return address(); }
  std::byte* mutable_data() const {
    storage_.prepare_for_write();
    return address();
  }

  template <class T>
  const T* data_as() const {
    return reinterpret_cast<const T*>(data());
  }
  template <class T>
  T* mutable_data_as() const {
    return reinterpret_cast<T*>(mutable_data());
  }

  /// Whether both are the same view of the same storage.
  bool is_same(const Tensor& other) const {
    return storage_ == other.storage_ && type_ == other.type_ && layout_ == other.layout_;
  }

  /// Drops the storage, which leaves a placeholder.
  void reset() { storage_ = Storage(); }

 private:
  std::byte* address() const {
    if (is_meta()) refuse_meta();
    return storage_.data() + static_cast<size_t>(layout_.offset) * itemsize(dtype());
  }
  void count_and_check();
  [[noreturn]] static void refuse_meta();

  Storage storage_;
  ValueType type_{DType::kFloat32};
  Device device_ = Device::cpu();
  bool contiguous_ = true;
  int64_t numel_ = 0;
  Layout layout_;
};

/// Whether both are views of one storage.
inline bool shares_memory(const Tensor& a, const Tensor& b) { return a.storage() == b.storage(); }

/// False only if no element of `a` has the address of an element of `b`.
bool may_overlap(const Tensor& a, const Tensor& b);

/// The device of an op on both. As in PyTorch, a 0-d cpu tensor may join one on any device.
Device common_device(const Tensor& a, const Tensor& b);

/// Throws if several of the tensor's elements share an address through `expand`.
void require_writable(const Tensor& tensor);

}  // namespace tensorlane
