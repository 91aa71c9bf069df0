// A block program: kernels that run one after another on blocks that fit in the L1 cache.
// An eager op is a short one and a fused expression a longer one.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/inline_vector.h"
#include "exec/loop_nest.h"
#include "kernels/chain.h"
#include "kernels/kernel.h"
#include "schema/op.h"
#include "tensor/tensor.h"
#include "types/scalar.h"

namespace tensorlane {

/// One element, repeated as kernels take a scalar operand.
struct Repeated {
  alignas(16) std::byte bytes[kernels::kStepBytes];

  /// Converts as a cast does.
  void assign(const Scalar& value, DType dtype);

  bool is_same(const Repeated& other) const;
  kernels::Source source() const { return {bytes, 0}; }
};

/// Why an integer may be refused.
enum class Fault : uint8_t { kZeroDivisor, kNegativeExponent, kOverflow, kWeakDoesNotFit };

[[noreturn]] void raise(Fault fault, DType operating);

class Program {
 public:
  static constexpr size_t kMaxValues = 250;

  /// A block of elements: read from a tensor, constant, or computed by an instruction.
  struct Value {
    uint8_t id;
    DType dtype;
  };

  enum class Origin : uint8_t { kOperand, kConstant, kComputed };

  struct Slot {
    Origin origin;
    uint8_t index;  // Into the operands or the constants.
    uint8_t itemsize;
  };

  /// Runs a kernel into the slot `result`, or without a kernel is a guard on its first source.
  struct Instruction {
    const kernels::Kernel* kernel;
    std::array<uint8_t, kMaxArity> sources;
    uint8_t result;
    Fault fault;
    DType fault_dtype;
    // In a chain, the sources are the running value, the link's operand, and perhaps its scale.
    kernels::LinkOp link = kernels::LinkOp::kNone;
    uint8_t chain_length = 0;  // Of the chain that starts here.

    /// Whether it only computes a value, rather than being a guard or writing an output.
    bool is_pure(std::span<const Slot> slots) const {
      return kernel != nullptr && slots[result].origin == Origin::kComputed;
    }
    bool is_scaled() const { return link != kernels::LinkOp::kNone && sources[2] != sources[1]; }
  };

  /// The program borrows the tensors that it is given.
  Value input(const Tensor& tensor);
  /// As that, for a view of a storage, which is read only once however often it is added.
  Value input(const Storage& storage, const Layout& view, DType dtype);
  Value constant(const Scalar& value, DType dtype);
  Value cast(Value value, DType dtype);

  /// Applies an op to values of one dtype, apart from a condition. The result stays in the dtype
  /// of the kernel, which may be wider, for the caller to narrow.
  Value apply(Op op, std::span<const Value> operands);
  Value apply(Op op, Value a, Value b);

  /// Makes the run fail unless every element lies from `first` to `last`, which may wrap around.
  void guard(Value value, uint64_t first, uint64_t last, Fault fault, DType operating);
  bool has_guards() const { return has_guards_; }

  /// Has the program optimized once it has its output.
  void mark_fused() { is_fused_ = true; }

  /// Stores a value, cast to the tensor's dtype. The tensor may be an input only if it is the
  /// same view, and then only as the program's last step.
  void output(Value value, const Tensor& tensor);
  void output(Value value, std::byte* data, const Layout& layout);

  /// Runs over `shape`, which every output has and to which every input broadcasts.
  void run(const Dims& shape) const;

  /// Runs only as far as the guards, and then drops them. Call it before adding an output.
  void run_guards(const Dims& shape);

  std::span<const Strided> operands() const { return operands_; }
  std::span<const Slot> slots() const { return slots_; }
  std::span<const Instruction> instructions() const { return instructions_; }
  const Repeated& constant_at(size_t index) const { return constants_[index]; }
  size_t most_registers() const { return is_fused_ ? registers_ : instructions_.size(); }
  size_t widest_itemsize() const {
    size_t widest = 1;
    for (const Slot& slot : slots_) widest = std::max<size_t>(widest, slot.itemsize);
    return widest;
  }
  bool is_output(size_t operand) const { return (outputs_ >> operand & 1) != 0; }

  /// Whether a single kernel reads the inputs and writes the output.
  bool is_one_kernel() const {
    return instructions_.size() == 1 && instructions_[0].kernel != nullptr &&
           !instructions_[0].is_scaled() && operands_.size() <= kMaxArity + 1;
  }

  /// The sum of its kernels' costs.
  size_t cost() const { return cost_; }
  bool is_costly() const { return cost_ >= kernels::kDivisionCost; }

  /// Whether the program only moves its one input, unchanged, to its one output.
  bool is_copy() const { return is_copy_; }

 private:
  Value add_slot(Origin origin, size_t index, DType dtype);
  Value add_last_constant(DType dtype);
  Value add_instruction(const kernels::Kernel& kernel, std::span<const Value> sources, DType dtype);

  InlineVector<Strided, kMaxOperands> operands_;
  InlineVector<Slot, kMaxValues> slots_;
  InlineVector<Instruction, kMaxValues> instructions_;
  InlineVector<Repeated, kMaxValues> constants_;
  uint32_t outputs_ = 0;
  bool has_guards_ = false;
  bool is_copy_ = false;
  size_t cost_ = 0;
  bool is_fused_ = false;
  size_t registers_ = kMaxValues;
};

}  // namespace tensorlane
