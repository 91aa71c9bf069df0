// A fold finds the extreme, and a search of the block that holds it finds its place.
#include "ops/arg_extreme.h"

#include <algorithm>
#include <cstring>

#include "exec/copy.h"
#include "exec/slabs.h"
#include "kernels/find.h"
#include "ops/reduction.h"
#include "ops/views.h"
#include "schema/typing.h"

namespace tensorlane {
namespace {

using kernels::FoldKernel;
using kernels::kMaxAcrossBytes;
using kernels::kStepBytes;
using kernels::Rows;

constexpr size_t kBlockLength = 1024;
constexpr size_t kMaxBlocks = kMaxAcrossBytes / sizeof(double);

/// Writes the extreme of one long row to `value`, and returns its position.
uint32_t find_in_long_row(const FoldKernel& fold, const std::byte* row, size_t length,
                          std::byte* value) {
  const size_t size = itemsize(fold.source);
  uint32_t position = 0;
  if (length <= kBlockLength) {
    fold.along(value, {row, 0, 1, length});
    kernels::find_along(&position, {row, 0, 1, length}, value, fold.source);
    return position;
  }
  const size_t block = std::max(kBlockLength, divide_rounding_up(length, kMaxBlocks));
  const size_t whole = length / block;
  alignas(kStepBytes) std::byte extremes[kMaxAcrossBytes + kStepBytes];
  fold.along(extremes, {row, static_cast<ptrdiff_t>(block * size), whole, block});
  if (length % block != 0) {
    fold.along(extremes + whole * size, {row + whole * block * size, 0, 1, length % block});
  }
  const size_t first =
      block * find_in_long_row(fold, extremes, divide_rounding_up(length, block), value);
  kernels::find_along(&position, {row + first * size, 0, 1, length - first}, value, fold.source);
  return static_cast<uint32_t>(first + position);
}

void find_in_rows(const FoldKernel& fold, const Rows& rows, std::byte* values,
                  uint32_t* positions) {
  const size_t size = itemsize(fold.source);
  if (rows.length > kBlockLength) {
    for (size_t row = 0; row < rows.count; ++row) {
      positions[row] = find_in_long_row(fold, rows.row(row), rows.length, values + row * size);
    }
    return;
  }
  const size_t together = 2 * kBlockLength / rows.length;
  for (size_t row = 0; row < rows.count; row += together) {
    const Rows some = {rows.row(row), rows.stride, std::min(together, rows.count - row),
                       rows.length};
    fold.along(values + row * size, some);
    kernels::find_along(positions + row, some, values + row * size, fold.source);
  }
}

void find_in_columns(const FoldKernel& fold, const Rows& rows, std::byte* values,
                     std::byte* positions) {
  alignas(kStepBytes) std::byte extremes[kMaxAcrossBytes + kStepBytes];
  alignas(kStepBytes) std::byte found[kMaxAcrossBytes + kStepBytes];
  fold.across(extremes, rows);
  kernels::find_across(found, rows, extremes, fold.source);
  std::memcpy(values, extremes, rows.length * itemsize(fold.source));
  std::memcpy(positions, found, rows.length * itemsize(fold.source));
}

/// The results have `kept` as their shape, and dtypes that may be wider than they need be.
ValuesAndIndices find_in_slabs(Fold kind, const Tensor& given, size_t dim, const Dims& kept) {
  const Slabs slabs(given.shape(), dim);
  const bool along = slabs.inner == 1;
  const DType dtype = compute_dtype(given.dtype());
  const FoldKernel& fold =
      kernels::fold_kernel(kind, along || itemsize(dtype) >= 4 ? dtype : DType::kInt32);
  const Tensor input = contiguous_as(given, fold.source);
  const size_t size = itemsize(fold.source);
  const DType position_dtype = along || size == 4 ? DType::kInt32 : DType::kInt64;

  ValuesAndIndices found = {Tensor::allocate(kept, {fold.source}),
                            Tensor::allocate(kept, {position_dtype})};
  const std::byte* const data = input.data();
  std::byte* const values = found.values.mutable_data();
  std::byte* const positions = found.indices.mutable_data();
  const size_t slab_bytes = slabs.length * slabs.inner * size;
  slabs.for_each_part(kMaxAcrossBytes / size, false, [&](const Slabs::Part& part) {
    const std::byte* const first = data + part.first * size;
    if (along) {
      return find_in_rows(
          fold, {first, static_cast<ptrdiff_t>(slab_bytes), part.slabs, slabs.length},
          values + part.line * size, reinterpret_cast<uint32_t*>(positions) + part.line);
    }
    for (size_t slab = 0; slab < part.slabs; ++slab) {
      const size_t offset = (part.line + slab * slabs.inner) * size;
      const Rows rows = {first + slab * slab_bytes, static_cast<ptrdiff_t>(slabs.inner * size),
                         slabs.length, part.columns};
      find_in_columns(fold, rows, values + offset, positions + offset);
    }
  });
  return found;
}

/// Whether the dim should be made the last, since it is so in memory or too few elements follow it.
bool runs_better_along(const Tensor& input, size_t dim) {
  if (dim + 1 >= input.rank()) return false;
  return input.strides()[dim] == 1 ||
         (Slabs(input.shape(), dim).inner < 8 && input.shape()[dim] >= 32);
}

}  // namespace

ValuesAndIndices find_extreme(Extreme extreme, const Tensor& input, std::optional<int64_t> dim,
                              bool keepdim) {
  require_class(input.dtype(), TypeClass::kOrd, Bools::kTakesBool);
  const ReduceOptions options = {dim ? std::optional(Dims{*dim}) : std::nullopt, keepdim};
  const Reduction reduction(input, options);
  reduction.require_elements();
  if (!reduction.has_data()) {
    return {reduction.constant(0, input.dtype()), reduction.constant(0, default_int())};
  }
  Tensor lines = dim ? input : reshape(input, {-1});
  size_t along = dim ? wrap_dim(*dim, input.rank()) : 0;
  if (runs_better_along(lines, along)) {
    lines = movedim(lines, {static_cast<int64_t>(along)}, {-1});
    along = lines.rank() - 1;
  }
  const Fold fold = extreme == Extreme::kLargest ? Fold::kMax : Fold::kMin;
  const ValuesAndIndices found =
      find_in_slabs(fold, lines, along, {input.numel() / reduction.count()});
  return {reduction.finish(found.values, input.dtype()),
          reduction.finish(found.indices, default_int())};
}

}  // namespace tensorlane
