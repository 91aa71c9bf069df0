// A group of one image is a product: weights [outputs, depth] times patches [depth, pixels], or the
// transpose of that for channels-last. The depth runs over a patch in the order of the format.
#include <algorithm>

#include "base/checked.h"
#include "exec/product_pass.h"
#include "nn/convolution_pass.h"
#include "nn/pad.h"
#include "nn/scratch.h"

namespace tensorlane::nn {
namespace {

using kernels::SourcePlane;
using kernels::TargetPlane;

constexpr size_t kMostDepth = 320;
constexpr size_t kLongRow = 24;
constexpr size_t kMostPixels = 240;
constexpr size_t kPixelMultiple = 20;  // The width of the product's panels.

/// Some positions along a dim.
struct Range {
  size_t first;
  size_t count;
};

/// A dim in the fewest even parts that are at most about `most` long.
struct Parts {
  Parts(size_t size, size_t most, size_t multiple)
      : total(size),
        length(std::min(
            size, round_up(divide_rounding_up(size, divide_rounding_up(size, most)), multiple))),
        count(divide_rounding_up(size, length)) {}

  Range operator[](size_t index) const {
    return {index * length, std::min(length, total - index * length)};
  }

  size_t total;
  size_t length;
  size_t count;
};

/// Where the patches lie in a padded, dense input. A tap is one position of the kernel.
class Patches {
 public:
  Patches(const Convolution& convolution, const Tensor& padded)
      : channels_last_(convolution.channels_last),
        size_(itemsize(padded.dtype())),
        channels_(size_of(convolution.weight, 1)),
        tap_rows_(size_of(convolution.weight, 2)),
        tap_columns_(size_of(convolution.weight, 3)),
        width_(size_of(convolution.result, 3)) {
    const auto item = static_cast<ptrdiff_t>(size_);
    const auto pixel = channels_last_ ? item * static_cast<ptrdiff_t>(size_of(padded, 1)) : item;
    const auto row = pixel * static_cast<ptrdiff_t>(size_of(padded, 3));
    const auto times = [](ptrdiff_t bytes, int64_t count) {
      return static_cast<ptrdiff_t>(bytes * count);
    };
    channel_stride_ = channels_last_ ? item : times(row, padded.shape()[2]);
    taps_ = {nullptr, times(row, convolution.down.dilation),
             times(pixel, convolution.across.dilation)};
    windows_ = {nullptr, times(row, convolution.down.stride),
                times(pixel, convolution.across.stride)};
    // Where a row of taps is one span, it counts as one tap with more channels.
    if (channels_last_ && taps_.column_stride == item * static_cast<ptrdiff_t>(channels_)) {
      channels_ *= tap_columns_;
      tap_columns_ = 1;
    }
    is_matrix_ = tap_rows_ * tap_columns_ == 1 &&
                 windows_.row_stride == windows_.column_stride * static_cast<ptrdiff_t>(width_);
  }

  /// Whether the input is already the matrix of its patches, as it is for a 1x1 kernel.
  bool is_matrix() const { return is_matrix_; }
  ptrdiff_t channel_stride() const { return channel_stride_; }

  /// A block of patches as [depth, pixels], in the image or else gathered into `scratch`.
  SourcePlane block(const std::byte* image, Range depth, Range pixels, std::byte* scratch) const {
    if (is_matrix_) {
      return SourcePlane{image, channel_stride_, windows_.column_stride}.from(depth.first,
                                                                              pixels.first);
    }
    const auto item = static_cast<ptrdiff_t>(size_);
    const TargetPlane out =
        channels_last_ ? TargetPlane{scratch, item, item * static_cast<ptrdiff_t>(depth.count)}
                       : TargetPlane{scratch, item * static_cast<ptrdiff_t>(pixels.count), item};
    const size_t taps = tap_rows_ * tap_columns_;
    const size_t channel_step = channels_last_ ? 1 : taps;
    for (size_t tap = 0; tap < taps; ++tap) {
      const size_t start = channels_last_ ? tap * channels_ : tap;
      const auto channels_below = [&](size_t end) {
        return std::min(channels_, divide_rounding_up(end - std::min(end, start), channel_step));
      };
      const size_t first = channels_below(depth.first);
      const size_t count = channels_below(depth.first + depth.count) - first;
      if (count == 0) continue;
      const std::byte* const corner = SourcePlane{image, taps_.row_stride, taps_.column_stride}.at(
          tap / tap_columns_, tap % tap_columns_);
      gather_tap({out.at(start + first * channel_step - depth.first, 0),
                  out.row_stride * static_cast<ptrdiff_t>(channel_step), out.column_stride},
                 corner + first * static_cast<size_t>(channel_stride_), count, pixels);
    }
    return {out.data, out.row_stride, out.column_stride};
  }

