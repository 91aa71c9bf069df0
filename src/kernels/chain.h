// Float arithmetic is bound by its loads and stores. A chain of such ops, each of which takes the
// result of the one before, therefore runs on a few vectors at a time that stay in registers. It
// gives the same bits as the ops' own kernels. This header does not include Highway.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/kernel.h"

namespace tensorlane::kernels {

/// What a link does to the running value x with its operand y.
enum class LinkOp : uint8_t {
  kNone,
  kAdd,
  kSubtract,
  kMultiply,
  kSubtractFrom,
  kDivide,
  kMaximum,
  kMinimum,
  kSquare,  // This and the next ignore y.
  kRelu,
  kFromInt32,  // This and the next start a chain of float32, by converting y.
  kFromUint8,
};

/// The link that does a kernel's work when x is its first operand, or else its second.
LinkOp link_op(const Kernel& kernel, bool x_is_first);

/// Whether the kernel is a float sum or product, whose operands may change places.
inline bool commutes(const Kernel& kernel) {
  const LinkOp op = link_op(kernel, false);
  return op == LinkOp::kAdd || op == LinkOp::kMultiply;
}

/// `a * b + c` for floats of this size, rounded twice. So short a chain is quicker as one kernel.
const Kernel& multiply_add_kernel(size_t itemsize);

struct Link {
  LinkOp op;
  Source operand;
  const std::byte* scale = nullptr;  // A repeated value by which the operand is multiplied first.
};

/// Whether a link of this op may have a scale.
constexpr bool takes_scale(LinkOp op) { return op >= LinkOp::kAdd && op <= LinkOp::kMultiply; }

constexpr bool ignores_operand(LinkOp op) { return op == LinkOp::kSquare || op == LinkOp::kRelu; }

inline constexpr size_t kMaxLinks = 32;

/// Writes exactly `count` floats of `itemsize` bytes. `out` may be the same span as any source.
void run_chain(std::byte* out, Source first, std::span<const Link> links, size_t count,
               size_t itemsize);

}  // namespace tensorlane::kernels
