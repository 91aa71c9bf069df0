#include "nn/interpolate.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "exec/recording.h"
#include "nn/operands.h"
#include "nn/pool.h"
#include "nn/separable.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/to.h"
#include "ops/views.h"
#include "shape/symbols.h"

namespace tensorlane::nn {
namespace {

enum class Method : uint8_t { kNearest, kNearestExact, kArea, kLinear, kCubic };

struct Mode {
  std::string_view name;
  Method method;
  size_t rank;  // 0 for any.
};

constexpr Mode kModes[] = {
    {"nearest", Method::kNearest, 0}, {"nearest-exact", Method::kNearestExact, 0},
    {"area", Method::kArea, 0},       {"linear", Method::kLinear, 3},
    {"bilinear", Method::kLinear, 4}, {"trilinear", Method::kLinear, 5},
    {"bicubic", Method::kCubic, 4}};

Method method_of(const Tensor& input, const Interpolation& how) {
  const Mode* const mode = std::ranges::find(kModes, how.mode, &Mode::name);
  if (mode == std::end(kModes)) {
    range_error(
        {"mode must be nearest, nearest-exact, area, linear, bilinear, trilinear or "
         "bicubic, got \"",
         how.mode, "\""});
  }
  if (mode->rank != 0 && mode->rank != input.rank())
    range_error({mode->name, " needs an input of ", mode->rank, " dims, got ", input.shape()});
  if (how.align_corners && mode->rank == 0)
    range_error({"alignCorners does not apply to ", mode->name});
  if (how.antialias && mode->rank != 4) range_error({"antialias does not apply to ", mode->name});
  return mode->method;
}

double factor_of(const ScaleFactors& factors, size_t axis) {
  return factors[factors.size() == 1 ? 0 : axis];
}

Dims resized_shape(const Tensor& input, const Interpolation& how) {
  Dims shape = input.shape();
  if (input.rank() < 3 || input.rank() > 5)
    range_error({"expected an input [N, C, ...] of 3 to 5 dims, got ", shape});
  if (Dims(std::span<const int64_t>(shape).subspan(1)).contains(0))
    range_error({"only the batch may be empty, got ", shape});
  if (how.size.has_value() == how.scale_factors.has_value())
    type_error({"expected either size or scaleFactor"});
  const size_t axes = input.rank() - 2;
  if (how.size) {
    shape.resize(2);
    shape.append(per_dim("size", *how.size, axes, 1));
    return shape;
  }
  if (how.scale_factors->size() != 1 && how.scale_factors->size() != axes)
    range_error({"scaleFactor must have 1 or ", axes, " values, got ", how.scale_factors->size()});
  for (size_t i = 0; i < axes; ++i) {
    const double factor = factor_of(*how.scale_factors, i);
    int64_t& size = shape[i + 2];
    const double scaled = is_symbol(size) ? 1 : std::floor(static_cast<double>(size) * factor);
    if (!(scaled >= 1 && scaled <= INT32_MAX))
      range_error({"a scaleFactor of ", factor, " turns a size of ", size, " into ", scaled});
    size = is_symbol(size) ? kUnknownSize : static_cast<int64_t>(scaled);
  }
  return shape;
}

/// How positions along a dim of the result map to the input.
struct Axis {
  Axis(const Tensor& input, const Dims& shape, size_t axis, const Interpolation& how)
      : from(input.shape()[axis + 2]),
        to(shape[axis + 2]),
        is_double(input.dtype() == DType::kFloat64) {
    if (how.align_corners) {
      scale = to > 1 ? static_cast<double>(from - 1) / static_cast<double>(to - 1) : 0;
    } else if (how.scale_factors && !how.recompute_scale_factor) {
      scale = 1 / factor_of(*how.scale_factors, axis);
    } else {
      scale = static_cast<double>(from) / static_cast<double>(to);
    }
    scale = rounded(scale);
  }

  /// PyTorch finds positions in the tensor's precision, which shows in a wide image.
  double rounded(double value) const { return is_double ? value : static_cast<float>(value); }

  int64_t inside(double index) const {
    return std::clamp<int64_t>(static_cast<int64_t>(index), 0, from - 1);
  }

