// Builds a typed graph from ops that run on `meta`, by the very rules that they use eagerly.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "exec/lowering.h"
#include "schema/graph.h"

namespace tensorlane {

/// The caller brackets each op with `begin_op`, a `bind` for each tensor that it gets, and a
/// `result_node` for each that it returns. An op made only of elementwise ops and casts appears as
/// those, and any other as one node.
class Tracer {
 public:
  /// The tracer to which ops report, or null.
  static Tracer* current() { return current_; }
  static void set_current(Tracer* tracer) { current_ = tracer; }

  const Graph& graph() const { return graph_; }

  /// A node without inputs.
  size_t add_source(std::string_view op, const Tensor& like);

  /// `casts_inputs` tells whether the op computes in the dtype of its result.
  void begin_op(std::string_view name, bool casts_inputs);
  void bind(const Tensor& tensor, size_t node);
  size_t result_node(const Tensor& result);

  void add_elementwise(const ElementwiseCall& call, const Tensor& result, bool accumulates);
  void add_copy(const Tensor& source, const Tensor& copy);

 private:
  struct Binding {
    Tensor tensor;
    size_t node;
  };

  const Binding* find(const Tensor& tensor) const;
  size_t load(const Operand& operand, DType dtype, size_t rank);

  static inline Tracer* current_ = nullptr;

  Graph graph_;
  std::string_view op_;
  bool casts_inputs_ = false;
  std::vector<Binding> bindings_;  // The op's arguments, and then what it has made.
  size_t arguments_ = 0;
  size_t first_node_ = 0;   // Of those that the op has added.
  bool is_opaque_ = false;  // Whether it has used a tensor that no node stands for.
};

}  // namespace tensorlane
