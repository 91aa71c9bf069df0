#pragma once

#include <concepts>

#include "tensor/tensor.h"
#include "types/scalar.h"

namespace tensorlane {

/// A scalar, or a borrowed tensor that must outlive this.
class Operand {
 public:
  Operand(const Tensor& tensor) : tensor_(&tensor) {}

  template <std::convertible_to<Scalar> T>
  Operand(const T& scalar) : scalar_(scalar) {}

  /// Null for a scalar.
  const Tensor* tensor() const { return tensor_; }

  /// Null for a tensor.
  const Scalar* scalar() const { return tensor_ == nullptr ? &scalar_ : nullptr; }

  ValueType type() const { return tensor_ != nullptr ? tensor_->type() : scalar_.type(); }
  DType dtype() const { return type().dtype; }

 private:
  const Tensor* tensor_ = nullptr;
  union {
    Scalar scalar_;
  };
};

}  // namespace tensorlane
