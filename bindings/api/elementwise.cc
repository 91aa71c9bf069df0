// The ops of the op table, each also in place. Their documentation is in that table.
#include "ops/elementwise.h"

#include <string>

#include "bindings/api/options.h"

namespace tensorlane::bindings {
namespace {

using OptionalOperand = std::optional<Operand>;
using Rounding = std::optional<std::string_view>;

Tensor binary(Op op, const Operand& a, const Operand& b, const ElementwiseOptions& chosen) {
  const Operand operands[] = {a, b};
  return elementwise(op, operands, chosen);
}

void define_scaled(Api& api, Op op, const std::string& name) {
  api.define(name, {"input", "other", "*", "alpha", "dtype", "out", "accumulate", op},
             [](Operand a, Operand b, std::optional<Scalar> alpha, OptionalDType dtype,
                OptionalTarget out, OptionalTarget accumulate, Op op) {
               ElementwiseOptions chosen = options(dtype, out, accumulate);
               chosen.alpha = alpha;
               return binary(op, a, b, chosen);
             });
  api.define(name + "_", {"input", "other", "*", "alpha", op},
             [](Target a, Operand b, std::optional<Scalar> alpha, Op op) {
               return binary(op, a.tensor, b, {.destination = {&a.tensor}, .alpha = alpha});
             });
}

void define_division(Api& api) {
  api.define("div", {"input", "other", "*", "roundingMode", "dtype", "out", "accumulate"},
             [](Operand a, Operand b, Rounding rounding, OptionalDType dtype, OptionalTarget out,
                OptionalTarget accumulate) {
               return binary(division_op(rounding), a, b, options(dtype, out, accumulate));
             });
  api.define("div_", {"input", "other", "*", "roundingMode"},
             [](Target a, Operand b, Rounding rounding) {
               return binary(division_op(rounding), a.tensor, b, in_place(a));
             });
}

void define_binary(Api& api, Op op, const std::string& name) {
  if (info(op).operating == OperatingRule::kCompared) {
    api.define(name, {"input", "other", "*", {"sameType", false}, "dtype", "out", "accumulate", op},
               [](Operand a, Operand b, bool same_type, OptionalDType dtype, OptionalTarget out,
                  OptionalTarget accumulate, Op op) {
                 ElementwiseOptions chosen = options(dtype, out, accumulate);
                 chosen.same_type = same_type;
                 return binary(op, a, b, chosen);
               });
  } else {
    api.define(
        name, {"input", "other", "*", "dtype", "out", "accumulate", op},
        [](Operand a, Operand b, OptionalDType dtype, OptionalTarget out, OptionalTarget accumulate,
           Op op) { return binary(op, a, b, options(dtype, out, accumulate)); });
  }
  api.define(name + "_", {"input", "other", op},
             [](Target a, Operand b, Op op) { return binary(op, a.tensor, b, in_place(a)); });
}

void define_unary(Api& api, Op op, const std::string& name) {
  api.define(name, {"input", "*", "dtype", "out", "accumulate", op},
             [](Operand input, OptionalDType dtype, OptionalTarget out, OptionalTarget accumulate,
                Op op) { return elementwise(op, {&input, 1}, options(dtype, out, accumulate)); });
  api.define(name + "_", {"input", op}, [](Target target, Op op) {
    const Operand input = target.tensor;
    return elementwise(op, {&input, 1}, in_place(target));
  });
}

void define_lerp(Api& api) {
  api.define("lerp", {"input", "end", "weight", "*", "dtype", "out", "accumulate"},
             [](Operand input, Operand end, Operand weight, OptionalDType dtype, OptionalTarget out,
                OptionalTarget accumulate) {
               return lerp(input, end, weight, options(dtype, out, accumulate));
             });
  api.define("lerp_", {"input", "end", "weight"}, [](Target input, Operand end, Operand weight) {
    return lerp(input.tensor, end, weight, in_place(input));
  });
}

void define_where(Api& api) {
  api.define("where", {"condition", "input", "other", "*", "dtype", "out", "accumulate"},
             [](Operand condition, Operand a, Operand b, OptionalDType dtype, OptionalTarget out,
                OptionalTarget accumulate) {
               return where(condition, a, b, options(dtype, out, accumulate));
             });
  api.define("where_", {"condition", "input", "other"}, [](Operand condition, Target a, Operand b) {
    return where(condition, a.tensor, b, in_place(a));
  });
}

void define_clamp(Api& api) {
  api.define("clamp", {"input", "min", "max", "*", "dtype", "out", "accumulate"},
             [](Operand input, OptionalOperand min, OptionalOperand max, OptionalDType dtype,
                OptionalTarget out, OptionalTarget accumulate) {
               return clamp_between(input, min, max, options(dtype, out, accumulate));
             });
  api.define("clamp_", {"input", "min", "max"},
             [](Target input, OptionalOperand min, OptionalOperand max) {
               return clamp_between(input.tensor, min, max, in_place(input));
             });
}

const Family kFamily([](Api& api) {
  for (size_t index = 0; index < kOpCount; ++index) {
    const auto op = static_cast<Op>(index);
    const std::string name(info(op).name);
    switch (op) {
      case Op::kAdd:
      case Op::kSub: define_scaled(api, op, name); break;
      case Op::kDiv: define_division(api); break;
      case Op::kTruncDivide: break;  // Reached through `div`'s rounding mode.
      case Op::kWhere: define_where(api); break;
      case Op::kClamp: define_clamp(api); break;
      case Op::kLerp: define_lerp(api); break;
      // These are reached through functions with further arguments, in composite.cc.
      case Op::kRound:
      case Op::kNanToNum:
      case Op::kGelu:
      case Op::kGeluTanh:
      case Op::kSoftplus: break;
      default: (info(op).arity == 1 ? define_unary : define_binary)(api, op, name);
    }
  }
});

}  // namespace
}  // namespace tensorlane::bindings
