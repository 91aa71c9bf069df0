#include "exec/chaining.h"

#include <algorithm>
#include <array>

namespace tensorlane {
namespace {

using kernels::LinkOp;
using Instruction = Program::Instruction;

/// Replaces the newest chain with one instruction, if it is only a product and a sum.
void combine_multiply_add(std::vector<Instruction>& backwards) {
  const Instruction first = backwards.back();
  const auto [x, y, scale] = first.sources;
  std::array<uint8_t, kMaxArity> sources = {y, scale, x};
  if (first.chain_length == 2) {
    const Instruction& second = backwards.end()[-2];
    if (first.link != LinkOp::kMultiply || first.is_scaled() || second.link != LinkOp::kAdd ||
        second.is_scaled()) {
      return;
    }
    sources = {x, y, second.sources[1]};
    backwards.pop_back();
  } else if (first.chain_length != 1 || first.link != LinkOp::kAdd) {
    return;
  }
  backwards.back() = {&kernels::multiply_add_kernel(first.kernel->out_itemsize),
                      sources,
                      backwards.back().result,
                      {},
                      {}};
}

class Chaining {
 public:
  Chaining(std::vector<Instruction>& instructions, std::span<const Program::Slot> slots)
      : rest_(instructions), slots_(slots) {
    for (const Instruction& instruction : instructions) {
      const auto [first, second, third] = instruction.sources;
      ++readers_[first];
      readers_[second] += second != first ? 1 : 0;
      readers_[third] += third != first && third != second ? 1 : 0;
    }
  }

  /// Appends the last instruction that is left and the links that lead up to it, in reverse.
  void take_chain(std::vector<Instruction>& backwards) {
    Instruction last = take(&rest_.back());
    for (uint8_t length = 1;; ++length) {
      Instruction link = best_link(last);
      const Instruction* const before =
          link.link != LinkOp::kNone && length < kernels::kMaxLinks ? feeder(link) : nullptr;
      if (before == nullptr) {
        link.chain_length = length;
        backwards.push_back(length > 1 || link.is_scaled() ? link : last);
        return combine_multiply_add(backwards);
      }
      backwards.push_back(link);
      last = take(before);
    }
  }

 private:
  Instruction take(const Instruction* place) {
    const Instruction instruction = *place;
    rest_.erase(rest_.begin() + (place - rest_.data()));
    return instruction;
  }

  bool is_constant(uint8_t id) const { return slots_[id].origin == Program::Origin::kConstant; }

  /// What computes a value that has only one reader, if that can be a link.
  const Instruction* link_for(uint8_t id) const {
    const auto found = std::ranges::find(rest_, id, &Instruction::result);
    if (readers_[id] != 1 || found == rest_.end() || !found->is_pure(slots_)) return nullptr;
    const LinkOp op = as_link(*found, 0).link;
    // A chain may write to the buffer that it starts from, where floats would overtake bytes.
    const bool widens_buffer =
        op == LinkOp::kFromUint8 && slots_[found->sources[0]].origin == Program::Origin::kComputed;
    return op != LinkOp::kNone && !widens_buffer ? &*found : nullptr;
  }

  /// The link before this one. Its result stays in registers, so it cannot be the operand too.
  const Instruction* feeder(const Instruction& link) const {
    const bool is_operand =
        link.sources[0] == link.sources[1] && !kernels::ignores_operand(link.link);
    return is_operand ? nullptr : link_for(link.sources[0]);
  }

  /// Takes the link's operand in, if that is only a constant times a stored value.
  bool try_scaling(Instruction& link) {
    if (!kernels::takes_scale(link.link) || is_constant(link.sources[0]) ||
        link.sources[0] == link.sources[1]) {
      return false;
    }
    const Instruction* const product = link_for(link.sources[1]);
    if (product == nullptr) return false;
    const Instruction scaling = as_link(*product, is_constant(product->sources[0]) ? 1 : 0);
    if (scaling.link != LinkOp::kMultiply || !is_constant(scaling.sources[1]) ||
        feeder(scaling) != nullptr) {
      return false;
    }
    link.sources = {link.sources[0], scaling.sources[0], scaling.sources[1]};
    take(product);
    return true;
  }

  Instruction best_link(const Instruction& instruction) {
    Instruction first = as_link(instruction, 0);
    Instruction second = as_link(instruction, 1);
    if (try_scaling(first)) return first;
    if (try_scaling(second)) return second;
    return second.link != LinkOp::kNone && feeder(first) == nullptr && feeder(second) != nullptr
               ? second
               : first;
  }

  std::vector<Instruction>& rest_;
  std::span<const Program::Slot> slots_;
  std::array<uint8_t, Program::kMaxValues> readers_ = {};
};

}  // namespace

Instruction as_link(Instruction instruction, size_t side) {
  const bool is_square = instruction.sources[0] == instruction.sources[1];
  instruction.link = instruction.kernel != nullptr
                         ? kernels::link_op(*instruction.kernel, side == 0)
                         : LinkOp::kNone;
  if (is_square && instruction.link == LinkOp::kMultiply) instruction.link = LinkOp::kSquare;
  const uint8_t operand = instruction.sources[1 - side];
  instruction.sources = {instruction.sources[side], operand, operand};
  return instruction;
}

std::vector<Instruction> in_chains(std::vector<Instruction> instructions,
                                   std::span<const Program::Slot> slots) {
  Chaining chaining(instructions, slots);
  std::vector<Instruction> backwards;
  while (!instructions.empty()) chaining.take_chain(backwards);
  std::ranges::reverse(backwards);
  return backwards;
}

}  // namespace tensorlane
