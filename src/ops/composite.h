// Elementwise ops that are made of several rows of the op table.
#pragma once

#include <optional>

#include "ops/elementwise.h"

namespace tensorlane {

/// `input` with `value` where the bool mask holds. The result keeps the input's dtype.
Tensor masked_fill(const Tensor& input, const Operand& mask, const Operand& value,
                   const ElementwiseOptions& options = {});

/// Negative `decimals` round to tens, hundreds and so on.
Tensor round_to_decimals(const Operand& input, int64_t decimals,
                         const ElementwiseOptions& options = {});

Tensor scaled_softplus(const Operand& input, double beta, double threshold,
                       const ElementwiseOptions& options = {});

/// What stands in for values that are not finite. An infinity's default is the dtype's extreme.
struct Replacements {
  double nan = 0;
  std::optional<double> positive_infinity = std::nullopt;
  std::optional<double> negative_infinity = std::nullopt;
};

Tensor nan_to_num(const Tensor& input, const Replacements& replacements = {},
                  const ElementwiseOptions& options = {});

struct Tolerance {
  double relative = 1e-5;
  double absolute = 1e-8;
  bool equal_nan = false;
};

/// Whether a equals b, or lies within `absolute + relative * |b|` of it.
Tensor isclose(const Operand& a, const Operand& b, const Tolerance& tolerance = {},
               const ElementwiseOptions& options = {});

}  // namespace tensorlane
