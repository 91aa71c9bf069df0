// A block of B is packed into panels two vectors wide, and stays in the L2 cache. Four rows of A at
// a time stay in the L1 cache while they meet every panel.
#include "kernels/gemm.h"

#include <algorithm>
#include <array>

#include "base/checked.h"
#include "kernels/functors/arithmetic.h"

namespace tensorlane::kernels {
namespace {

constexpr size_t kTileRows = 4;
constexpr size_t kPanelBytes = 2 * kVectorBytes;
constexpr size_t kMaxDepth = 384;
constexpr size_t kBlockBytes = size_t{256} << 10;
constexpr size_t kGatheredRows = 16;

/// Up to `kTileRows` rows of A against a packed block of B.
struct Strip {
  const std::byte* a;
  ptrdiff_t a_stride;
  const std::byte* panels;
  std::byte* c;
  ptrdiff_t c_stride;
  size_t rows;
  size_t depth;
  size_t columns;
  bool accumulates;
};

template <class T>
HWY_NOINLINE void multiply_strip(const Strip& given) {
  const Strip strip = given;
  // Missing rows repeat the last one, and their sums are dropped.
  std::array<const std::byte*, kTileRows> a;
  for (size_t row = 0; row < kTileRows; ++row)
    a[row] = SourcePlane{strip.a, strip.a_stride, 0}.at(std::min(row, strip.rows - 1), 0);

  const std::byte* panel = strip.panels;
  const size_t row_bytes = strip.columns * sizeof(T);
  const size_t depth_bytes = strip.depth * sizeof(T);
  for (size_t column = 0; column < row_bytes; column += kPanelBytes) {
    std::array<std::array<Vec<T>, 2>, kTileRows> sums;
    for (auto& row : sums) row.fill(hn::Zero(Tag<T>()));
    const auto step = [&](size_t k, size_t ahead) TENSORLANE_INLINE_LAMBDA {
      const Vec<T> left = load_bytes<T>(panel + ahead * kPanelBytes);
      const Vec<T> right = load_bytes<T>(panel + ahead * kPanelBytes + kVectorBytes);
      for (size_t row = 0; row < kTileRows; ++row) {
        const Vec<T> factor = splat(reinterpret_cast<const T*>(a[row] + k)[ahead]);
        sums[row][0] += functors::Mul()(factor, left);
        sums[row][1] += functors::Mul()(factor, right);
      }
    };
    constexpr size_t kUnroll = std::is_floating_point_v<T> ? 4 : 1;
    size_t k = 0;
    HWY_UNROLL(1)
    for (; k + kUnroll * sizeof(T) <= depth_bytes;
         k += kUnroll * sizeof(T), panel += kUnroll * kPanelBytes) {
      HWY_UNROLL(4)
      for (size_t ahead = 0; ahead < kUnroll; ++ahead) step(k, ahead);
    }
    HWY_UNROLL(1)
    for (; kUnroll > 1 && k < depth_bytes; k += sizeof(T), panel += kPanelBytes) step(k, 0);

    HWY_UNROLL(4)
    for (size_t row = 0; row < kTileRows; ++row) {
      if (row >= strip.rows) break;
      std::byte* const c = TargetPlane{strip.c, strip.c_stride, 1}.at(row, column);
      if (strip.accumulates) {
        sums[row][0] += load_bytes<T>(c);
        sums[row][1] += load_bytes<T>(c + kVectorBytes);
      }
      if (column + kPanelBytes <= row_bytes) {
        store_bytes(sums[row][0], c);
        store_bytes(sums[row][1], c + kVectorBytes);
      } else {
        store_first(as<uint8_t>(sums[row][0]), as<uint8_t>(sums[row][1]), c, row_bytes - column);
      }
    }
  }
}

/// Gathers a part of a matrix into dense rows `pitch` elements apart, in the dtype `to`.
void gather(std::byte* out, DType to, size_t pitch, const Matrix& from, size_t rows,
            size_t columns) {
  const size_t size = itemsize(from.dtype);
  alignas(kStepBytes) std::byte raw[kGatheredRows * kMaxDepth * sizeof(double) + kStepBytes];
  std::byte* const gathered = from.dtype == to ? out : raw;
  // Unused lanes must not hold subnormals, which some processors multiply slowly.
  for (size_t i = 0; columns < pitch && i < rows * pitch * size; i += kVectorBytes) {
    store_bytes(hn::Zero(Tag<uint8_t>()), gathered + i);
  }
  copy_plane({gathered, static_cast<ptrdiff_t>(pitch * size), static_cast<ptrdiff_t>(size)},
             from.plane, rows, columns, size);
  const Source source = {raw, size};
  if (from.dtype != to) cast_kernel(from.dtype, to).run_padded(out, &source, rows * pitch);
}

void pack_panels(std::byte* panels, DType dtype, const Matrix& b, size_t depth, size_t columns) {
  const size_t size = itemsize(dtype);
  const size_t width = kPanelBytes / size;
  size_t column = 0;
  if (b.plane.column_stride == static_cast<ptrdiff_t>(itemsize(b.dtype)) && columns >= width) {
    // Reading B in order matters more than writing the panels so.
    column = columns / width * width;
    alignas(kStepBytes) std::byte widened[kBlockBytes / 64 + kStepBytes];
    for (size_t k = 0; k < depth; ++k) {
      const std::byte* row = b.plane.at(k, 0);
      if (b.dtype != dtype) {
        const Source source = {row, itemsize(b.dtype)};
        cast_kernel(b.dtype, dtype).run_padded(widened, &source, column);
        row = widened;
      }
      std::byte* out = panels + k * kPanelBytes;
      for (size_t i = 0; i < column * size; i += kPanelBytes, out += depth * kPanelBytes) {
        store_bytes(load_bytes(row + i), out);
        store_bytes(load_bytes(row + i + kVectorBytes), out + kVectorBytes);
      }
    }
  }
  for (; column < columns; column += width) {
    gather(panels + column * size * depth, dtype, width, b.from(0, column), depth,
           std::min(width, columns - column));
  }
}

void multiply_block(const Product& product, const std::byte* panels) {
  const auto multiply = product.dtype == DType::kFloat32   ? multiply_strip<float>
                        : product.dtype == DType::kFloat64 ? multiply_strip<double>
                        : product.dtype == DType::kUint32  ? multiply_strip<uint32_t>
                                                           : multiply_strip<uint64_t>;
  const size_t size = itemsize(product.dtype);
  const bool reads_in_place = product.a.dtype == product.dtype &&
                              product.a.plane.column_stride == static_cast<ptrdiff_t>(size);
  alignas(kStepBytes) std::byte gathered[kGatheredRows * kMaxDepth * sizeof(double) + kStepBytes];
  for (size_t first = 0; first < product.rows; first += kGatheredRows) {
    const size_t rows = std::min(kGatheredRows, product.rows - first);
    SourcePlane a = product.a.plane.from(first, 0);
    if (!reads_in_place) {
      gather(gathered, product.dtype, product.depth, {a, product.a.dtype}, rows, product.depth);
      a = {gathered, static_cast<ptrdiff_t>(product.depth * size), 0};
    }
    for (size_t row = 0; row < rows; row += kTileRows) {
      multiply({a.at(row, 0), a.row_stride, panels,
                TargetPlane{product.c, product.c_stride, 0}.at(first + row, 0), product.c_stride,
                std::min(kTileRows, rows - row), product.depth, product.columns,
                product.accumulates});
    }
  }
}

/// The length of each of the fewest equal parts that are at most `most` long.
size_t even_part(size_t total, size_t most, size_t multiple) {
  return total <= most
             ? total
             : round_up(divide_rounding_up(total, divide_rounding_up(total, most)), multiple);
}

}  // namespace

Product Product::block(size_t row, size_t column, size_t most_rows, size_t most_columns) const {
  Product part = *this;
  part.a = a.from(row, 0);
  part.b = b.from(0, column);
  part.c = TargetPlane{c, c_stride, static_cast<ptrdiff_t>(itemsize(dtype))}.at(row, column);
  part.rows = std::min(most_rows, rows - row);
  part.columns = std::min(most_columns, columns - column);
  return part;
}

void multiply_packed(const Product& product) {
  alignas(kStepBytes) std::byte panels[kBlockBytes + kStepBytes];
  const size_t width = kPanelBytes / itemsize(product.dtype);
  const size_t depth = even_part(product.depth, kMaxDepth, 4);
  const size_t columns = even_part(
      product.columns, kBlockBytes / kPanelBytes / std::max<size_t>(depth, 64) * width, width);
  for (size_t column = 0; column < product.columns; column += columns) {
    const Product all_of_depth = product.block(0, column, product.rows, columns);
    for (size_t k = 0; k < product.depth; k += depth) {
      Product part = all_of_depth;
      part.a = part.a.from(0, k);
      part.depth = std::min(depth, product.depth - k);
      part.accumulates |= k != 0;
      pack_panels(panels, product.dtype, part.b.from(k, 0), part.depth, part.columns);
      multiply_block(part, panels);
    }
  }
}

}  // namespace tensorlane::kernels
