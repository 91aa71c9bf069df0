#include "ops/nary.h"

#include <algorithm>
#include <vector>

#include "bindings/api/options.h"

namespace tensorlane::bindings {

using Operands = std::vector<Operand>;

template <>
struct Parameter<Operands> {
  static constexpr ParameterType kType = {
      "readonly Operand[]", "an array of tensors or scalars", [](const Argument& argument) {
        const auto* list = argument.as<Argument::List>();
        return list != nullptr && std::ranges::all_of(*list, Parameter<Operand>::kType.accepts);
      }};

  static Operands convert(const Argument& argument) {
    Operands operands;
    for (const Argument& item : *argument.as<Argument::List>())
      operands.push_back(Parameter<Operand>::convert(item));
    return operands;
  }
};

namespace {

void define_nary(Api& api, const char* name, Op op) {
  api.define(name, {"operands", "*", "dtype", "out", "accumulate", op},
             [](const Operands& operands, OptionalDType dtype, OptionalTarget out,
                OptionalTarget accumulate, Op op) {
               const ElementwiseOptions chosen = options(dtype, out, accumulate);
               return op == Op::kDiv ? mean_of_all(operands, chosen)
                                     : combine_all(op, operands, chosen);
             });
}

const Family kFamily([](Api& api) {
  /// The sum of one or more operands, which are broadcast and promoted together, in one pass.
  define_nary(api, "addN", Op::kAdd);
  /// The product of one or more operands, as `addN` takes them.
  define_nary(api, "mulN", Op::kMul);
  /// The largest of one or more operands, as `addN` takes them.
  define_nary(api, "maximumN", Op::kMaximum);
  /// The smallest of one or more operands, as `addN` takes them.
  define_nary(api, "minimumN", Op::kMinimum);
  /// The mean of one or more operands, as `addN` takes them. It is a float.
  define_nary(api, "meanN", Op::kDiv);
});

}  // namespace
}  // namespace tensorlane::bindings
