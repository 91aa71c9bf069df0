// A tile is some channels of some rows of one image. It is gathered channels-last, with its
// padding, so that one kernel serves every format, stride and dilation.
#include <algorithm>
#include <cstring>

#include "base/checked.h"
#include "exec/copy.h"
#include "kernels/nn/depthwise.h"
#include "nn/convolution_pass.h"
#include "nn/scratch.h"
#include "ops/to.h"
#include "ops/views.h"

namespace tensorlane::nn {
namespace {

using kernels::SourcePlane;
using kernels::TargetPlane;

constexpr size_t kVectorBytes = 16;
constexpr int64_t kTileBytes = int64_t{128} << 10;
constexpr int64_t kLeastRows = 4;

/// The sizes of a whole tile.
struct Tiling {
  explicit Tiling(const Convolution& convolution) {
    const Tensor& result = convolution.result;
    const Sliding& down = convolution.down;
    const Sliding& across = convolution.across;
    pixel_bytes =
        std::min(round_up(size_of(result, 1) * itemsize(result.dtype()), kVectorBytes),
                 convolution.channels_last ? kernels::kWidePixelBytes : kernels::kNarrowPixelBytes);
    const int64_t windows = round_up<int64_t>(result.shape()[3], kernels::kDepthwisePixels);
    const int64_t width = std::max(checked_multiply(windows - 1, across.stride) + across.reach(),
                                   across.before + convolution.input.shape()[3]);
    const int64_t pitch = checked_multiply(width, static_cast<int64_t>(pixel_bytes));
    const int64_t count =
        std::min(std::max(kTileBytes / pitch / down.stride, kLeastRows), result.shape()[2]);
    in_bytes = checked_multiply((count - 1) * down.stride + down.reach(), pitch);
    row_bytes = static_cast<size_t>(pitch);
    rows = static_cast<size_t>(count);
  }

  size_t pixel_bytes;
  size_t row_bytes;  // Of the padded input.
  size_t rows;       // Of the result.
  int64_t in_bytes;
};

/// Where each of a window's pixels lies in a tile.
Tensor tap_offsets(const Convolution& convolution, const Tiling& tiling) {
  const Sliding& down = convolution.down;
  const Sliding& across = convolution.across;
  Tensor offsets = Tensor::allocate({down.kernel * across.kernel}, {DType::kUint32});
  auto* next = offsets.mutable_data_as<uint32_t>();
  for (int64_t y = 0; y < down.reach(); y += down.dilation) {
    for (int64_t x = 0; x < across.reach(); x += across.dilation) {
      *next++ = static_cast<uint32_t>(static_cast<size_t>(y) * tiling.row_bytes +
                                      static_cast<size_t>(x) * tiling.pixel_bytes);
    }
  }
  return offsets;
}

}  // namespace

void convolve_depthwise(const Convolution& convolution) {
  const Tensor& result = convolution.result;
  const Sliding& down = convolution.down;
  const DType dtype = result.dtype();
  const size_t size = itemsize(dtype);
  const auto item = static_cast<ptrdiff_t>(size);
  const Tensor input = cast(convolution.input, dtype);
  const Tensor weight = contiguous_as(movedim(convolution.weight, {0}, {-1}), dtype);
  const Tiling tiling(convolution);
  const auto pixel = static_cast<ptrdiff_t>(tiling.pixel_bytes);
  const Tensor offsets = tap_offsets(convolution, tiling);

  const size_t channels = size_of(result, 1);
  const size_t height = size_of(result, 2);
  const size_t width = size_of(result, 3);
  const size_t together = tiling.pixel_bytes / size;
  const size_t slices = divide_rounding_up(channels, together);
  const size_t strips = divide_rounding_up(height, tiling.rows);
  const SourcePlane images = {input.data(), byte_stride(input, 0), byte_stride(input, 1)};
  const TargetPlane results = {result.mutable_data(), byte_stride(result, 0),
                               byte_stride(result, 1)};
  const kernels::DepthwiseRow whole = {
      .out = nullptr,
      .out_step = tiling.pixel_bytes,
      .in = nullptr,
      .in_step = tiling.pixel_bytes * static_cast<size_t>(convolution.across.stride),
      .taps = {offsets.data_as<uint32_t>(), static_cast<size_t>(offsets.numel())},
      .weights = weight.data(),
      .weight_step = channels * size,
      .bias = convolution.bias.data(),
      .pixels = width,
      .channel_bytes = 0};

  const auto run = [&](size_t task, std::byte* tile) {
    const size_t image = task / slices / strips;
    const size_t first_row = task / slices % strips * tiling.rows;
    const size_t rows = std::min(tiling.rows, height - first_row);
    const size_t channel = task % slices * together;
    const size_t count = std::min(together, channels - channel);

    const int64_t top = static_cast<int64_t>(first_row) * down.stride - down.before;
    const int64_t bottom = top + static_cast<int64_t>(rows - 1) * down.stride + down.reach();
    std::memset(tile, 0, static_cast<size_t>(bottom - top) * tiling.row_bytes);
    const TargetPlane gathered = {tile, static_cast<ptrdiff_t>(tiling.row_bytes), pixel};
    const SourcePlane source = {images.at(image, channel), byte_stride(input, 2),
                                byte_stride(input, 3)};
    for (int64_t y = std::max<int64_t>(top, 0); y < std::min(bottom, input.shape()[2]); ++y) {
      std::byte* const to =
          gathered.at(static_cast<size_t>(y - top), static_cast<size_t>(convolution.across.before));
      copy_channels(
          {to, item, pixel},
          {source.at(static_cast<size_t>(y), 0), images.column_stride, source.column_stride}, count,
          size_of(input, 3), size, true);
    }

    kernels::DepthwiseRow row = whole;
    row.weights += channel * size;
    row.bias += channel * size;
    row.channel_bytes = round_up(count * size, kVectorBytes);
    const TargetPlane out = {results.at(image, channel), byte_stride(result, 2),
                             byte_stride(result, 3)};
    const bool is_direct = convolution.channels_last && row.channel_bytes == count * size;
    if (is_direct) row.out_step = static_cast<size_t>(out.column_stride);
    for (size_t y = 0; y < rows; ++y) {
      std::byte* const target = out.at(first_row + y, 0);
      row.in = gathered.at(y * static_cast<size_t>(down.stride), 0);
      row.out = is_direct ? target : tile + tiling.in_bytes;
      kernels::convolve_depthwise(dtype, row);
      if (is_direct) continue;
      copy_channels({target, results.column_stride, out.column_stride}, {row.out, item, pixel},
                    count, width, size, convolution.channels_last);
    }
  };
  constexpr double kCostOfTap = 4;  // In a product's multiply-adds.
  parallel_with_scratch(
      size_of(result, 0) * strips * slices, tiling.in_bytes + result.shape()[3] * pixel,
      kCostOfTap * static_cast<double>(result.numel()) * static_cast<double>(offsets.numel()), run);
}

}  // namespace tensorlane::nn
