// Elementwise ops with arguments beyond their operands.
#include "ops/composite.h"

#include "base/error.h"
#include "bindings/api/options.h"
#include "ops/equality.h"

namespace tensorlane::bindings {
namespace {

using Number = std::optional<double>;
using Out = OptionalTarget;

Tensor gelu_variant(const Operand& input, std::string_view approximate,
                    const ElementwiseOptions& chosen) {
  if (approximate == "tanh") return gelu_tanh(input, chosen);
  if (approximate == "none") return gelu(input, chosen);
  range_error({R"(approximate must be "none" or "tanh", got )", Argument(approximate)});
}

const Family kFamily([](Api& api) {
  api.define("round", {"input", {"decimals", 0}, "*", "dtype", "out", "accumulate"},
             [](Operand input, int64_t decimals, OptionalDType dtype, Out out, Out accumulate) {
               return round_to_decimals(input, decimals, options(dtype, out, accumulate));
             });
  api.define("round_", {"input", {"decimals", 0}}, [](Target input, int64_t decimals) {
    return round_to_decimals(input.tensor, decimals, in_place(input));
  });
  api.define("gelu", {"input", {"approximate", "none"}, "*", "dtype", "out", "accumulate"},
             [](Operand input, std::string_view approximate, OptionalDType dtype, Out out,
                Out accumulate) {
               return gelu_variant(input, approximate, options(dtype, out, accumulate));
             });
  api.define("gelu_", {"input", {"approximate", "none"}},
             [](Target input, std::string_view approximate) {
               return gelu_variant(input.tensor, approximate, in_place(input));
             });
  api.define("softplus",
             {"input", {"beta", 1}, {"threshold", 20}, "*", "dtype", "out", "accumulate"},
             [](Operand input, double beta, double threshold, OptionalDType dtype, Out out,
                Out accumulate) {
               return scaled_softplus(input, beta, threshold, options(dtype, out, accumulate));
             });
  api.define("softplus_", {"input", {"beta", 1}, {"threshold", 20}},
             [](Target input, double beta, double threshold) {
               return scaled_softplus(input.tensor, beta, threshold, in_place(input));
             });

  /// Takes `value` where the bool `mask` holds, and `input` elsewhere. The dtype stays that of
  /// `input`.
  api.define("maskedFill", {"input", "mask", "value", "*", "dtype", "out", "accumulate"},
             [](const Tensor& input, Operand mask, Operand value, OptionalDType dtype, Out out,
                Out accumulate) {
               return masked_fill(input, mask, value, options(dtype, out, accumulate));
             });
  api.define("maskedFill_", {"input", "mask", "value"},
             [](Target input, Operand mask, Operand value) {
               return masked_fill(input.tensor, mask, value, in_place(input));
             });
  api.define("nanToNum",
             {"input", {"nan", 0}, "posinf", "neginf", "*", "dtype", "out", "accumulate"},
             [](const Tensor& input, double nan, Number positive, Number negative,
                OptionalDType dtype, Out out, Out accumulate) {
               return nan_to_num(input, {nan, positive, negative}, options(dtype, out, accumulate));
             });
  api.define("nanToNum_", {"input", {"nan", 0}, "posinf", "neginf"},
             [](Target input, double nan, Number positive, Number negative) {
               return nan_to_num(input.tensor, {nan, positive, negative}, in_place(input));
             });

  /// Whether `input` equals `other`, or lies within `atol + rtol * |other|` of it.
  api.define("isclose",
             {"input",
              "other",
              {"rtol", 1e-5},
              {"atol", 1e-8},
              {"equalNan", false},
              "*",
              "dtype",
              "out",
              "accumulate"},
             [](Operand a, Operand b, double rtol, double atol, bool equal_nan, OptionalDType dtype,
                Out out, Out accumulate) {
               return isclose(a, b, {rtol, atol, equal_nan}, options(dtype, out, accumulate));
             });
  /// Whether `isclose` holds for every element.
  api.define("allclose", {"input", "other", {"rtol", 1e-5}, {"atol", 1e-8}, {"equalNan", false}},
             [](Operand a, Operand b, double rtol, double atol, bool equal_nan) {
               return holds_everywhere(isclose(a, b, {rtol, atol, equal_nan}));
             });
  /// Whether two tensors have the same shape and equal elements.
  api.define("equal", {"input", "other"}, equal);
});

}  // namespace
}  // namespace tensorlane::bindings
