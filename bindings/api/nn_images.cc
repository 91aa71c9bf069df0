#include <algorithm>

#include "base/error.h"
#include "bindings/api.h"
#include "nn/convolution.h"
#include "nn/interpolate.h"
#include "nn/pad.h"
#include "nn/pool.h"

namespace tensorlane::bindings {

/// A convolution's padding, whose amounts are absent for "same".
struct Padding {
  std::optional<Dims> amounts;
};

template <>
struct Parameter<Padding> {
  static constexpr ParameterType kType = {
      "Dims | 'same' | 'valid'", "whole numbers, \"same\" or \"valid\"",
      [](const Argument& argument) {
        return argument.is<std::string_view>() || Parameter<Dims>::kType.accepts(argument);
      }};

  static Padding convert(const Argument& argument) {
    const auto* name = argument.as<std::string_view>();
    if (name == nullptr) return {Parameter<Dims>::convert(argument)};
    if (*name == "same") return {};
    if (*name != "valid") range_error({"padding must be ", kType.expected, ", got ", argument});
    return {Dims{0}};
  }
};

template <>
struct Parameter<nn::ScaleFactors> {
  static constexpr ParameterType kType = {
      "number | readonly number[]", "a number or an array of them", [](const Argument& argument) {
        const auto* list = argument.as<Argument::List>();
        const auto is_number = Parameter<double>::kType.accepts;
        return list != nullptr ? std::ranges::all_of(*list, is_number) : is_number(argument);
      }};

  static nn::ScaleFactors convert(const Argument& argument) {
    const auto* list = argument.as<Argument::List>();
    const Argument::List items = list != nullptr ? *list : Argument::List{&argument, 1};
    require_rank(items.size);
    nn::ScaleFactors factors;
    for (const Argument& item : items) factors.push_back(Parameter<double>::convert(item));
    return factors;
  }
};

namespace {

using OptionalDims = std::optional<Dims>;

const Family kFamily([](Api& api) {
  /// Cross-correlates images `[N, C, H, W]` with a weight `[out, C / groups, h, w]`.
  api.define(
      "nn.functional.conv2d",
      {"input", "weight", "bias", {"stride", 1}, {"padding", 0}, {"dilation", 1}, {"groups", 1}},
      [](const Tensor& input, const Tensor& weight, const Tensor* bias, const Dims& stride,
         const Padding& padding, const Dims& dilation, int64_t groups) {
        return nn::conv2d(input, weight, bias, {stride, padding.amounts, dilation, groups});
      });
  /// The largest element of each window. The stride is the kernel's size by default.
  api.define(
      "nn.functional.maxPool2d",
      {"input", "kernelSize", "stride", {"padding", 0}, {"dilation", 1}, {"ceilMode", false}},
      [](const Tensor& input, const Dims& kernel, const OptionalDims& stride, const Dims& padding,
         const Dims& dilation, bool ceil_mode) {
        return nn::max_pool2d(input, {kernel, stride, padding, dilation, ceil_mode});
      });
  /// The mean of each window. The stride is the kernel's size by default.
  api.define(
      "nn.functional.avgPool2d",
      {"input",
       "kernelSize",
       "stride",
       {"padding", 0},
       {"ceilMode", false},
       {"countIncludePad", true},
       "divisorOverride"},
      [](const Tensor& input, const Dims& kernel, const OptionalDims& stride, const Dims& padding,
         bool ceil_mode, bool count_include_pad, std::optional<int64_t> divisor) {
        return nn::avg_pool2d(input, {kernel, stride, padding, {1}, ceil_mode}, count_include_pad,
                              divisor);
      });
  /// The means of as many windows as give `outputSize`.
  api.define("nn.functional.adaptiveAvgPool2d", {"input", "outputSize"}, nn::adaptive_avg_pool2d);
  /// Resizes the dims after the first two, to `size` or by `scaleFactor`.
  api.define("nn.functional.interpolate",
             {"input",
              "size",
              "scaleFactor",
              {"mode", "nearest"},
              "alignCorners",
              "recomputeScaleFactor",
              {"antialias", false}},
             [](const Tensor& input, const OptionalDims& size,
                const std::optional<nn::ScaleFactors>& factors, std::string_view mode,
                std::optional<bool> align_corners, std::optional<bool> recompute, bool antialias) {
               return nn::interpolate(input, {size, factors, mode, align_corners.value_or(false),
                                              recompute.value_or(false), antialias});
             });
  /// Pads, or with negative amounts crops. `pad` has a pair for each dim, from the last backwards.
  api.define("nn.functional.pad", {"input", "pad", {"mode", "constant"}, "value"},
             [](const Tensor& input, const Dims& amounts, std::string_view name,
                const std::optional<Scalar>& value) {
               const nn::PadMode mode = nn::parse_pad_mode(name);
               if (value && value->real() != 0 && mode != nn::PadMode::kConstant)
                 range_error({name, " padding takes no value"});
               return nn::pad(input, amounts, mode, value.value_or(0));
             });
});

}  // namespace
}  // namespace tensorlane::bindings
