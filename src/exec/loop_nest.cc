#include "exec/loop_nest.h"

#include <cstdint>
#include <cstdlib>

namespace tensorlane {
namespace {

/// Whether dim `a` should loop inside dim `b`.
bool belongs_inside(size_t a, size_t b, size_t rank, std::span<const Strided> operands) {
  for (size_t i = operands.size(); i-- > 0;) {
    const Strided& operand = operands[i];
    const int64_t stride_a = std::abs(operand.layout->broadcast_stride(a, rank));
    const int64_t stride_b = std::abs(operand.layout->broadcast_stride(b, rank));
    if (stride_a != 0 && stride_b != 0 && stride_a != stride_b) return stride_a < stride_b;
  }
  return false;
}

}  // namespace

LoopNest plan_loops(const Dims& shape, std::span<const Strided> operands, size_t min_loops,
                    size_t followers) {
  const std::span<const Strided> leaders = operands.first(operands.size() - followers);
  const size_t rank = shape.size();
  InlineVector<size_t, kMaxRank> order;
  for (size_t dim = rank; dim-- > 0;) {
    if (shape[dim] == 1) continue;
    size_t at = order.size();
    while (at > 0 && belongs_inside(dim, order[at - 1], rank, leaders)) --at;
    order.insert(at, dim);
  }

  LoopNest loops;
  for (const size_t dim : order) {
    Loop& loop = loops.append_uninitialized();
    loop.size = static_cast<size_t>(shape[dim]);
    const Loop* const inner = loops.size() > 1 ? &loop - 1 : nullptr;
    bool continues_inner = inner != nullptr;
    for (size_t i = 0; i < operands.size(); ++i) {
      const int64_t stride = operands[i].layout->broadcast_stride(dim, rank) *
                             static_cast<int64_t>(operands[i].itemsize);
      loop.strides[i] = static_cast<ptrdiff_t>(stride);
      continues_inner =
          continues_inner && stride == inner->strides[i] * static_cast<int64_t>(inner->size);
    }
    if (continues_inner) {
      loops[loops.size() - 2].size *= loop.size;
      loops.pop_back();
    }
  }
  while (loops.size() < min_loops) {
    Loop& loop = loops.append_uninitialized();
    loop.size = 1;
    for (size_t i = 0; i < operands.size(); ++i) {
      loop.strides[i] = loops.size() == 1 ? static_cast<ptrdiff_t>(operands[i].itemsize) : 0;
    }
  }
  return loops;
}

size_t count_iterations(std::span<const Loop> loops) {
  size_t count = 1;
  for (const Loop& loop : loops) count *= loop.size;
  return count;
}

Odometer::Odometer(std::span<const Loop> loops, std::span<const Strided> operands, size_t first)
    : loops_(loops), operand_count_(operands.size()) {
  for (size_t i = 0; i < operand_count_; ++i) pointers_[i] = operands[i].data;
  for (size_t level = 0; level < loops.size(); ++level) {
    positions_[level] = 0;
    if (first == 0) continue;
    positions_[level] = first % loops[level].size;
    first /= loops[level].size;
    move(loops[level], positions_[level]);
  }
}

void Odometer::advance() {
  for (size_t level = 0; level < loops_.size(); ++level) {
    const Loop& loop = loops_[level];
    if (++positions_[level] < loop.size) return move(loop, 1);
    positions_[level] = 0;
    move(loop, 1 - loop.size);
  }
}

// Unsigned arithmetic wraps, which covers steps backwards and, in wasm32, spans of over 2 GiB.
void Odometer::move(const Loop& loop, size_t steps) {
  for (size_t i = 0; i < operand_count_; ++i) {
    pointers_[i] += static_cast<ptrdiff_t>(static_cast<size_t>(loop.strides[i]) * steps);
  }
}

}  // namespace tensorlane
