#include "nn/convolution.h"

#include "base/error.h"
#include "exec/copy.h"
#include "nn/convolution_pass.h"
#include "ops/creation.h"
#include "ops/to.h"
#include "shape/symbols.h"

namespace tensorlane::nn {
namespace {

struct ConvolutionShape {
  ConvolutionShape(const Dims& images, const Dims& weight, const Convolving& how) : result(images) {
    if (weight.size() != 4 || count_elements(weight) == 0)
      range_error({"expected a weight [out, in / groups, h, w] with elements, got ", weight});
    if (how.groups < 1 || weight[0] % how.groups != 0)
      range_error({"cannot divide ", weight[0], " output channels into ", how.groups, " groups"});
    if (!may_be_equal(images[1], weight[1] * how.groups)) {
      range_error({"a weight ", weight, " with groups = ", how.groups, " needs ",
                   weight[1] * how.groups, " input channels, got ", images[1]});
    }
    const Dims stride = per_dim("stride", how.stride, 2, 1);
    const Dims padding = per_dim("padding", how.padding.value_or(Dims{0}), 2, 0);
    const Dims dilation = per_dim("dilation", how.dilation, 2, 1);
    result[1] = weight[0];
    for (size_t i = 0; i < 2; ++i) {
      Sliding& axis = axes[i];
      axis = {weight[i + 2], stride[i], dilation[i], padding[i], padding[i]};
      if (!how.padding) {
        if (axis.stride != 1) range_error({"\"same\" padding needs a stride of 1, got ", stride});
        axis.before = (axis.reach() - 1) / 2;
        axis.after = axis.reach() - 1 - axis.before;
      }
      result[i + 2] = axis.count(images[i + 2]);
      // A step that is never taken must not size any buffer.
      if (result[i + 2] == 1) axis.stride = 1;
      if (axis.kernel == 1) axis.dilation = 1;
    }
  }

  Sliding axes[2];
  Dims result;
};

}  // namespace

Tensor conv2d(const Tensor& input, const Tensor& weight, const Tensor* bias,
              const Convolving& how) {
  const Tensor images = as_batch(input);
  const ConvolutionShape shape(images.shape(), weight.shape(), how);
  const Dims channels = {shape.result[1]};
  require_shape("the bias", bias, channels);
  const Placement placement = place({&input, &weight, bias});
  const bool channels_last = has_channels_last(images) || has_channels_last(weight);
  if (!images.has_data())
    return batched_like(allocate_images(shape.result, placement, channels_last), input);

  const DType dtype = placement.working();
  const Tensor result = allocate_images(shape.result, {dtype, placement.device}, channels_last);
  const Tensor shifts = bias != nullptr ? contiguous_as(*bias, dtype) : zeros(channels, {dtype});
  const bool is_depthwise = how.groups > 1 && how.groups == channels[0] && weight.shape()[1] == 1;
  (is_depthwise ? convolve_depthwise : convolve_by_products)(
      {images, weight, shifts, result, shape.axes[0], shape.axes[1],
       static_cast<size_t>(how.groups), channels_last});
  return batched_like(cast(result, placement.dtype), input);
}

}  // namespace tensorlane::nn