  int64_t from;
  int64_t to;
  bool is_double;
  double scale;
};

/// The triangle, or Keys' cubic with the slope `a` at 1.
double kernel_at(Method method, double distance, double a) {
  const double x = std::abs(distance);
  if (method == Method::kLinear) return std::max(1 - x, 0.0);
  if (x < 1) return ((a + 2) * x - (a + 3)) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * a : 0;
}

/// Neighbours beyond an edge are the edge's element, which so gets their weights.
AxisFilter sampling_filter(const Axis& axis, Method method, bool align_corners) {
  const int radius = method == Method::kLinear ? 1 : 2;
  const double half = align_corners ? 0 : 0.5;
  const auto window_at = [=](int64_t position, double* weights) {
    const double center = axis.rounded(axis.scale * (static_cast<double>(position) + half) - half);
    const double lowest = std::floor(center) + 1 - radius;
    const int64_t first = axis.inside(lowest);
    for (int tap = 0; tap < 2 * radius; ++tap)
      weights[axis.inside(lowest + tap) - first] += kernel_at(method, lowest + tap - center, -0.75);
    return window(first, axis.inside(lowest + 2 * radius - 1) - first + 1);
  };
  return {axis.to, int64_t{2} * radius, window_at};
}

/// The kernel is widened by as much as the dim shrinks, and cut off at the edges.
AxisFilter antialiasing_filter(const Axis& axis, Method method) {
  const double width = std::max(axis.scale, 1.0);
  const double radius = (method == Method::kLinear ? 1 : 2) * width;
  const auto window_at = [=](int64_t position, double* row) {
    const double center = axis.rounded(axis.scale * (static_cast<double>(position) + 0.5));
    const int64_t first = axis.inside(center - radius + 0.5);
    const kernels::Window taken = window(first, axis.inside(center + radius - 0.5) - first + 1);
    const std::span<double> weights(row, taken.count);
    double distance = static_cast<double>(first) + 0.5 - center;
    double total = 0;
    for (double& weight : weights) {
      weight = kernel_at(method, distance / width, -0.5);
      total += weight;
      distance += 1;
    }
    for (double& weight : weights) weight /= total;
    return taken;
  };
  return {axis.to, axis.inside(2 * radius + 1) + 1, window_at};
}

Tensor nearest(const Tensor& input, const Dims& shape, const Interpolation& how, double offset) {
  const bool channels_last = has_channels_last(input);
  Tensor result = channels_last ? movedim(input, {1}, {-1}) : input;
  // The last dim is gathered element by element, so it goes when the others are at their smallest.
  const size_t axes = input.rank() - 2;
  const bool grows = count_elements(shape) > input.numel();
  for (size_t step = 0; step < axes; ++step) {
    const size_t i = grows ? axes - 1 - step : step;
    Axis axis(input, shape, i, how);
    // As in PyTorch, "nearest" ignores the factor's excess where a size is kept or doubled.
    if (offset == 0 && axis.to == axis.from) axis.scale = 1;
    if (offset == 0 && axis.to == 2 * axis.from) axis.scale = 0.5;
    const Tensor index = Tensor::allocate({axis.to}, {DType::kInt32});
    auto* const indices = index.mutable_data_as<int32_t>();
    for (int32_t position = 0; position < axis.to; ++position) {
      indices[position] =
          static_cast<int32_t>(axis.inside(static_cast<float>((position + offset) * axis.scale)));
    }
    result = index_select(result, static_cast<int64_t>(i) + (channels_last ? 1 : 2), index);
  }
  return channels_last ? movedim(result, {-1}, {1}) : result;
}

}  // namespace

Tensor interpolate(const Tensor& input, const Interpolation& how) {
  const Dims shape = resized_shape(input, how);
  const Method method = method_of(input, how);
  if (method == Method::kArea) return adaptive_average(input, shape);
  const bool blends = method >= Method::kLinear;
  const bool is_bytes = input.dtype() == DType::kUint8;
  const DType dtype = blends && !is_bytes ? place({&input}).working() : DType::kFloat32;
  if (!input.has_data())
    return allocate_images(shape, {input.dtype(), input.device()}, has_channels_last(input));
  require_room(shape, input.dtype(), blends ? dtype : input.dtype());
  if (!blends) return nearest(input, shape, how, method == Method::kNearest ? 0 : 0.5);

  AxisFilter filters[3];
  const size_t axes = input.rank() - 2;
  for (size_t i = 0; i < axes; ++i) {
    const Axis axis(input, shape, i, how);
    if (axis.from == axis.to && (axis.scale == 1 || method == Method::kLinear || how.antialias))
      continue;
    filters[i] = how.antialias ? antialiasing_filter(axis, method)
                               : sampling_filter(axis, method, how.align_corners);
  }
  const auto has_one_band = [](const AxisFilter& filter) {
    return filter.size != 0 && filter.size <= filter.band();
  };
  // An intermediate image pays only where its rows are each used several times.
  const bool is_one_pass = how.mode == "bilinear" && !how.antialias && dtype == DType::kFloat32 &&
                           has_one_band(filters[0]) && has_one_band(filters[1]) &&
                           (shape[2] < input.shape()[2] || has_channels_last(input));
  const Tensor result = is_one_pass ? blend_bilinearly(input, {filters, axes})
                                    : filter_separably(input, dtype, {filters, axes});
  if (!is_bytes) return cast(result, input.dtype());
  return in_one_pass([&] { return cast(clamp(add(result, 0.5), 0, UINT8_MAX), DType::kUint8); });
}

}  // namespace tensorlane::nn
