// One axis of a separable filter, for pooling and resizing. This header does not include Highway.
#pragma once

#include <cstddef>
#include <cstdint>

#include "types/dtype.h"

namespace tensorlane::kernels {

/// The input lines that make one output line.
struct Window {
  uint32_t first;
  uint32_t count;
};

struct Filter {
  const Window* windows;
  size_t count;
  const std::byte* weights;  // A row for each window, none of them empty. Null for the maximum.
  size_t weight_stride;      // In bytes.
  size_t dilation;
};

/// Writes one line per window. Lines are `pitch` bytes apart, and `bytes` of each are used. The
/// dtype is float32 or float64. The maximum is NaN if any element is, and -inf if there are none.
void resample_lines(DType dtype, std::byte* out, const std::byte* in, size_t pitch, size_t bytes,
                    const Filter& filter);

/// Writes one row of a float32 image by both filters at once. Each window has one or two elements,
/// and two weights that sum to 1.
void blend_row(std::byte* out, const std::byte* in, size_t row_bytes, size_t pixel_bytes,
               const Filter& down, size_t row, Filter across);

}  // namespace tensorlane::kernels
