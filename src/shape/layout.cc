#include "shape/layout.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "base/error.h"
#include "shape/symbols.h"

namespace tensorlane {
namespace {

/// Dims, from the one that varies fastest in memory to the slowest.
using DimOrder = InlineVector<uint8_t, kMaxRank>;

DimOrder row_major_order(size_t rank) {
  DimOrder order;
  for (size_t dim = rank; dim-- > 0;) order.push_back(static_cast<uint8_t>(dim));
  return order;
}

Dims strides_in_order(const Dims& shape, const DimOrder& order) {
  Dims strides = shape;
  int64_t stride = 1;
  for (const uint8_t dim : order) {
    strides[dim] = stride;
    stride *= std::max<int64_t>(shape[dim], 1);
  }
  return strides;
}

size_t required_rank(MemoryFormat format) { return format == MemoryFormat::kChannelsLast ? 4 : 5; }

/// Positive if dim `a` belongs outside dim `b`, negative if inside, and 0 if nothing tells.
int compare_dims(size_t a, size_t b, const Dims& shape, std::span<const Layout* const> layouts) {
  for (const Layout* layout : layouts) {
    const auto stride = [&](size_t dim) -> int64_t {
      const size_t leading = shape.size() - layout->rank();
      const bool broadcast = dim < leading || layout->shape[dim - leading] != shape[dim];
      return broadcast ? 0 : std::abs(layout->strides[dim - leading]);
    };
    if (stride(a) == 0 || stride(b) == 0) continue;
    if (stride(a) != stride(b)) return stride(a) > stride(b) ? 1 : -1;
    if (shape[a] > shape[b]) return 1;
  }
  return 0;
}

/// The dims of several elements, by increasing magnitude of stride.
DimOrder order_by_stride(const Layout& layout) {
  DimOrder order;
  for (size_t dim = layout.rank(); dim-- > 0;) {
    if (layout.shape[dim] < 2) continue;
    size_t at = order.size();
    while (at > 0 && std::abs(layout.strides[order[at - 1]]) > std::abs(layout.strides[dim])) --at;
    order.insert(at, static_cast<uint8_t>(dim));
  }
  return order;
}

}  // namespace

void Layout::push_dim(int64_t size, int64_t stride) {
  require_rank(rank() + 1);
  shape.push_back(size);
  strides.push_back(stride);
}

void Layout::erase_dim(size_t dim) {
  shape.erase(dim);
  strides.erase(dim);
}

Layout contiguous_layout(const Dims& shape) {
  Layout layout;
  layout.assign_contiguous(shape);
  return layout;
}

Dims contiguous_strides(const Dims& shape) { return contiguous_layout(shape).strides; }

Dims format_strides(const Dims& shape, MemoryFormat format) {
  if (format == MemoryFormat::kPreserve) range_error({"expected a format other than ", format});
  if (format == MemoryFormat::kContiguous) return contiguous_strides(shape);
  if (shape.size() != required_rank(format)) {
    range_error({format, " needs ", required_rank(format), " dims, got the shape ", shape});
  }
  constexpr uint8_t kChannelDim = 1;
  DimOrder order = row_major_order(shape.size());
  order.erase(shape.size() - 1 - kChannelDim);
  order.insert(0, kChannelDim);
  return strides_in_order(shape, order);
}

Dims dense_strides_like(const Dims& shape, std::span<const Layout* const> layouts) {
  // An insertion sort, since the order is partial: a dim moves past those that it cannot rank.
  DimOrder order = row_major_order(shape.size());
  for (size_t next = 1; next < order.size(); ++next) {
    size_t moving = next;
    for (size_t earlier = next; earlier-- > 0;) {
      const int comparison = compare_dims(order[earlier], order[moving], shape, layouts);
      if (comparison < 0) break;
      if (comparison > 0) {
        std::swap(order[earlier], order[moving]);
        moving = earlier;
      }
    }
  }
  return strides_in_order(shape, order);
}

Dims copy_strides(const Layout& source, MemoryFormat format) {
  if (format != MemoryFormat::kPreserve) return format_strides(source.shape, format);
  if (is_dense(source)) return source.strides;
  const Layout* const layouts[] = {&source};
  return dense_strides_like(source.shape, layouts);
}

std::optional<Dims> view_strides(const Layout& source, const Dims& shape) {
  Dims strides = contiguous_strides(shape);
  if (is_contiguous(source)) return strides;

  // From the innermost dim outwards, each new dim takes its elements out of a run of evenly
  // spaced ones, which grows by the next source dim for as long as the spacing allows.
  size_t source_dim = source.rank();
  int64_t run_length = 1;
  int64_t run_stride = 1;
  for (size_t dim = shape.size(); dim-- > 0;) {
    while (run_length % shape[dim] != 0) {
      --source_dim;
      if (source.shape[source_dim] == 1) continue;
      if (run_length == 1) run_stride = source.strides[source_dim];
      if (source.strides[source_dim] != run_stride * run_length) return std::nullopt;
      run_length *= source.shape[source_dim];
    }
    strides[dim] = run_stride;
    run_stride *= shape[dim];
    run_length /= shape[dim];
  }
  return strides;
}

bool is_contiguous(const Layout& layout) {
  int64_t expected = 1;
  bool in_order = true;
  for (size_t dim = layout.rank(); dim-- > 0;) {
    if (is_symbol(layout.shape[dim])) return true;
    in_order &= layout.shape[dim] == 1 || layout.strides[dim] == expected;
    expected *= layout.shape[dim];
  }
  return in_order || expected == 0;
}

bool is_contiguous(const Layout& layout, MemoryFormat format) {
  if (format <= MemoryFormat::kContiguous) return is_contiguous(layout);
  if (layout.rank() != required_rank(format)) return false;
  const Dims expected = format_strides(layout.shape, format);
  for (size_t dim = 0; dim < layout.rank(); ++dim) {
    if (layout.shape[dim] != 1 && layout.strides[dim] != expected[dim]) return false;
  }
  return true;
}

bool is_dense(const Layout& layout) {
  if (is_contiguous(layout)) return true;
  int64_t expected = 1;
  for (const uint8_t dim : order_by_stride(layout)) {
    if (layout.strides[dim] != expected) return false;
    expected *= layout.shape[dim];
  }
  return true;
}

bool is_expanded(const Layout& layout) {
  for (size_t dim = 0; dim < layout.rank(); ++dim) {
    if (layout.shape[dim] > 1 && layout.strides[dim] == 0) return true;
  }
  return false;
}

bool may_overlap_itself(const Layout& layout) {
  int64_t inner_span = 0;
  for (const uint8_t dim : order_by_stride(layout)) {
    const int64_t step = std::abs(layout.strides[dim]);
    if (step <= inner_span) return true;
    inner_span += step * (layout.shape[dim] - 1);
  }
  return false;
}

Extent extent(const Layout& layout) {
  Extent span{layout.offset, layout.offset};
  for (size_t dim = 0; dim < layout.rank(); ++dim) {
    const int64_t reach = layout.strides[dim] * (layout.shape[dim] - 1);
    (reach < 0 ? span.first : span.last) += reach;
  }
  return span;
}

void append_text(std::string& text, MemoryFormat format) {
  constexpr std::string_view kNames[] = {"preserveFormat", "contiguousFormat", "channelsLast",
                                         "channelsLast3d"};
  text += kNames[static_cast<size_t>(format)];
}

}  // namespace tensorlane
