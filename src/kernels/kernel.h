// What the engine sees of the elementwise kernels. This header does not include Highway.
#pragma once

#include <cstddef>
#include <cstdint>

#include "schema/op.h"
#include "types/dtype.h"

namespace tensorlane::kernels {

/// A kernel works in whole steps of at most this many bytes per operand. It may therefore read
/// this far past the end of a span, and every storage and buffer is padded to allow that.
inline constexpr size_t kStepBytes = 64;

/// A contiguous span of elements, or one value repeated over `kStepBytes`.
struct Source {
  const std::byte* data;
  size_t stride;  // The itemsize, or 0 for a repeated value.
};

/// A cost is about how many times as long as in an addition an element takes.
inline constexpr uint8_t kDivisionCost = 3;
inline constexpr uint8_t kTranscendentalCost = 8;

/// Rows of at least one step, each of which meets one value. Strides are in bytes.
struct RowsWithValues {
  std::byte* out;
  const std::byte* rows;
  const std::byte* values;
  ptrdiff_t out_stride;
  ptrdiff_t row_stride;
  ptrdiff_t value_stride;
  size_t count;
  size_t length;
};

struct Kernel {
  /// Computes `steps` whole steps. `out` may be the same span as a source of the same itemsize.
  void (*run_steps)(std::byte* out, const Source* sources, size_t steps) = nullptr;
  uint8_t step_log2 = 0;  // A step has 2^step_log2 elements.
  uint8_t arity = 0;
  uint8_t out_itemsize = 0;
  uint8_t cost = 1;
  /// Optional, for two operands, with the value as the second. `out` may be the same as the rows.
  void (*run_rows)(const RowsWithValues& work) = nullptr;

  explicit operator bool() const { return run_steps != nullptr; }

  bool is_costly() const { return cost >= kDivisionCost; }

  /// Writes exactly `count` elements.
  void run(std::byte* out, const Source* sources, size_t count) const;

  /// Writes at least `count` elements, into a padded buffer.
  void run_padded(std::byte* out, const Source* sources, size_t count) const {
    run_steps(out, sources, (count + (size_t{1} << step_log2) - 1) >> step_log2);
  }
};

/// The kernel for operands of this dtype. It is empty where the op works in a wider dtype: half
/// floats in float32, complex64 in complex128, and narrow integers in int32.
const Kernel& op_kernel(Op op, DType dtype);

/// The cast between two dtypes, or a copy if they are equal. It is empty between a complex dtype
/// and a real one other than bool or the dtype of its parts, through which that cast must go.
const Kernel& cast_kernel(DType from, DType to);

/// Whether any of `count` integers lies outside a range that starts at `first` and holds
/// `span + 1` values. The range may wrap around, so "all but zero" is one. Both bounds point to
/// repeated values.
bool any_outside(Source values, size_t itemsize, const std::byte* first, const std::byte* span,
                 size_t count);

/// Fills `kStepBytes` with copies of one element.
void repeat_element(std::byte* out, const std::byte* element, size_t itemsize);

}  // namespace tensorlane::kernels
