#include "exec/fusion.h"

#include <algorithm>

#include "exec/recorded.h"
#include "shape/compose.h"

namespace tensorlane {
namespace {

using Value = Program::Value;

size_t weight_of(const Operand& operand) {
  if (operand.tensor() == nullptr) return 0;
  const Recorded* const node = Recorded::of(*operand.tensor());
  return node != nullptr ? node->weight : Recorded::kTensorWeight;
}

/// Walks the graph from a pass's operands, to find a recorded op that has to run by itself.
class Survey {
 public:
  explicit Survey(int64_t numel) : numel_(numel) {}

  /// Visits a tensor of which the pass wants `view`. Returns the tensor to compute first, or null.
  const Tensor* visit(const Tensor& tensor, const Layout& view, const Recorded* reader) {
    Recorded* const node = Recorded::of(tensor);
    if (node == nullptr) return nullptr;
    // Fusing an op that is broadcast, or seen through two views, would compute it several times.
    if (node->pass || node->type.dtype != tensor.dtype() || is_repeated(tensor)) return &tensor;
    // So would fusing it into one pass after another.
    if (node->times_fused > (reader != nullptr ? reader->times_fused : 0)) return &tensor;
    const bool is_reader = reader != nullptr;
    Recorded::Visit& state = node->visit;
    if (state.survey == number_) {
      state.readers += is_reader ? 1 : 0;
      return *state.view == view ? nullptr : &tensor;
    }
    state.survey = number_;
    state.readers = is_reader ? 1 : 0;
    state.view = &view;
    state.value.reset();
    reached_.push_back(&tensor);

    for (size_t i = 0; i < node->operands.size(); ++i) {
      const Tensor* const operand = node->operands[i].tensor();
      if (operand == nullptr) continue;
      state.operand_views[i] = &operand->layout();
      if (view != node->layout) {
        if (!compose_layouts(view, node->layout, operand->layout(), state.composed[i]))
          return &tensor;
        state.operand_views[i] = &state.composed[i];
      }
      if (const Tensor* first = visit(*operand, *state.operand_views[i], node)) return first;
    }
    return nullptr;
  }

  /// A tensor that an op outside the pass reads too, and that is better stored than computed twice.
  const Tensor* find_shared() const {
    for (const Tensor* tensor : reached_) {
      if (tensor->storage().readers() > Recorded::of(*tensor)->visit.readers) return tensor;
    }
    return nullptr;
  }

 private:
  bool is_repeated(const Tensor& tensor) const {
    return numel_ / 2 >= static_cast<int64_t>(tensor.storage().bytes() / itemsize(tensor.dtype()));
  }

  static inline uint64_t surveys = 0;

  int64_t numel_;
  uint64_t number_ = ++surveys;
  InlineVector<const Tensor*, Recorded::kMaxWeight> reached_;
};

[[gnu::noinline]] const Tensor* find_unfusable(std::span<const Operand> operands, int64_t numel,
                                               const Recorded* reader) {
  Survey survey(numel);
  for (const Operand& operand : operands) {
    const Tensor* const tensor = operand.tensor();
    if (tensor == nullptr) continue;
    if (const Tensor* first = survey.visit(*tensor, tensor->layout(), reader)) return first;
  }
  return survey.find_shared();
}

Value add_view(Program& program, const Tensor& tensor, const Layout& view);

Value add_node(Program& program, const Recorded& node) {
  std::array<Value, kMaxArity> values{};
  for (size_t i = 0; i < node.operands.size(); ++i) {
    if (const Tensor* operand = node.operands[i].tensor()) {
      values[i] = add_view(program, *operand, *node.visit.operand_views[i]);
    }
  }
  if (!node.call) return program.cast(values[0], node.type.dtype);
  const Value result = program.cast(lower(program, *node.call, values), node.call->typing.natural);
  return program.cast(result, node.type.dtype);
}

Value add_view(Program& program, const Tensor& tensor, const Layout& view) {
  Recorded* const node = Recorded::of(tensor);
  if (node == nullptr) return program.input(tensor.storage(), view, tensor.dtype());
  program.mark_fused();
  if (!node->visit.value) {
    node->visit.value = add_node(program, *node);
    ++node->times_fused;
  }
  return *node->visit.value;
}

[[gnu::noinline]] Tensor run_surveyed(Recorded& node) {
  Tensor result =
      Tensor::allocate(node.layout.shape, node.layout.strides, node.type, Device::cpu());
  for (size_t i = 0; i < node.operands.size(); ++i)
    node.visit.operand_views[i] = &node.tensors[i].layout();
  Program program;
  program.output(add_node(program, node), result);
  program.run(result.shape());
  return result;
}

}  // namespace

size_t lighten(std::span<const Operand> operands, size_t limit) {
  for (;;) {
    size_t total = 0;
    for (const Operand& operand : operands) total += weight_of(operand);
    if (total <= limit) return total;
    std::ranges::max_element(operands, {}, weight_of)->tensor()->data();
  }
}

void survey(std::span<const Operand> operands, int64_t numel, const Recorded* reader) {
  if (!reads_recorded(operands)) return;
  lighten(operands, Recorded::kMaxWeight);
  while (const Tensor* first = find_unfusable(operands, numel, reader)) first->data();
}

Value fuse(Program& program, const Tensor& operand) {
  if (operand.is_meta()) operand.data();  // Refuses it.

  return add_view(program, operand, operand.layout());
}

Tensor run_fused(Recorded& node) {
  survey(node.operands, count_elements(node.layout.shape), &node);
  return run_surveyed(node);
}

}  // namespace tensorlane
