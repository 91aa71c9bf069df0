#include "ops/scan.h"

#include <algorithm>
#include <cstring>

#include "exec/copy.h"
#include "exec/slabs.h"
#include "kernels/kernel.h"
#include "kernels/scan.h"
#include "kernels/softmax.h"
#include "ops/to.h"
#include "ops/views.h"
#include "schema/reduction.h"
#include "schema/typing.h"

namespace tensorlane {
namespace {

using kernels::SoftmaxKind;

/// Runs a scan in the widest dtype of its kind, a block of rows at a time.
class Scan {
 public:
  static constexpr size_t kMaxColumns = 512;

  Scan(Op op, const Tensor& input, const Tensor& result, const Slabs& slabs)
      : op_(op),
        slabs_(slabs),
        from_(input.dtype()),
        wide_(widest_of_kind(from_)),
        to_(result.dtype()),
        source_(input.data()),
        target_(result.mutable_data()) {}

  void run(const Slabs::Part& part) const {
    // The block follows the last row of the one before it.
    alignas(kernels::kStepBytes)
        std::byte buffer[(kMaxColumns + kBlock) * kMaxItemsize + 2 * kernels::kStepBytes];
    const size_t row_bytes = part.columns * itemsize(wide_);
    std::byte* const block = buffer + kMaxColumns * kMaxItemsize;
    const size_t rows = part.slabs * slabs_.length;
    const size_t together = part.columns == slabs_.inner ? kBlock / part.columns : 1;
    for (size_t row = 0; row < rows; row += together) {
      const size_t count = std::min(together, rows - row);
      const size_t first = part.first + row * slabs_.inner;
      const kernels::Source source = {source_ + first * itemsize(from_), itemsize(from_)};
      kernels::cast_kernel(from_, wide_).run_padded(block, &source, count * part.columns);
      scan_rows(block, row, count, part.columns);
      const kernels::Source scanned = {block, itemsize(wide_)};
      kernels::cast_kernel(wide_, to_)
          .run(target_ + first * itemsize(to_), &scanned, count * part.columns);
      std::memcpy(block - row_bytes, block + (count - 1) * row_bytes, row_bytes);
    }
  }

 private:
  static constexpr size_t kBlock = 1024;

  static DType widest_of_kind(DType dtype) {
    if (kind(dtype) <= Kind::kInteger) return DType::kUint64;
    return kind(dtype) == Kind::kFloat ? DType::kFloat64 : DType::kComplex128;
  }

  /// The first row of each slab stays as it is.
  void scan_rows(std::byte* block, size_t first_row, size_t count, size_t columns) const {
    const size_t row_bytes = columns * itemsize(wide_);
    size_t position = first_row % slabs_.length;
    for (size_t row = 0; row < count; position = 0) {
      const size_t end = std::min(count, row + slabs_.length - position);
      if (position == 0) ++row;
      if (row < end)
        kernels::scan(op_, wide_, block + row * row_bytes, (end - row) * columns, columns);
      row = end;
    }
  }

