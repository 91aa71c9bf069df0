#include "nn/separable.h"

#include <algorithm>

#include "base/checked.h"
#include "exec/copy.h"
#include "exec/parallel.h"
#include "kernels/copy.h"
#include "kernels/kernel.h"
#include "nn/operands.h"
#include "ops/creation.h"

namespace tensorlane::nn {
namespace {

constexpr size_t kStripBytes = size_t{240} << 10;
constexpr size_t kStripRows = 16;
constexpr int64_t kBandWeights = 1 << 16;

/// The band of a filter from the position `first` on, in the form that the kernels take.
class Table {
 public:
  Table(const AxisFilter& filter, DType dtype, int64_t first = 0) {
    const int64_t count = std::min(filter.band(), filter.size - first);
    windows_ = Tensor::allocate({count, 2}, {DType::kUint32});
    auto* const windows = windows_.mutable_data_as<kernels::Window>();
    const bool is_weighted = filter.taps != 0;
    if (is_weighted) weights_ = zeros({count, filter.taps}, {DType::kFloat64});
    double* const weights = is_weighted ? weights_.mutable_data_as<double>() : nullptr;
    for (int64_t i = 0; i < count; ++i)
      windows[i] = filter.window_at(first + i, weights + i * filter.taps);
    if (is_weighted) weights_ = contiguous_as(weights_, dtype);
    filter_ = {windows, static_cast<size_t>(count), is_weighted ? weights_.data() : nullptr,
               static_cast<size_t>(filter.taps) * itemsize(dtype),
               static_cast<size_t>(filter.dilation)};
  }

  const kernels::Filter& filter() const { return filter_; }

 private:
  Tensor windows_;
  Tensor weights_;
  kernels::Filter filter_;
};

/// A tensor as blocks of lines, of which the filter combines those within a block.
struct Pass {
  DType dtype;
  std::byte* out;
  const std::byte* in;
  size_t blocks;
  size_t lines;      // In a block of the input.
  size_t out_lines;  // In a block of the output, of which the filter may make only a band.
  size_t line_bytes;
  kernels::Filter filter;

