#include "ops/tracer.h"

#include "base/text.h"

namespace tensorlane {

size_t Tracer::add_source(std::string_view op, const Tensor& like) {
  return graph_.add({std::string(op), {}, like.type(), like.shape()});
}

void Tracer::begin_op(std::string_view name, bool casts_inputs) {
  op_ = name;
  casts_inputs_ = casts_inputs;
  bindings_.clear();
  arguments_ = 0;
  is_opaque_ = false;
  first_node_ = graph_.nodes().size();
}

void Tracer::bind(const Tensor& tensor, size_t node) {
  bindings_.push_back({tensor, node});
  arguments_ = bindings_.size();
  first_node_ = graph_.nodes().size();
}

const Tracer::Binding* Tracer::find(const Tensor& tensor) const {
  for (size_t i = bindings_.size(); i-- > 0;) {
    if (bindings_[i].tensor.is_same(tensor)) return &bindings_[i];
  }
  return nullptr;
}

size_t Tracer::result_node(const Tensor& result) {
  const Binding* const made = find(result);
  if (made != nullptr && made >= bindings_.data() + arguments_ && !is_opaque_) return made->node;

  graph_.truncate(first_node_);
  while (bindings_.size() > arguments_) bindings_.pop_back();
  Node node = {std::string(op_), {}, result.type(), result.shape()};
  for (const Binding& argument : bindings_) {
    node.inputs.push_back(casts_inputs_ ? graph_.cast(argument.node, result.dtype())
                                        : argument.node);
  }
  const size_t index = graph_.add(std::move(node));
  bindings_.push_back({result, index});
  first_node_ = index + 1;
  is_opaque_ = false;
  return index;
}

size_t Tracer::load(const Operand& operand, DType dtype, size_t rank) {
  if (const Scalar* scalar = operand.scalar())
    return graph_.add({"constant", {}, {dtype}, Dims(rank, 1), join({*scalar})});
  const Tensor& tensor = *operand.tensor();
  const Binding* const known = find(tensor);
  is_opaque_ |= known == nullptr && tensor.is_meta();
  return graph_.align(
      graph_.cast(known != nullptr ? known->node : add_source("constant", tensor), dtype), rank);
}

void Tracer::add_elementwise(const ElementwiseCall& call, const Tensor& result, bool accumulates) {
  const OpInfo& row = info(call.op);
  const DType operating = call.typing.operating;
  Node node = {std::string(row.name), {}, {call.typing.natural, result.is_weak()}, result.shape()};
  for (const Operand& operand : call.operands) {
    const bool is_condition = node.inputs.empty() && row.operating == OperatingRule::kSelected;
    node.inputs.push_back(load(operand, is_condition ? DType::kBool : operating, result.rank()));
  }
  if (call.alpha != nullptr) {
    const size_t scaled = node.inputs[1];
    const size_t alpha = load(*call.alpha, operating, result.rank());
    node.inputs[1] =
        graph_.add({"mul", {scaled, alpha}, {operating}, graph_.nodes()[scaled].shape});
  }
  size_t last = graph_.cast(graph_.add(std::move(node)), result.dtype());
  if (accumulates)
    last =
        graph_.add({"add", {load(result, result.dtype(), 0), last}, result.type(), result.shape()});
  bindings_.push_back({result, last});
}

void Tracer::add_copy(const Tensor& source, const Tensor& copy) {
  // A copy that changes no dtype shows as the op that asked for it, if it is that op's result.
  if (source.type() != copy.type()) bindings_.push_back({copy, load(source, copy.dtype(), 0)});
}

}  // namespace tensorlane
