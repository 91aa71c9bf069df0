// One recorded op: a node of the graph, whose edges are its operands' storages.
#pragma once

#include <array>
#include <optional>

#include "exec/recording.h"

namespace tensorlane {

struct Recorded final : Recipe {
  /// Bounds the size of a fused program, and the depth of the graph. A unit is one value of a
  /// program, and reading a tensor weighs so much that a program never has too many operands.
  static constexpr size_t kMaxWeight = 200;
  static constexpr size_t kTensorWeight = 10;

  Recorded(std::span<const Operand> given, ValueType type, const Layout& layout, size_t own_weight);
  Recorded(const Recorded&) = delete;
  Recorded& operator=(const Recorded&) = delete;
  ~Recorded() override;

  Storage run() override;

  /// The node that is yet to compute this tensor's storage, or null.
  static Recorded* of(const Tensor& tensor) {
    return static_cast<Recorded*>(tensor.storage().recipe());
  }

  std::array<Tensor, kMaxArity> tensors;
  InlineVector<Operand, kMaxArity> operands;  // Scalars, or those tensors.
  ValueType type;
  Layout layout;
  size_t weight;  // With all that it reads.
  uint32_t times_fused = 0;

  // An op has a call, a copy has neither of these, and a pass cannot be fused into its readers.
  std::optional<ElementwiseCall> call;
  std::optional<Scalar> alpha;
  Pass pass;

  /// What the latest survey of the graph found.
  struct Visit {
    uint64_t survey = 0;
    uint32_t readers = 0;  // Of those that the survey reached.
    const Layout* view;    // Which elements the program wants.
    std::array<const Layout*, kMaxArity> operand_views;
    std::array<Layout, kMaxArity> composed;
    std::optional<Program::Value> value;
  };
  Visit visit;

  // All nodes form a list, in the order in which they were recorded.
  Recorded* older = nullptr;
  Recorded* newer = nullptr;
};

}  // namespace tensorlane