  Op op_;
  Slabs slabs_;
  DType from_;
  DType wide_;
  DType to_;
  const std::byte* source_;
  std::byte* target_;
};

/// A float32 sum along a dim that is not the last needs no casts through a buffer.
void sum_down_slabs(const Slabs& slabs, const std::byte* source, std::byte* target) {
  const size_t row_bytes = slabs.inner * sizeof(float);
  size_t columns = kernels::kMaxRunningSums;
  while ((slabs.inner - 1) % columns + 1 < kernels::kMinRunningSums)
    columns -= kernels::kMinRunningSums;
  slabs.for_each_part(columns, false, [&](const Slabs::Part& part) {
    size_t first = part.first * sizeof(float);
    for (size_t slab = 0; slab < part.slabs; ++slab, first += slabs.length * row_bytes) {
      kernels::sum_down_columns(target + first, {source + first, static_cast<ptrdiff_t>(row_bytes),
                                                 slabs.length, part.columns});
    }
  });
}

Tensor scan(Op op, const Tensor& given, int64_t dim, std::optional<DType> dtype) {
  const size_t along = wrap_dim(dim, given.rank());
  Tensor result =
      Tensor::allocate(given.shape(), {dtype.value_or(sum_dtype(given.dtype()))}, given.device());
  if (!result.has_data()) return result;
  const Tensor input = contiguous_as(given, dtype.value_or(given.dtype()));
  const Slabs slabs(input.shape(), along);
  if (op == Op::kAdd && input.dtype() == DType::kFloat32 &&
      slabs.inner >= kernels::kMinRunningSums) {
    sum_down_slabs(slabs, input.data(), result.mutable_data());
    return result;
  }
  const Scan scan(op, input, result, slabs);
  slabs.for_each_part(Scan::kMaxColumns, true, [&](const Slabs::Part& part) { scan.run(part); });
  return result;
}

Tensor wide_softmax(SoftmaxKind kind, const Tensor& given, size_t dim, DType dtype) {
  const Tensor input = contiguous_as(given, dtype);
  Tensor result = Tensor::allocate(input.shape(), {dtype});
  const std::byte* const source = input.data();
  std::byte* const target = result.mutable_data();
  const Slabs slabs(input.shape(), dim);
  const size_t size = itemsize(dtype);
  const size_t slab_bytes = slabs.length * slabs.inner * size;
  slabs.for_each_part(kernels::kMaxAcrossBytes / size, true, [&](const Slabs::Part& part) {
    size_t first = part.first * size;
    if (slabs.inner == 1) {
      const kernels::Rows rows = {source + first, static_cast<ptrdiff_t>(slab_bytes), part.slabs,
                                  slabs.length};
      return kernels::softmax_along(kind, dtype, target + first, rows);
    }
    for (size_t slab = 0; slab < part.slabs; ++slab, first += slab_bytes) {
      const kernels::Rows rows = {source + first, static_cast<ptrdiff_t>(slabs.inner * size),
                                  slabs.length, part.columns};
      kernels::softmax_across(kind, dtype, target + first, rows);
    }
  });
  return result;
}

Tensor any_softmax(SoftmaxKind kind, const Tensor& given, int64_t dim, std::optional<DType> asked) {
  const size_t along = wrap_dim(dim, given.rank());
  const DType dtype = asked.value_or(float_valued(given.dtype()));
  require_class(dtype, TypeClass::kFloat);
  if (!given.has_data()) return Tensor::allocate(given.shape(), {dtype}, given.device());
  const Tensor input = asked ? cast(given, dtype) : given;

  // Rows too short to fill vectors are worth transposing, if the other way gives long ones.
  constexpr size_t kShort = 12;
  const Slabs slabs(input.shape(), along);
  const size_t row = slabs.inner == 1 ? slabs.length : slabs.inner;
  const size_t other_row = slabs.inner == 1 ? slabs.outer : slabs.length;
  if (row > kShort || other_row < 4 * kShort) {
    return cast(wide_softmax(kind, input, along, compute_dtype(dtype)), dtype);
  }
  const size_t moved = slabs.inner == 1 ? 0 : input.rank() - 1;
  const auto exchange = [&](const Tensor& tensor) {
    return transpose(tensor, dim, static_cast<int64_t>(moved));
  };
  return contiguous_as(exchange(wide_softmax(kind, exchange(input), moved, compute_dtype(dtype))),
                       dtype);
}

}  // namespace

Tensor cumsum(const Tensor& input, int64_t dim, std::optional<DType> dtype) {
  return scan(Op::kAdd, input, dim, dtype);
}

Tensor cumprod(const Tensor& input, int64_t dim, std::optional<DType> dtype) {
  return scan(Op::kMul, input, dim, dtype);
}

Tensor softmax(const Tensor& input, int64_t dim, std::optional<DType> dtype) {
  return any_softmax(SoftmaxKind::kPlain, input, dim, dtype);
}

Tensor log_softmax(const Tensor& input, int64_t dim, std::optional<DType> dtype) {
  return any_softmax(SoftmaxKind::kLogarithm, input, dim, dtype);
}

}  // namespace tensorlane
