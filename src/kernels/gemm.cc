// A block of B is packed into panels up to five vectors wide, and stays in the L2 cache. A few rows
// of A at a time are gathered, and meet every panel.
#include "kernels/gemm.h"

#include <algorithm>
#include <array>

#include "base/checked.h"
#include "kernels/functors/arithmetic.h"

namespace tensorlane::kernels {
namespace {

/// Ten sums, two factors, a vector of B and a product fill the registers that V8 hands out.
constexpr size_t kTileRows = 2;
constexpr size_t kTileVectors = 5;
constexpr size_t kMaxDepth = 320;
constexpr size_t kBlockBytes = size_t{320} << 10;
constexpr size_t kGatheredRows = 16;

/// The elements between gathered rows of A. Being fixed, it lets one pointer serve a tile's rows.
constexpr size_t kPitch = kMaxDepth + kStepBytes / sizeof(float);

/// A panel of a packed block, and the bytes of C's rows that it computes.
struct Panel {
  std::byte* data;
  size_t vectors;
  size_t first_byte;
  size_t bytes;
};

/// Narrow panels are slow, so the last few share what is left. Packing overruns into the gaps.
template <class Visit>
HWY_INLINE void for_each_panel(std::byte* data, const Product& product, Visit visit) {
  const size_t row_bytes = product.columns * itemsize(product.dtype);
  for (size_t first = 0; first < row_bytes;) {
    const size_t left = divide_rounding_up(row_bytes - first, kVectorBytes);
    const size_t vectors =
        left > 16 || left % kTileVectors == 0 ? kTileVectors : std::min(left, kTileVectors - 1);
    const size_t bytes = std::min(vectors * kVectorBytes, row_bytes - first);
    visit(Panel{data, vectors, first, bytes});
    data += product.depth * vectors * kVectorBytes + kStepBytes;
    first += bytes;
  }
}

/// Writes, or adds to, `bytes` of C: a whole vector or the start of one.
template <class T>
HWY_INLINE void write_sums(Vec<T> sums, std::byte* c, size_t bytes, bool accumulates) {
  if (accumulates) sums += load_bytes<T>(c);
  if (bytes >= kVectorBytes) return store_bytes(sums, c);
  store_first(as<uint8_t>(sums), as<uint8_t>(sums), c, bytes);
}

/// Multiplies gathered rows of A by a panel.
template <class T, size_t kVectors>
void multiply_panel(const Product& product, const Panel& panel) {
  const std::byte* const end = panel.data + product.depth * kVectors * kVectorBytes;
  for (size_t first = 0; first < product.rows; first += kTileRows) {
    std::array<std::array<Vec<T>, kVectors>, kTileRows> sums;
    for (auto& row : sums) row.fill(hn::Zero(Tag<T>()));
    const T* a = reinterpret_cast<const T*>(product.a.plane.data) + first * kPitch;
    const std::byte* b = panel.data;
    // V8 unrolls this well. Clang would move every load to the top, and so spill the sums.
    HWY_UNROLL(1)
    do {
      const Vec<T> upper = splat(a[0]);
      const Vec<T> lower = splat(a[kPitch]);
      HWY_UNROLL(5)
      for (size_t i = 0; i < kVectors; ++i) {
        const Vec<T> values = load_bytes<T>(b + i * kVectorBytes);
        sums[0][i] += functors::Mul()(upper, values);
        sums[1][i] += functors::Mul()(lower, values);
      }
      ++a;
      b += kVectors * kVectorBytes;
    } while (b != end);

    const bool accumulates = product.accumulates;
    const size_t last_bytes = panel.bytes - (kVectors - 1) * kVectorBytes;
    HWY_UNROLL(1)
    for (size_t row = first; row < std::min(first + kTileRows, product.rows); ++row) {
      std::byte* const c = TargetPlane{product.c, product.c_stride, 1}.at(row, panel.first_byte);
      HWY_UNROLL(5)
      for (size_t i = 0; i < kVectors; ++i) {
        write_sums<T>(sums[0][i], c + i * kVectorBytes,
                      i + 1 < kVectors ? kVectorBytes : last_bytes, accumulates);
      }
      sums[0] = sums[1];
    }
  }
}

using PanelKernels = std::array<void (*)(const Product&, const Panel&), kTileVectors>;

template <class T>
constexpr PanelKernels kPanelKernels = {multiply_panel<T, 1>, multiply_panel<T, 2>,
                                        multiply_panel<T, 3>, multiply_panel<T, 4>,
                                        multiply_panel<T, 5>};

const PanelKernels& kernels_for(DType dtype) {
  switch (dtype) {
    case DType::kFloat32: return kPanelKernels<float>;
    case DType::kFloat64: return kPanelKernels<double>;
    case DType::kUint32: return kPanelKernels<uint32_t>;
    default: return kPanelKernels<uint64_t>;
  }
}

/// Gathers a part of a matrix into rows `pitch` elements apart, in the dtype `to`. The rows of a
/// panel are padded with zeros, since some processors multiply stray subnormals slowly.
void gather(std::byte* out, DType to, size_t pitch, const Matrix& from, size_t rows,
            size_t columns) {
  const size_t size = itemsize(from.dtype);
  const bool is_panel = pitch != kPitch;
  alignas(kStepBytes)
      std::byte raw[kMaxDepth * kTileVectors * kLanes<float> * sizeof(double) + kStepBytes];
  std::byte* const gathered = from.dtype == to ? out : raw;
  for (size_t i = 0; is_panel && columns < pitch && i < rows * pitch * size; i += kVectorBytes) {
    store_bytes(hn::Zero(Tag<uint8_t>()), gathered + i);
  }
  copy_plane({gathered, static_cast<ptrdiff_t>(pitch * size), static_cast<ptrdiff_t>(size)},
             from.plane, rows, columns, size);
  if (from.dtype == to) return;
  for (size_t row = 0; row < (is_panel ? 1 : rows); ++row) {
    const Source source = {raw + row * pitch * size, size};
    cast_kernel(from.dtype, to)
        .run_padded(out + row * pitch * itemsize(to), &source, is_panel ? rows * pitch : columns);
  }
}

void pack_panels(std::byte* panels, const Product& product) {
  const size_t size = itemsize(product.dtype);
  // B is read in the order of its memory: a few rows at a time, or else whole columns.
  const size_t band = product.b.has_span_rows() ? kGatheredRows : product.depth;
  const bool is_plain = product.b.has_span_rows() && product.b.dtype == product.dtype;
  for (size_t k = 0; k < product.depth; k += band) {
    for_each_panel(panels, product, [&](const Panel& panel) {
      const size_t pitch = panel.vectors * kVectorBytes;
      const Matrix b = product.b.from(k, panel.first_byte / size);
      const size_t rows = std::min(band, product.depth - k);
      std::byte* out = panel.data + k * pitch;
      if (!is_plain || panel.bytes != pitch)
        return gather(out, product.dtype, pitch / size, b, rows, panel.bytes / size);
      // A narrower panel's row runs over into the next one, or into the gap.
      for (size_t row = 0; row < rows; ++row, out += pitch) {
        HWY_UNROLL(5)
        for (size_t i = 0; i < kTileVectors * kVectorBytes; i += kVectorBytes)
          store_bytes(load_bytes(b.plane.at(row, 0) + i), out + i);
      }
    });
  }
}

void multiply_block(const Product& product, std::byte* panels) {
  const PanelKernels& kernels = kernels_for(product.dtype);
  const size_t size = itemsize(product.dtype);
  alignas(kStepBytes) std::byte gathered[kGatheredRows * kPitch * sizeof(double)];
  for (size_t first = 0; first < product.rows; first += kGatheredRows) {
    Product strip = product.block(first, 0, kGatheredRows, product.columns);
    gather(gathered, strip.dtype, kPitch, strip.a, strip.rows, strip.depth);
    // An odd row's partner is zeros, and its sums are dropped.
    if (strip.rows % kTileRows != 0)
      std::memset(gathered + strip.rows * kPitch * size, 0, strip.depth * size);
    strip.a.plane.data = gathered;
    for_each_panel(panels, strip,
                   [&](const Panel& panel) { kernels[panel.vectors - 1](strip, panel); });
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
  constexpr size_t kGroupBytes = 4 * kVectorBytes;
  constexpr size_t kMaxGroups = 64;
  alignas(kStepBytes) std::byte panels[kBlockBytes + (kMaxGroups + 1) * kStepBytes];
  const size_t width = kGroupBytes / itemsize(product.dtype);
  const size_t depth = even_part(product.depth, kMaxDepth, 4);
  const size_t groups = std::min(kBlockBytes / kGroupBytes / depth, kMaxGroups);
  const size_t columns = even_part(product.columns, groups * width, width);
  for (size_t column = 0; column < product.columns; column += columns) {
    const Product all_of_depth = product.block(0, column, product.rows, columns);
    for (size_t k = 0; k < product.depth; k += depth) {
      Product part = all_of_depth;
      part.a = part.a.from(0, k);
      part.b = part.b.from(k, 0);
      part.depth = std::min(depth, product.depth - k);
      part.accumulates |= k != 0;
      pack_panels(panels, part);
      multiply_block(part, panels);
    }
  }
}

bool suits_registers(const Product& product) {
  return product.depth <= kLanes<float> && product.columns <= kLanes<float> &&
         product.dtype == DType::kFloat32 && product.a.dtype == product.dtype &&
         product.b.dtype == product.dtype;
}

void multiply_in_registers(const Product& first, const Batch& batch) {
  constexpr size_t kDepth = kLanes<float>;
  Product product = first;
  const size_t row_bytes = product.columns * sizeof(float);
  alignas(kStepBytes) std::byte gathered[kDepth * kVectorBytes] = {};
  for (size_t left = batch.count; left != 0; --left) {
    SourcePlane b = product.b.plane;
    if (b.column_stride != sizeof(float)) {
      copy_plane({gathered, kVectorBytes, sizeof(float)}, b, product.depth, product.columns,
                 sizeof(float));
      b = {gathered, kVectorBytes, sizeof(float)};
    }
    std::array<Vec<float>, kDepth> values;
    HWY_UNROLL(4)
    for (size_t k = 0; k < kDepth; ++k)
      values[k] = load_bytes<float>(b.at(std::min(k, product.depth - 1), 0));
    HWY_UNROLL(1)
    for (size_t row = 0; row < product.rows; ++row) {
      Vec<float> sums = hn::Zero(Tag<float>());
      HWY_UNROLL(4)
      for (size_t k = 0; k < kDepth; ++k) {
        if (k >= product.depth) break;
        sums += as<float>(load_repeated<sizeof(float)>(product.a.plane.at(row, k))) * values[k];
      }
      write_sums<float>(sums, TargetPlane{product.c, product.c_stride, 0}.at(row, 0), row_bytes,
                        product.accumulates);
    }
    product.a.plane.data += batch.a_stride;
    product.b.plane.data += batch.b_stride;
    product.c += batch.c_stride;
  }
}

}  // namespace tensorlane::kernels
