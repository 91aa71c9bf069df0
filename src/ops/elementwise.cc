#include "ops/elementwise.h"

#include <array>

#include "base/checked.h"
#include "base/error.h"
#include "exec/copy.h"
#include "exec/fusion.h"
#include "exec/lowering.h"
#include "exec/recording.h"
#include "ops/single_kernel.h"
#include "ops/tracer.h"

namespace tensorlane {
namespace {

using Value = Program::Value;

/// The shape and device of a result.
struct Placement {
  Dims shape;
  Device device = Device::cpu();
  bool all_contiguous = true;
};

Placement place(std::span<const Operand> operands) {
  Placement placement;
  const Tensor* leader = nullptr;  // The tensor that has decided the device so far.
  for (const Operand& operand : operands) {
    const Tensor* const tensor = operand.tensor();
    if (tensor == nullptr) continue;
    placement.all_contiguous &= tensor->is_contiguous();
    if (leader == nullptr) {
      placement.shape = tensor->shape();
      placement.device = tensor->device();
      leader = tensor;
      continue;
    }
    if (tensor->shape() != placement.shape) {
      placement.shape = broadcast_shapes(placement.shape, tensor->shape());
    }
    placement.device = common_device(*leader, *tensor);
    if (tensor->is_meta() || (!leader->is_meta() && tensor->rank() != 0)) leader = tensor;
  }
  return placement;
}

Dims result_strides(const Placement& placement, std::span<const Operand> operands) {
  check_shape(placement.shape);
  if (placement.all_contiguous) return contiguous_strides(placement.shape);
  InlineVector<const Layout*, kMaxArity> layouts;
  for (const Operand& operand : operands) {
    if (const Tensor* tensor = operand.tensor()) layouts.push_back(&tensor->layout());
  }
  return dense_strides_like(placement.shape, layouts);
}

Tensor allocate_result(const Placement& placement, ValueType type,
                       std::span<const Operand> operands) {
  if (placement.all_contiguous) return Tensor::allocate(placement.shape, type, placement.device);
  return Tensor::allocate(placement.shape, result_strides(placement, operands), type,
                          placement.device);
}

/// Whether an operand is broadcast so often that it should be cast once, ahead of the loop.
bool is_worth_casting_first(const Tensor& operand, const Tensor& target,
                            const ElementwiseCall& call) {
  constexpr int64_t kLarge = 4096;
  const DType operating = call.typing.operating;
  return target.numel() >= kLarge && operand.storage().recipe() == nullptr &&
         operand.numel() <= target.numel() / 8 && kind(operating) >= Kind::kFloat &&
         info(call.op).operating != OperatingRule::kCompared && operand.dtype() != operating &&
         operand.dtype() != DType::kBool;
}

Value add_to(Program& program, Value value, DType natural, const Tensor& target) {
  const DType sum = promote_types(natural, target.dtype());
  // A half float that is added to its own kind is rounded only once, with the sum.
  if (sum != natural || !is_half(sum)) value = program.cast(program.cast(value, natural), sum);
  const DType wide = compute_dtype(sum);
  const Value before = program.cast(program.cast(program.input(target), sum), wide);
  return program.cast(program.apply(Op::kAdd, before, program.cast(value, wide)), sum);
}

// Kept out of line, so that small ops do not pay for its stack frame.
[[gnu::noinline]] void run_program(const ElementwiseCall& call, const Tensor& target,
                                   const Destination& destination) {
  // Recorded ops that read the target get their copies first, so that none of them overlaps it.
  target.mutable_data();
  std::array<Tensor, kMaxArity> copies;
  InlineVector<Operand, kMaxArity> operands(call.operands);
  for (size_t i = 0; i < operands.size(); ++i) {
    const Tensor* const tensor = operands[i].tensor();
    if (tensor == nullptr) continue;
    const bool casts_first = is_worth_casting_first(*tensor, target, call);
    if (!casts_first && !clobbers(target, *tensor)) continue;
    copies[i] = compact_copy(*tensor, casts_first ? call.typing.operating : tensor->dtype());
    operands[i] = copies[i];
  }
  survey(operands, target.numel());

  Program program;
  std::array<Value, kMaxArity> values{};
  for (size_t i = 0; i < operands.size(); ++i) {
    if (const Tensor* tensor = operands[i].tensor()) values[i] = fuse(program, *tensor);
  }
  Value value = lower(program, call, values);

  // A guard that failed halfway would leave the caller's tensor half written.
  if (destination.target() != nullptr && program.has_guards()) program.run_guards(target.shape());

  const DType natural = call.typing.natural;
  value = destination.accumulate != nullptr ? add_to(program, value, natural, target)
                                            : program.cast(value, natural);
  // Casts and scaling can then run in one loop with the op, which keeps all streams of memory busy.
  constexpr int64_t kWorthPlanning = 4096;
  if (target.numel() >= kWorthPlanning && program.instructions().size() > 1) program.mark_fused();
  program.output(value, target);
  program.run(target.shape());
}

/// `other * alpha`, if both are bare integers: that is one too, and must not wrap either.
std::optional<Scalar> bare_product(const Operand& other, const Scalar& alpha) {
  const auto is_bare_integer = [](const Scalar& scalar) {
    return scalar.is_bare_number() && scalar.kind() == Kind::kInteger;
  };
  const Scalar* const factor = other.scalar();
  if (factor == nullptr || !is_bare_integer(*factor) || !is_bare_integer(alpha))
    return std::nullopt;
  const Scalar product = Scalar::from_number(factor->real() * alpha.real() + 0.0);
  return is_bare_integer(product) ? std::optional(product) : std::nullopt;
}

bool is_worth_recording(const ElementwiseCall& call, const Placement& placement) {
  return placement.device.is_cpu() &&
         should_record(count_elements(placement.shape), call.operands) && !may_fail(call);
}

Tensor run_now(const ElementwiseCall& call, const Placement& placement,
               const Destination& destination) {
  const Tensor* const target = destination.target();
  Tensor result =
      target != nullptr ? *target : allocate_result(placement, call.typing.result, call.operands);
  if (!result.has_data()) {
    if (Tracer* tracer = Tracer::current())
      tracer->add_elementwise(call, result, destination.accumulate != nullptr);
  } else if (destination.accumulate != nullptr || !try_single_kernel(call, result)) {
    run_program(call, result, destination);
  }
  return result;
}

[[gnu::noinline]] Tensor run_elementwise(Op op, std::span<const Operand> operands,
                                         const ElementwiseOptions& options) {
  const Destination& destination = options.destination;
  InlineVector<ValueType, kMaxArity> types;
  for (const Operand& operand : operands) types.push_back(operand.type());
  const Typing typing =
      infer_typing(op, types, destination.requested_dtype(options.dtype), options.same_type);
  const ElementwiseCall call = {op, typing, operands, options.alpha ? &*options.alpha : nullptr};
  check_scalars(call);

  const Placement placement = place(operands);
  const Tensor* const target = destination.target();
  if (target != nullptr) require_target(*target, placement.shape, typing.natural, placement.device);

  if (is_recording() && target == nullptr && is_worth_recording(call, placement)) {
    return record_op(call, {placement.shape, result_strides(placement, operands)});
  }
  return run_now(call, placement, destination);
}

}  // namespace

Tensor elementwise(Op op, std::span<const Operand> operands, const ElementwiseOptions& options) {
  if (operands.size() != info(op).arity) {
    type_error({"expected ", info(op).arity, " operands, got ", operands.size()});
  }
  if (options.alpha) {
    if (op != Op::kAdd && op != Op::kSub) type_error({"alpha is only for add and sub"});
    if (const std::optional<Scalar> product = bare_product(operands[1], *options.alpha)) {
      const Operand folded[] = {operands[0], *product};
      return run_elementwise(op, folded, {options.dtype, options.destination});
    }
  }
  if (is_square(op, operands)) return elementwise(Op::kSquare, operands.first(1), options);
  const Tensor* const target = options.destination.target();
  const bool has_options = options.dtype || options.alpha || options.same_type ||
                           options.destination.accumulate != nullptr;
  const bool is_plain = !has_options && (target == nullptr || target == operands[0].tensor());
  Tensor result;
  if (!is_plain || !try_plain(op, operands, target == nullptr ? &result : nullptr)) {
    result = run_elementwise(op, operands, options);
  } else if (target != nullptr) {
    result = *target;
  }
  return result;
}

Tensor deliver(const Tensor& result, const Destination& destination) {
  const Tensor* const target = destination.target();
  if (target == nullptr) return result;
  require_target(*target, result.shape(), result.dtype(), result.device());
  if (destination.accumulate != nullptr) return add(*target, result, {.destination = {target}});
  write_elements(*target, result);
  return *target;
}

Op division_op(std::optional<std::string_view> rounding_mode) {
  if (!rounding_mode) return Op::kDiv;
  if (*rounding_mode == "floor") return Op::kFloorDivide;
  if (*rounding_mode == "trunc") return Op::kTruncDivide;
  range_error({R"(roundingMode must be "floor" or "trunc", got ")", *rounding_mode, "\""});
}

Tensor clamp_between(const Operand& input, const std::optional<Operand>& min,
                     const std::optional<Operand>& max, const ElementwiseOptions& options) {
  if (min && max) return clamp(input, *min, *max, options);
  if (min) return maximum(input, *min, options);
  if (max) return minimum(input, *max, options);
  type_error({"expected min, max or both"});
}

}  // namespace tensorlane
