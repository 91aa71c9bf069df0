#include "schema/graph.h"

#include <utility>

namespace tensorlane {

size_t Graph::add(Node node) {
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

size_t Graph::cast(size_t node, DType dtype) {
  return nodes_[node].type.dtype == dtype ? node
                                          : add({"cast", {node}, {dtype}, nodes_[node].shape});
}

size_t Graph::align(size_t node, size_t rank) {
  Dims shape = nodes_[node].shape;
  if (shape.size() >= rank) return node;
  while (shape.size() < rank) shape.insert(0, 1);
  return add({"alignRank", {node}, nodes_[node].type, shape});
}

void Graph::truncate(size_t count) {
  while (nodes_.size() > count) nodes_.pop_back();
}

}  // namespace tensorlane
