#include "schema/reduction.h"

#include "types/promotion.h"

namespace tensorlane {

ReducedShape::ReducedShape(const Dims& input, const std::optional<Dims>& dims, bool keepdim) {
  const Dims chosen = dims ? wrap_dims(*dims, input.size()) : Dims();
  for (size_t dim = 0; dim < input.size(); ++dim) {
    const bool is_reduced = chosen.empty() || chosen.contains(static_cast<int64_t>(dim));
    kept.push_back(is_reduced ? 1 : input[dim]);
    reduces_last_dims &= is_reduced || reduced_sizes.empty();
    if (is_reduced) reduced_sizes.push_back(input[dim]);
    if (!is_reduced || keepdim) result.push_back(kept.back());
  }
}

DType sum_dtype(DType dtype) {
  if (dtype == DType::kBool) return default_int();
  if (kind(dtype) != Kind::kInteger) return dtype;
  return info(dtype).is_signed ? DType::kInt64 : DType::kUint64;
}

}  // namespace tensorlane
