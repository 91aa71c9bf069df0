#pragma once

#include <span>
#include <string_view>

#include "tensor/tensor.h"

namespace tensorlane {

/// Sums products as an equation such as "bij,bjk->bik" says. Without "->", the result has the
/// ellipsis and then the letters that appear once, in alphabetical order.
Tensor einsum(std::string_view equation, std::span<const Tensor> operands);

}  // namespace tensorlane
