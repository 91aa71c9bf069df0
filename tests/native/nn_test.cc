// Runs the kernels of `nn` at awkward sizes, in both formats, for the sanitizers to watch.
#include <catch2/generators/catch_generators.hpp>

#include "nn/attention.h"
#include "nn/convolution.h"
#include "nn/interpolate.h"
#include "nn/normalization.h"
#include "nn/pad.h"
#include "nn/pool.h"
#include "ops/composite.h"
#include "ops/equality.h"
#include "ops/to.h"
#include "tensor_checks.h"

namespace tensorlane {
namespace {

bool is_all(const Tensor& tensor, double value) {
  return tensor.numel() != 0 && holds_everywhere(isclose(tensor, value));
}

TEST_CASE("image functions keep a constant image constant") {
  const DType dtype = GENERATE(DType::kFloat32, DType::kFloat64);
  const MemoryFormat format = GENERATE(MemoryFormat::kContiguous, MemoryFormat::kChannelsLast);
  const int64_t channels = GENERATE(2, 3, 37);
  const Tensor x = ones({2, channels, 11, 27}, {dtype, std::nullopt, format});

  const Tensor dense = ones({5, channels, 3, 3}, {dtype});
  const Tensor depthwise = ones({channels, 1, 3, 2}, {dtype});
  for (const int64_t stride : {1, 2}) {
    CHECK(is_all(nn::conv2d(x, dense, nullptr, {.stride = {stride}}),
                 9 * static_cast<double>(channels)));
    CHECK(is_all(nn::conv2d(x, depthwise, nullptr, {{stride}, Dims{0}, {2}, channels}), 6));
  }
  CHECK(is_all(nn::max_pool2d(nn::conv2d(x, depthwise, nullptr, {{1}, Dims{2}, {1}, channels}),
                              {.kernel = {5}, .padding = {1}}),
               6));
  CHECK(is_all(nn::avg_pool2d(x, {.kernel = {3}, .padding = {1}, .ceil_mode = true}, false), 1));
  CHECK(is_all(nn::adaptive_avg_pool2d(x, {4, 5}), 1));
  CHECK(is_all(nn::pad(x, {3, -2, 1, 4}, nn::PadMode::kReflect), 1));
  for (const char* mode : {"nearest", "bilinear", "bicubic"})
    CHECK(is_all(nn::interpolate(x, {.size = Dims{7, 41}, .mode = mode}), 1));
  CHECK(is_all(nn::interpolate(x, {.size = Dims{3}, .mode = "bicubic", .antialias = true}), 1));
}

TEST_CASE("attention averages values, and normalization removes their size") {
  const DType dtype = GENERATE(DType::kFloat32, DType::kFloat64);
  const Tensor x = full({2, 131, 7}, 3, {dtype});
  const Tensor mask = ones({131}, {DType::kBool});
  CHECK(is_all(nn::scaled_dot_product_attention(x, x, x, {.is_causal = true}), 3));
  CHECK(is_all(nn::scaled_dot_product_attention(x, x, x, {.mask = &mask}), 3));
  CHECK(is_all(nn::rms_norm(x, {7}), 1));
  CHECK(is_all(nn::layer_norm(x, {131, 7}), 0));
}

}  // namespace
}  // namespace tensorlane
