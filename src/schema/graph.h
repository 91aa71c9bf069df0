// A typed graph of ops. Every cast and every change of rank is a node of its own.
#pragma once

#include <string>
#include <vector>

#include "shape/dims.h"
#include "types/promotion.h"

namespace tensorlane {

struct Node {
  std::string op;
  std::vector<size_t> inputs;  // Earlier nodes.
  ValueType type;
  Dims shape;
  std::string value = {};  // Of a scalar constant.
};

class Graph {
 public:
  /// These return the index of the node that has the result.
  size_t add(Node node);
  size_t cast(size_t node, DType dtype);

  /// Gives a node leading dims of size 1, up to this rank.
  size_t align(size_t node, size_t rank);

  /// Drops all but the first `count` nodes.
  void truncate(size_t count);

  const std::vector<Node>& nodes() const { return nodes_; }

 private:
  std::vector<Node> nodes_;
};

}  // namespace tensorlane
