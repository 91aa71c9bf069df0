// The loop planner: turns the layouts of an op's operands into as few loops as possible.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "base/inline_vector.h"
#include "shape/layout.h"

namespace tensorlane {

inline constexpr size_t kMaxOperands = 24;

/// An operand as the planner sees it. The layout broadcasts to the op's shape.
struct Strided {
  std::byte* data;  // The first element.
  const Layout* layout;
  size_t itemsize;
};

using Pointers = std::array<std::byte*, kMaxOperands>;

struct Loop {
  size_t size;
  std::array<ptrdiff_t, kMaxOperands> strides;  // In bytes, per operand.
};

/// Loops from the innermost outwards.
using LoopNest = InlineVector<Loop, kMaxRank + 2>;

/// The loops over `shape`, which must not be empty, with dims of size 1 dropped, the rest ordered
/// by the operands' strides (the last operand's above all), and neighbours merged where every
/// operand allows it. There are at least `min_loops`; the extra ones have size 1. The last
/// `followers` operands have no say in the order.
LoopNest plan_loops(const Dims& shape, std::span<const Strided> operands, size_t min_loops = 2,
                    size_t followers = 0);

/// The product of the loops' sizes.
size_t count_iterations(std::span<const Loop> loops);

/// Steps through the iterations of some loops, innermost first, and keeps each operand's pointer.
class Odometer {
 public:
  /// Starts at iteration number `first`.
  Odometer(std::span<const Loop> loops, std::span<const Strided> operands, size_t first = 0);

  const Pointers& pointers() const { return pointers_; }
  size_t position(size_t loop) const { return positions_[loop]; }

  /// After the last iteration comes the first again.
  void advance();

 private:
  void move(const Loop& loop, size_t steps);

  std::span<const Loop> loops_;
  size_t operand_count_;
  Pointers pointers_;
  std::array<size_t, LoopNest::capacity()> positions_;
};

}  // namespace tensorlane
