// Kernels that combine many elements into one. This header does not include Highway.
#pragma once

#include <cstddef>
#include <cstdint>

#include "schema/op.h"
#include "types/dtype.h"

namespace tensorlane::kernels {

enum class Fold : uint8_t {
  kSum,
  kSumOfSquares,
  kDeviations,     // The sums of x - center and of its square, as the parts of a complex number.
  kSumOfProducts,  // This and the next pair each row with another, and work only along rows.
  kSquaredDistance,
  kProduct,
  kMax,
  kMin,
};

/// At least one row, each a span of at least one element.
struct Rows {
  const std::byte* data;
  ptrdiff_t stride;  // In bytes.
  size_t count;
  size_t length;
  const std::byte* centers = nullptr;  // For deviations: one per result, in a padded buffer.
  const std::byte* others = nullptr;   // For pairs: the row that goes with the first.
  ptrdiff_t other_stride = 0;

  const std::byte* row(size_t index) const {
    return data + static_cast<ptrdiff_t>(index * static_cast<size_t>(stride));
  }
};

/// Narrow integers are summed in 32 bits, which hold this many of them.
inline constexpr size_t kMaxNarrowSum = size_t{1} << 15;

/// The most bytes of results that one call of `across`, or of a fold of pairs, may have.
inline constexpr size_t kMaxAcrossBytes = 4096;

/// Both ways combine pairwise, above runs of at most 16 elements.
struct FoldKernel {
  /// Writes one result per row.
  void (*along)(std::byte* out, const Rows& rows) = nullptr;
  void (*across_few)(std::byte* out, const Rows& rows) = nullptr;
  DType source = DType::kBool;
  DType result = DType::kBool;
  Op merge = Op::kAdd;  // Combines two results.

  /// Writes one result per column, into a padded buffer.
  void across(std::byte* out, const Rows& rows) const;
};

/// The kernel for elements of `dtype`, which must first be cast to its `source`. Bools count as
/// uint8. The fold must be defined for the dtype.
const FoldKernel& fold_kernel(Fold fold, DType dtype);

}  // namespace tensorlane::kernels
