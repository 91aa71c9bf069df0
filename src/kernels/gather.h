// Reads and writes at computed places. This header does not include Highway.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/copy.h"
#include "types/dtype.h"

namespace tensorlane::kernels {

/// The indices that a dim takes, and how far apart in elements it lays them.
struct IndexRange {
  int64_t lowest;  // 0, or minus the size if indices may count from the end.
  int64_t size;
  int64_t stride;
};

/// Turns indices into offsets, in a padded array. Returns the position of the first index that is
/// out of range, or `count`. For int32 indices, the size must be one too.
size_t indices_to_offsets(int32_t* offsets, const int32_t* indices, size_t count, IndexRange range);
size_t indices_to_offsets(int32_t* offsets, const int64_t* indices, size_t count, IndexRange range);

/// Writes the position of each true value, into a padded array.
void true_positions(int32_t* positions, const bool* values, size_t count);

/// Element (row, column) of `dense` belongs to that of `indexed`, moved on by that of `offsets`.
struct IndexedTile {
  TargetPlane dense;
  TargetPlane indexed;
  SourcePlane offsets;
  size_t rows;
  size_t columns;
};

enum class Transfer : uint8_t { kGather, kScatter, kScatterAdd };

/// Works in row-major order. Adding takes any dtype but bool and the half floats.
void transfer(Transfer kind, const IndexedTile& tile, DType dtype);

}  // namespace tensorlane::kernels
