// PyTorch's ops on index tensors. They take no negative index, and check all before they write.
#pragma once

#include "exec/selection.h"
#include "tensor/operand.h"

namespace tensorlane {

/// `result[i][j] = input[index[i][j]][j]` for dim 0, and likewise for the others.
Tensor gather(const Tensor& input, int64_t dim, const Tensor& index);

/// The reverse of `gather`: `target[index[i][j]][j] = source[i][j]`, or `+=`.
void scatter_into(const Tensor& target, int64_t dim, const Tensor& index, const Operand& source,
                  Store store);

Tensor index_select(const Tensor& input, int64_t dim, const Tensor& index);

/// A vector of the elements where the mask holds. The two are broadcast together.
Tensor masked_select(const Tensor& input, const Tensor& mask);

/// A row of indices for each nonzero element.
Tensor nonzero(const Tensor& input);

/// A row of indices into `shape` for each of these row-major positions, in their dtype.
Tensor unravel(const Tensor& positions, const Dims& shape);

}  // namespace tensorlane
