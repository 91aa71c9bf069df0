#pragma once

#include <string_view>

#include "tensor/tensor.h"
#include "types/scalar.h"

namespace tensorlane::nn {

enum class PadMode : uint8_t { kConstant, kReflect, kReplicate, kCircular };

PadMode parse_pad_mode(std::string_view name);

/// `amounts` has a pair for the last dim, then one for the dim before it, and so on. A negative
/// amount crops.
Tensor pad(const Tensor& input, const Dims& amounts, PadMode mode = PadMode::kConstant,
           const Scalar& value = 0);

}  // namespace tensorlane::nn
