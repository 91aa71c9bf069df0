// Matrix products. This header does not include Highway.
#pragma once

#include <cstddef>

#include "kernels/copy.h"
#include "types/dtype.h"

namespace tensorlane::kernels {

struct Matrix {
  SourcePlane plane;
  DType dtype;

  Matrix from(size_t row, size_t column) const { return {plane.from(row, column), dtype}; }
  Matrix transposed() const { return {{plane.data, plane.column_stride, plane.row_stride}, dtype}; }
  bool has_span_rows() const {
    return plane.column_stride == static_cast<ptrdiff_t>(itemsize(dtype));
  }
};

/// C = A B, or C += A B, where A is `rows` by `depth` and B is `depth` by `columns`, none of them
/// 0. The inputs are real, and are cast as they are read. C overlaps neither.
struct Product {
  Matrix a;
  Matrix b;
  std::byte* c;  // Its rows are spans.
  ptrdiff_t c_stride;
  DType dtype;  // Of C: uint32, uint64, float32 or float64.
  size_t rows;
  size_t depth;
  size_t columns;
  bool accumulates = false;

  /// The part that computes some rows and columns of C.
  Product block(size_t row, size_t column, size_t most_rows, size_t most_columns) const;
};

/// Keeps up to 450 KiB of scratch on the stack.
void multiply_packed(const Product& product);

/// For a product with so few rows or columns that packing the other matrix would not pay.
bool suits_vectors(const Product& product);
void multiply_by_vectors(const Product& product);

/// Products of one shape, whose matrices are these many bytes apart.
struct Batch {
  size_t count = 1;
  ptrdiff_t a_stride = 0;
  ptrdiff_t b_stride = 0;
  ptrdiff_t c_stride = 0;
};

/// For float32 with a B of at most 4 by 4, such as a transform of points or colours.
bool suits_registers(const Product& product);
void multiply_in_registers(const Product& first, const Batch& batch = {});

}  // namespace tensorlane::kernels
