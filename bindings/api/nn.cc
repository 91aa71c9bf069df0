#include "base/error.h"
#include "bindings/api.h"
#include "nn/attention.h"
#include "nn/linear.h"
#include "nn/normalization.h"

namespace tensorlane::bindings {
namespace {

using Number = std::optional<double>;

const Family kFamily([](Api& api) {
  /// `input` times the transpose of `weight`, plus `bias`.
  api.define("nn.functional.linear", {"input", "weight", "bias"}, nn::linear);
  /// The rows of `weight` at the indices. Those whose norm exceeds `maxNorm` are scaled down to it.
  api.define("nn.functional.embedding",
             {"input", "weight", "paddingIdx", "maxNorm", {"normType", 2}},
             [](const Tensor& input, const Tensor& weight, std::optional<int64_t> padding_index,
                Number max_norm, double norm_type) {
               // The padding index only stops gradients.
               if (padding_index && weight.rank() == 2)
                 wrap_index(*padding_index, weight.shape()[0], 0);
               return nn::embedding(input, weight, max_norm, norm_type);
             });
  /// A new last dim that is 1 at each index and 0 elsewhere.
  api.define("nn.functional.oneHot", {"input", {"numClasses", -1}}, nn::one_hot);

  /// Gives the last dims a mean of 0 and a variance of 1, then scales and shifts them.
  api.define("nn.functional.layerNorm",
             {"input", "normalizedShape", "weight", "bias", {"eps", 1e-5}},
             [](const Tensor& input, const Dims& shape, const Tensor* weight, const Tensor* bias,
                double eps) { return nn::layer_norm(input, shape, {weight, bias}, eps); });
  /// Gives the last dims a root mean square of 1, then scales them.
  api.define("nn.functional.rmsNorm", {"input", "normalizedShape", "weight", "eps"}, nn::rms_norm);
  /// Normalizes each channel by its running statistics, or with `training` by those of the batch.
  api.define(
      "nn.functional.batchNorm",
      {"input",
       "runningMean",
       "runningVar",
       "weight",
       "bias",
       {"training", false},
       {"momentum", 0.1},
       {"eps", 1e-5}},
      [](const Tensor& input, const Tensor* mean, const Tensor* variance, const Tensor* weight,
         const Tensor* bias, bool training, double /*momentum*/, double eps) {
        if (training != (mean == nullptr)) {
          type_error({training ? "running statistics are never updated; leave them out "
                                 "to use those of the batch"
                               : "runningMean and runningVar are needed"});
        }
        return nn::batch_norm(input, mean, variance, {weight, bias}, eps);
      });
  /// Divides by the `p`-norm along `dim`, or by `eps` if that is larger.
  api.define("nn.functional.normalize", {"input", {"p", 2}, {"dim", 1}, {"eps", 1e-12}},
             nn::normalize);
  /// The cosine of the angle between the vectors along `dim`, after broadcasting.
  api.define("nn.functional.cosineSimilarity", {"x1", "x2", {"dim", 1}, {"eps", 1e-8}},
             nn::cosine_similarity);

  /// `softmax(scale * query @ key.mT + attnMask) @ value`. A bool mask is true where a key counts.
  api.define("nn.functional.scaledDotProductAttention",
             {"query",
              "key",
              "value",
              "attnMask",
              {"dropoutP", 0},
              {"isCausal", false},
              "scale",
              {"enableGqa", false}},
             [](const Tensor& query, const Tensor& key, const Tensor& value, const Tensor* mask,
                double dropout, bool is_causal, Number scale, bool groups_queries) {
               if (dropout != 0) range_error({"dropoutP must be 0 for inference, got ", dropout});
               return nn::scaled_dot_product_attention(query, key, value,
                                                       {mask, is_causal, scale, groups_queries});
             });
});

}  // namespace
}  // namespace tensorlane::bindings