  size_t in_bytes() const { return lines * line_bytes; }
  size_t out_bytes() const { return out_lines * line_bytes; }
};

void filter_directly(const Pass& pass) {
  const size_t count = pass.filter.count;
  const size_t total = pass.blocks * count;
  const size_t line_work = pass.line_bytes * divide_rounding_up(pass.lines, pass.out_lines);
  const size_t together = divide_rounding_up(kTaskElements * sizeof(float), line_work);
  parallel_ranges(total, together, [&](size_t start, size_t length) {
    const size_t end = start + length;
    for (size_t line = start; line < end;) {
      const size_t block = line / count;
      const size_t first = line % count;
      kernels::Filter part = pass.filter;
      part.windows += first;
      part.weights += first * part.weight_stride;
      part.count = std::min(count - first, end - line);
      kernels::resample_lines(
          pass.dtype, pass.out + block * pass.out_bytes() + first * pass.line_bytes,
          pass.in + block * pass.in_bytes(), pass.line_bytes, pass.line_bytes, part);
      line += part.count;
    }
  });
}

/// Lines too short to fill vectors are interleaved with those of other blocks, by a transpose.
void filter_interleaved(const Pass& pass, size_t rows) {
  const size_t size = itemsize(pass.dtype);
  const size_t together =
      round_up(divide_rounding_up(kTaskElements * size, pass.in_bytes() + pass.out_bytes()), rows);
  parallel_ranges(pass.blocks, together, [&](size_t start, size_t length) {
    alignas(kernels::kStepBytes) std::byte gathered[kStripBytes + kernels::kStepBytes];
    alignas(kernels::kStepBytes) std::byte filtered[kStripBytes + kernels::kStepBytes];
    const size_t end = start + length;
    for (size_t block = start; block < end; block += rows) {
      const size_t count = std::min(rows, end - block);
      const auto item = static_cast<ptrdiff_t>(size);
      const auto across = static_cast<ptrdiff_t>(count * size);
      kernels::copy_plane(
          {gathered, across, item},
          {pass.in + block * pass.in_bytes(), item, static_cast<ptrdiff_t>(pass.in_bytes())},
          pass.in_bytes() / size, count, size);
      kernels::resample_lines(pass.dtype, filtered, gathered, count * pass.line_bytes,
                              count * pass.line_bytes, pass.filter);
      kernels::copy_plane(
          {pass.out + block * pass.out_bytes(), static_cast<ptrdiff_t>(pass.out_bytes()), item},
          {filtered, item, across}, count, pass.out_bytes() / size, size);
    }
  });
}

Tensor filter_dim(const Tensor& input, size_t dim, const AxisFilter& filter, bool channels_last) {
  const DType dtype = input.dtype();
  Dims shape = input.shape();
  shape[dim] = filter.size;
  Tensor result = allocate_images(shape, {dtype, input.device()}, channels_last);
  const auto line_bytes = static_cast<size_t>(byte_stride(result, dim));
  const size_t out_lines = size_of(result, dim);
  const size_t blocks = static_cast<size_t>(result.nbytes()) / line_bytes / out_lines;
  for (int64_t first = 0; first < filter.size; first += filter.band()) {
    const Table table(filter, dtype, first);
    const Pass pass = {dtype,
                       result.mutable_data() + static_cast<size_t>(first) * line_bytes,
                       input.data(),
                       blocks,
                       size_of(input, dim),
                       out_lines,
                       line_bytes,
                       table.filter()};
    const size_t rows =
        std::min(kStripRows, kStripBytes / std::max(pass.in_bytes(), pass.out_bytes()));
    const bool interleaves =
        line_bytes <= 2 * sizeof(float) && rows >= 4 && blocks >= 4 && filter.size <= filter.band();
    interleaves ? filter_interleaved(pass, rows / 4 * 4) : filter_directly(pass);
  }
  return result;
}

}  // namespace

int64_t AxisFilter::band() const {
  return divide_rounding_up(kBandWeights, std::max<int64_t>(taps, 1));
}

Tensor filter_separably(const Tensor& input, DType dtype, std::span<const AxisFilter> filters) {
  const bool channels_last = has_channels_last(input);
  Tensor result = dense_images(input, dtype, channels_last);
  // The last dim has the shortest lines, so it is filtered when the others are at their smallest.
  const auto run = [&](size_t i, bool shrinking) {
    const int64_t size = filters[i].size;
    if (size != 0 && (size < input.shape()[i + 2]) == shrinking)
      result = filter_dim(result, i + 2, filters[i], channels_last);
  };
  for (size_t i = 0; i < filters.size(); ++i) run(i, true);
  for (size_t i = filters.size(); i-- > 0;) run(i, false);
  return shares_memory(result, input) ? copy_as(result, {dtype}) : result;
}

Tensor blend_bilinearly(const Tensor& images, std::span<const AxisFilter> filters) {
  const bool channels_last = has_channels_last(images);
  const Tensor input = dense_images(images, DType::kFloat32, channels_last);
  Tensor result =
      allocate_images({input.shape()[0], input.shape()[1], filters[0].size, filters[1].size},
                      {DType::kFloat32, input.device()}, channels_last);
  const Table tables[] = {{filters[0], DType::kFloat32}, {filters[1], DType::kFloat32}};
  const kernels::Filter down = tables[0].filter();
  const kernels::Filter across = tables[1].filter();
  const auto pixel_bytes = static_cast<size_t>(byte_stride(result, 3));
  const size_t in_pitch = size_of(input, 3) * pixel_bytes;
  const size_t out_pitch = across.count * pixel_bytes;
  const size_t plane_bytes = size_of(input, 2) * in_pitch;
  const size_t rows = static_cast<size_t>(result.nbytes()) / out_pitch;
  const size_t together = divide_rounding_up(2 * kTaskElements, out_pitch);
  const std::byte* const in = input.data();
  std::byte* const out = result.mutable_data();
  parallel_ranges(rows, together, [&](size_t first, size_t count) {
    for (size_t row = first; row < first + count; ++row) {
      kernels::blend_row(out + row * out_pitch, in + row / down.count * plane_bytes, in_pitch,
                         pixel_bytes, down, row % down.count, across);
    }
  });
  return result;
}

}  // namespace tensorlane::nn
