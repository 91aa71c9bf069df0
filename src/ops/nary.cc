#include "ops/nary.h"

#include "base/error.h"
#include "exec/recording.h"
#include "ops/creation.h"
#include "ops/to.h"
#include "schema/typing.h"

namespace tensorlane {
namespace {

/// The type of `op` between all of the operands.
Typing joint_typing(Op op, std::span<const Operand> operands, const ElementwiseOptions& options) {
  if (operands.empty()) range_error({"expected at least one operand"});
  Promotion promotion;
  for (const Operand& operand : operands) promotion.add(operand.type());
  const ValueType common[] = {promotion.result(), promotion.result()};
  return infer_typing(op, common, options.destination.requested_dtype(options.dtype));
}

/// An operand as a tensor of the operating type. A weak integer must fit that.
Tensor promoted(const Operand& operand, ValueType type) {
  if (const Scalar* scalar = operand.scalar()) return scalar_as(*scalar, type);
  const Tensor& tensor = *operand.tensor();
  if (!tensor.is_weak() || type.weak || kind(type.dtype) != Kind::kInteger)
    return with_type(tensor, type);
  return add(tensor, scalar_as(0, type));
}

/// Combines the operands from the left. Only the last op gets the options.
Tensor chain(Op op, std::span<const Operand> operands, ValueType type,
             const ElementwiseOptions& options) {
  // A bare number stays one, so that it cannot make an integer wrap.
  const auto load = [&](size_t index, Tensor& holder) -> Operand {
    const Scalar* const scalar = operands[index].scalar();
    const bool meets_tensor = index > 0 || (operands.size() > 1 && operands[1].tensor() != nullptr);
    if (scalar != nullptr && scalar->is_bare_number() && meets_tensor && !type.weak) return *scalar;
    return holder = promoted(operands[index], type);
  };
  Tensor total;
  Tensor next;
  Operand pair[] = {load(0, total), next};
  for (size_t i = 1; i < operands.size(); ++i) {
    pair[1] = load(i, next);
    total = i + 1 < operands.size() ? elementwise(op, pair) : elementwise(op, pair, options);
    pair[0] = total;
  }
  return total;
}

}  // namespace

Tensor combine_all(Op op, std::span<const Operand> operands, const ElementwiseOptions& options) {
  const Typing typing = joint_typing(op, operands, options);
  const ValueType type = {typing.operating, typing.result.weak};
  return in_one_pass([&] {
    if (operands.size() > 1) return chain(op, operands, type, options);
    const Tensor only = promoted(operands[0], type);
    return options.destination.target() != nullptr ? deliver(clone(only), options.destination)
                                                   : clone(with_type(only, typing.result));
  });
}

Tensor mean_of_all(std::span<const Operand> operands, const ElementwiseOptions& options) {
  const Typing typing = joint_typing(Op::kDiv, operands, options);
  // Half floats are summed in float32, so that a mean which they can hold does not overflow.
  const ValueType type = {compute_dtype(typing.operating), typing.result.weak};
  ElementwiseOptions last = options;
  if (type != typing.result && options.destination.target() == nullptr)
    last.dtype = typing.result.dtype;
  return in_one_pass([&] {
    const Tensor mean =
        div(chain(Op::kAdd, operands, type, {}), static_cast<double>(operands.size()), last);
    return typing.result.weak ? with_type(mean, typing.result) : mean;
  });
}

}  // namespace tensorlane
