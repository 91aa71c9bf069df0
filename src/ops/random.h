// Random tensors. A seed gives the same values on every platform and for any number of threads.
// A call that throws, or makes no data, leaves its generator as it was.
#pragma once

#include <cstdint>

#include "ops/creation.h"

namespace tensorlane {

struct Generator {
  uint64_t seed = 0;
  uint64_t counter = 0;
};

/// Uniform in [0, 1), for each part of a complex number.
Tensor rand(const Dims& shape, Generator& generator, const CreationOptions& options = {});

/// Normal, with mean 0 and variance 1.
Tensor randn(const Dims& shape, Generator& generator, const CreationOptions& options = {});

/// Integers from `low` up to but not including `high`.
Tensor randint(const Scalar& low, const Scalar& high, const Dims& shape, Generator& generator,
               const CreationOptions& options = {});

Tensor randperm(int64_t count, Generator& generator, const CreationOptions& options = {});

/// Indices drawn from a vector of weights, or from each row of a matrix of them.
Tensor multinomial(const Tensor& weights, int64_t samples, bool replacement, Generator& generator);

}  // namespace tensorlane
