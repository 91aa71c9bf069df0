// The ops of the op table.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "ops/destination.h"
#include "schema/op.h"
#include "tensor/operand.h"

namespace tensorlane {

struct ElementwiseOptions {
  std::optional<DType> dtype = std::nullopt;
  Destination destination = {};
  std::optional<Scalar> alpha = std::nullopt;  // For `add` and `sub`: scales the second operand.
  bool same_type = false;                      // For comparisons: yields the operating dtype.
};

/// Broadcasts and promotes the operands, and applies `op`. Returns the result or the target. An op
/// that throws has written nothing.
Tensor elementwise(Op op, std::span<const Operand> operands,
                   const ElementwiseOptions& options = {});

/// Stores a finished result in its destination, if it has one, and returns that or the result.
Tensor deliver(const Tensor& result, const Destination& destination);

/// The division for PyTorch's `roundingMode`: none, "floor" or "trunc".
Op division_op(std::optional<std::string_view> rounding_mode);

/// `clamp` with bounds of which one may be absent.
Tensor clamp_between(const Operand& input, const std::optional<Operand>& min,
                     const std::optional<Operand>& max, const ElementwiseOptions& options = {});

// One function per row of the op table, such as `add(a, b, {.dtype = DType::kFloat64})`.
#define TENSORLANE_OP_1(id, function)                                                \
  inline Tensor function(const Operand& a, const ElementwiseOptions& options = {}) { \
    return elementwise(Op::k##id, {&a, 1}, options);                                 \
  }
#define TENSORLANE_OP_2(id, function)                              \
  inline Tensor function(const Operand& a, const Operand& b,       \
                         const ElementwiseOptions& options = {}) { \
    const Operand operands[] = {a, b};                             \
    return elementwise(Op::k##id, operands, options);              \
  }
#define TENSORLANE_OP_3(id, function)                                          \
  inline Tensor function(const Operand& a, const Operand& b, const Operand& c, \
                         const ElementwiseOptions& options = {}) {             \
    const Operand operands[] = {a, b, c};                                      \
    return elementwise(Op::k##id, operands, options);                          \
  }
#define OP(id, function, name, arity, ...) TENSORLANE_OP_##arity(id, function)
#include "schema/elementwise_ops.def"
#undef OP
#undef TENSORLANE_OP_1
#undef TENSORLANE_OP_2
#undef TENSORLANE_OP_3

}  // namespace tensorlane
