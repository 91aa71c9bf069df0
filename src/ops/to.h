// `to()`: conversion between dtypes, devices and memory formats, and the parser of its arguments.
#pragma once

#include <optional>

#include "ops/argument.h"
#include "tensor/tensor.h"

namespace tensorlane {

struct Conversion {
  std::optional<Device> device = std::nullopt;
  std::optional<DType> dtype = std::nullopt;
  bool non_blocking = false;
  bool copy = false;
  std::optional<MemoryFormat> memory_format = std::nullopt;
};

enum class CopySlot : uint8_t { kAllowed, kRefused };

/// Matches the first of PyTorch's three forms that fits: (device, dtype, nonBlocking, copy),
/// (dtype, nonBlocking, copy) or (tensor, nonBlocking, copy), each with a named memoryFormat.
Conversion parse_to(const Arguments& arguments, CopySlot copy_slot = CopySlot::kAllowed);

/// With nothing to change and no copy asked for, these two return the same view.
Tensor to(const Tensor& input, const Conversion& conversion);
Tensor contiguous(const Tensor& input, MemoryFormat format = MemoryFormat::kContiguous);

/// As `to`, for a dtype that may be weak.
Tensor with_type(const Tensor& input, ValueType type);

Tensor clone(const Tensor& input, MemoryFormat format = MemoryFormat::kPreserve);

/// A strong tensor of this dtype, which is the same view if the input already is one.
inline Tensor cast(const Tensor& input, DType dtype) { return to(input, {.dtype = dtype}); }

}  // namespace tensorlane
