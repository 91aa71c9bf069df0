// Where a tensor's elements lie in its storage.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "shape/dims.h"

namespace tensorlane {

enum class MemoryFormat : uint8_t { kPreserve, kContiguous, kChannelsLast, kChannelsLast3d };

/// Strides and the offset count elements. A stride may be zero or negative.
struct Layout {
  Dims shape;
  Dims strides;
  int64_t offset = 0;

  size_t rank() const { return shape.size(); }

  /// Makes this the row-major layout of a shape, which must not be its own.
  void assign_contiguous(const Dims& sizes) {
    shape.resize_uninitialized(sizes.size());
    strides.resize_uninitialized(sizes.size());
    offset = 0;
    int64_t stride = 1;
    for (size_t dim = sizes.size(); dim-- > 0;) {
      shape[dim] = sizes[dim];
      strides[dim] = stride;
      stride *= std::max<int64_t>(sizes[dim], 1);
    }
  }

  void push_dim(int64_t size, int64_t stride);
  void erase_dim(size_t dim);

  /// The stride along `dim` of a result with `result_rank` dims to which this one is broadcast.
  int64_t broadcast_stride(size_t dim, size_t result_rank) const {
    const size_t leading = result_rank - rank();
    return dim < leading || shape[dim - leading] == 1 ? 0 : strides[dim - leading];
  }

  bool operator==(const Layout&) const = default;
};

Dims contiguous_strides(const Dims& shape);
Layout contiguous_layout(const Dims& shape);

/// Strides in an explicit format. Throws if the format needs another rank.
Dims format_strides(const Dims& shape, MemoryFormat format);

/// Dense strides for `shape` whose dims are ordered in memory like those of the given layouts,
/// of which earlier ones win. These are the strides that PyTorch gives an elementwise result.
Dims dense_strides_like(const Dims& shape, std::span<const Layout* const> layouts);

/// The strides that PyTorch gives a copy of `source` in this format.
Dims copy_strides(const Layout& source, MemoryFormat format);

/// The strides that show the same elements in a new shape, if there are any.
std::optional<Dims> view_strides(const Layout& source, const Dims& shape);

bool is_contiguous(const Layout& layout);
bool is_contiguous(const Layout& layout, MemoryFormat format);

/// Whether the elements fill a span of memory exactly once, in some order of the dims.
bool is_dense(const Layout& layout);

/// Whether a dim of several elements has stride 0.
bool is_expanded(const Layout& layout);

/// False only if no two elements share an address.
bool may_overlap_itself(const Layout& layout);

/// The lowest and highest position of any element. The layout must not be empty.
struct Extent {
  int64_t first;
  int64_t last;
};
Extent extent(const Layout& layout);

void append_text(std::string& text, MemoryFormat format);

}  // namespace tensorlane
