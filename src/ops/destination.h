// The `out` and `accumulate` options.
#pragma once

#include <optional>

#include "tensor/tensor.h"

namespace tensorlane {

/// Where an op's result goes: into `out`, added to `accumulate`, or with neither into a new tensor.
struct Destination {
  const Tensor* out = nullptr;
  const Tensor* accumulate = nullptr;

  /// The tensor that is written to, or null. Throws if both are given.
  const Tensor* target() const;

  /// The dtype that the caller asks for with this or a `dtype` option. Throws if they disagree.
  std::optional<DType> requested_dtype(std::optional<DType> dtype) const;
};

/// Throws unless a result of this shape and dtype, computed on `device`, may be stored in `target`.
void require_target(const Tensor& target, const Dims& shape, DType dtype, Device device);

}  // namespace tensorlane
