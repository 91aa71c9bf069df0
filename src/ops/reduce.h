// Ops that combine the elements along some dims.
#pragma once

#include <optional>

#include "ops/destination.h"
#include "tensor/tensor.h"

namespace tensorlane {

struct ReduceOptions {
  std::optional<Dims> dims = std::nullopt;  // Absent or empty for all.
  bool keepdim = false;
  std::optional<DType> dtype = std::nullopt;  // What the input is cast to first.
  Destination destination = {};
};

Tensor sum(const Tensor& input, const ReduceOptions& options = {});
Tensor prod(const Tensor& input, const ReduceOptions& options = {});
Tensor mean(const Tensor& input, const ReduceOptions& options = {});
Tensor amax(const Tensor& input, const ReduceOptions& options = {});
Tensor amin(const Tensor& input, const ReduceOptions& options = {});
Tensor all(const Tensor& input, const ReduceOptions& options = {});
Tensor any(const Tensor& input, const ReduceOptions& options = {});
Tensor count_nonzero(const Tensor& input, const ReduceOptions& options = {});
Tensor logsumexp(const Tensor& input, const ReduceOptions& options = {});

/// The squared deviations are summed, and divided by their number less `correction`.
Tensor variance(const Tensor& input, double correction, const ReduceOptions& options = {});
Tensor standard_deviation(const Tensor& input, double correction,
                          const ReduceOptions& options = {});

}  // namespace tensorlane
