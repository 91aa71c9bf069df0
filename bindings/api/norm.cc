#include "ops/norm.h"

#include "bindings/api/options.h"

namespace tensorlane::bindings {

template <>
struct Parameter<NormOrder> {
  static constexpr ParameterType kType = {
      "NormOrder", "a number or the name of a norm", [](const Argument& argument) {
        return argument.is<std::string_view>() || Parameter<double>::kType.accepts(argument);
      }};

  static NormOrder convert(const Argument& argument) {
    const auto* name = argument.as<std::string_view>();
    return name != nullptr ? NormOrder::parse(*name) : Parameter<double>::convert(argument);
  }
};

namespace {

const Family kFamily([](Api& api) {
  /// The norms of vectors along one dim, or of matrices in two. By default, the Euclidean norm of
  /// all elements.
  api.define(
      "linalg.norm", {"input", "ord", "dim", {"keepdim", false}, "*", "dtype", "out", "accumulate"},
      [](const Tensor& input, std::optional<NormOrder> order, const std::optional<Dims>& dims,
         bool keepdim, std::optional<DType> dtype, OptionalTarget out, OptionalTarget accumulate) {
        return norm(input, order.value_or(NormOrder()),
                    {dims, keepdim, dtype, destination(out, accumulate)});
      });
});

}  // namespace
}  // namespace tensorlane::bindings