 private:
  /// Copies one tap of some channels, for one row of the result at a time.
  void gather_tap(TargetPlane out, const std::byte* corner, size_t channels, Range pixels) const {
    const SourcePlane windows = {corner, windows_.row_stride, windows_.column_stride};
    size_t row = pixels.first / width_;
    size_t column = pixels.first % width_;
    for (size_t done = 0; done < pixels.count; ++row, column = 0) {
      const size_t count = std::min(width_ - column, pixels.count - done);
      const SourcePlane source = {windows.at(row, column), channel_stride_, windows.column_stride};
      // A strided row is copied with vectors only if it comes alone.
      const size_t together =
          !channels_last_ && count >= kLongRow && windows.column_stride != out.column_stride
              ? 1
              : channels;
      for (size_t channel = 0; channel < channels; channel += together) {
        copy_channels(out.from(channel, done), source.from(channel, 0), together, count, size_,
                      channels_last_);
      }
      done += count;
    }
  }

  bool channels_last_;
  bool is_matrix_;
  size_t size_;
  size_t channels_;
  size_t tap_rows_;
  size_t tap_columns_;
  size_t width_;
  ptrdiff_t channel_stride_;
  SourcePlane taps_;     // The strides between a window's taps.
  SourcePlane windows_;  // The strides between the windows of neighbouring pixels.
};

Tensor padded_input(const Convolution& convolution) {
  const Dims amounts = {convolution.across.before, convolution.across.after,
                        convolution.down.before, convolution.down.after};
  const Tensor input = amounts == Dims(4, 0) ? convolution.input : pad(convolution.input, amounts);
  return dense_images(input, convolution.result.dtype(), convolution.channels_last);
}

}  // namespace

void convolve_by_products(const Convolution& convolution) {
  const Tensor& result = convolution.result;
  const bool channels_last = convolution.channels_last;
  const DType dtype = result.dtype();
  const size_t size = itemsize(dtype);
  const auto item = static_cast<ptrdiff_t>(size);
  const Tensor input = padded_input(convolution);
  const Tensor weight = dense_images(convolution.weight, dtype, channels_last);
  const Patches patches(convolution, input);

  const size_t groups = convolution.groups;
  const size_t products = size_of(result, 0) * groups;
  const Parts depth(static_cast<size_t>(weight.numel()) / size_of(weight, 0), kMostDepth, 4);
  const Parts pixels(size_of(result, 2) * size_of(result, 3), kMostPixels, kPixelMultiple);
  // Cutting the outputs gathers the patches again, so it is only for small images.
  constexpr size_t kEnoughTasks = 8;
  constexpr size_t kFewOutputs = 128;
  const size_t per_group = size_of(result, 1) / groups;
  const Parts outputs(per_group, products * pixels.count < kEnoughTasks ? kFewOutputs : per_group,
                      16);

  const SourcePlane images = {
      input.data(), byte_stride(input, 0),
      patches.channel_stride() * static_cast<ptrdiff_t>(size_of(weight, 1))};
  const SourcePlane weights = {weight.data(), item * static_cast<ptrdiff_t>(depth.total), item};
  const SourcePlane biases = {convolution.bias.data(), item, 0};
  const TargetPlane results = {result.mutable_data(), byte_stride(result, 0),
                               byte_stride(result, 1)};
  const ptrdiff_t pixel_stride = byte_stride(result, 3);
  const auto run = [&](size_t task, std::byte* scratch) {
    const size_t index = task / outputs.count / pixels.count;
    const size_t image = index / groups;
    const Range columns = pixels[task / outputs.count % pixels.count];
    Range rows = outputs[task % outputs.count];
    rows.first += index % groups * per_group;
    const TargetPlane out =
        TargetPlane{results.at(image, rows.first), results.column_stride, pixel_stride}.from(
            0, columns.first);
    copy_channels(out, biases.from(rows.first, 0), rows.count, columns.count, size, channels_last);
    for (size_t part = 0; part < depth.count; ++part) {
      const Range inner = depth[part];
      const kernels::Matrix a = {weights.from(rows.first, inner.first), dtype};
      const kernels::Matrix b = {
          patches.block(images.at(image, index % groups), inner, columns, scratch), dtype};
      multiply(channels_last
                   ? kernels::Product{b.transposed(), a.transposed(), out.data, out.column_stride,
                                      dtype, columns.count, inner.count, rows.count, true}
                   : kernels::Product{a, b, out.data, out.row_stride, dtype, rows.count,
                                      inner.count, columns.count, true});
    }
  };
  parallel_with_scratch(
      products * pixels.count * outputs.count,
      patches.is_matrix() ? 0 : static_cast<int64_t>(depth.length * pixels.length * size),
      static_cast<double>(result.numel()) * static_cast<double>(depth.total), run);
}

}  // namespace tensorlane::nn
