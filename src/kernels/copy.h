// Copies between strided layouts. This header does not include Highway.
#pragma once

#include <cstddef>

namespace tensorlane::kernels {

inline constexpr size_t kCacheWays = 8;

/// Rows this many bytes apart evict each other once there are more than `kCacheWays` of them.
constexpr bool shares_cache_sets(ptrdiff_t row_stride) { return row_stride % 1024 == 0; }

/// A two-dimensional array in memory. Strides count bytes, and may be zero or negative.
template <class Byte>
struct Plane {
  Byte* data;
  ptrdiff_t row_stride;
  ptrdiff_t column_stride;

  Byte* at(size_t row, size_t column) const {
    // Unsigned arithmetic wraps, which is what a span of over 2 GiB needs in wasm32.
    return data + static_cast<ptrdiff_t>(row * static_cast<size_t>(row_stride) +
                                         column * static_cast<size_t>(column_stride));
  }

  Plane from(size_t row, size_t column) const {
    return {at(row, column), row_stride, column_stride};
  }
};

using SourcePlane = Plane<const std::byte>;
using TargetPlane = Plane<std::byte>;

/// Copies `rows` by `columns` elements between planes that do not overlap. It writes only those
/// elements, but may read up to `kStepBytes` past the source's.
void copy_plane(TargetPlane to, SourcePlane from, size_t rows, size_t columns, size_t itemsize);

}  // namespace tensorlane::kernels
