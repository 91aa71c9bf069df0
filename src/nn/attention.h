#pragma once

#include <optional>

#include "tensor/tensor.h"

namespace tensorlane::nn {

struct Attending {
  const Tensor* mask = nullptr;  // True where a key takes part, or floats to add to the scores.
  bool is_causal = false;
  std::optional<double> scale = std::nullopt;  // By default, 1 over the root of the query's size.
  bool groups_queries = false;  // Whether several heads of queries may share a head of keys.
};

/// softmax(scale query key^T + mask) value, for a query [..., L, E], a key [..., S, E] and a value
/// [..., S, V]. A query whose keys are all masked gives zeros.
Tensor scaled_dot_product_attention(const Tensor& query, const Tensor& key, const Tensor& value,
                                    const Attending& how = {});

}  // namespace tensorlane::nn
