#include "exec/lowering.h"

#include <cmath>
#include <limits>

#include "base/error.h"
#include "schema/integer_range.h"

namespace tensorlane {
namespace {

using Value = Program::Value;

bool is_integral(DType dtype) { return kind(dtype) <= Kind::kInteger; }

const Scalar* bare_number(const Operand& operand) {
  const Scalar* scalar = operand.scalar();
  return scalar != nullptr && scalar->is_bare_number() ? scalar : nullptr;
}

class Lowering {
 public:
  Lowering(Program& program, const ElementwiseCall& call, std::span<const Value> values)
      : program_(program), call_(call), values_(values), operating_(call.typing.operating) {}

  Value run() {
    const OpInfo& row = info(call_.op);
    if (row.operating == OperatingRule::kCompared) return compare();

    InlineVector<Value, kMaxArity> operands;
    for (size_t i = 0; i < call_.operands.size(); ++i) {
      const bool is_condition = i == 0 && row.operating == OperatingRule::kSelected;
      operands.push_back(is_condition ? load(i, DType::kBool) : load_fitting(i));
    }
    if (call_.alpha) scale(operands[0], operands[1], *call_.alpha);
    if (kind(operating_) == Kind::kInteger && row.check != Check::kNone) {
      guard_operands(row.check, operands[0], operands[1]);
    }
    return program_.apply(call_.op, operands);
  }

 private:
  Value load(size_t index, DType dtype) {
    const Scalar* scalar = call_.operands[index].scalar();
    return scalar != nullptr ? program_.constant(*scalar, dtype)
                             : program_.cast(values_[index], dtype);
  }

  Value load_fitting(size_t index) {
    const Tensor* tensor = call_.operands[index].tensor();
    if (tensor != nullptr && tensor->is_weak() && kind(operating_) == Kind::kInteger) {
      guard(values_[index], IntegerRange::of(operating_), Fault::kWeakDoesNotFit);
    }
    return load(index, operating_);
  }

  void guard(Value value, IntegerRange allowed, Fault fault) {
    const IntegerRange whole = IntegerRange::of(value.dtype);
    const IntegerRange range = allowed.within(whole);
    if (range == whole) return;
    program_.guard(value, static_cast<uint64_t>(range.first), static_cast<uint64_t>(range.last),
                   fault, operating_);
  }

  void guard_overflow(Op op, Value value, const Scalar& number, bool number_first) {
    const auto whole = static_cast<int64_t>(number.bits());
    guard(value, range_without_overflow(op, operating_, whole, number_first), Fault::kOverflow);
  }

  void guard_operands(Check check, Value a, Value b) {
    const bool b_is_tensor = call_.operands[1].tensor() != nullptr;
    if (check == Check::kDivisor) {
      if (b_is_tensor) program_.guard(b, 1, UINT64_MAX, Fault::kZeroDivisor, operating_);
      return;
    }
    if (check == Check::kExponent && b_is_tensor) {
      guard(b, {0, IntegerRange::of(operating_).last}, Fault::kNegativeExponent);
    }
    if (const Scalar* number = bare_number(call_.operands[1]); number != nullptr && !call_.alpha) {
      guard_overflow(call_.op, a, *number, false);
    } else if (const Scalar* first = bare_number(call_.operands[0])) {
      guard_overflow(call_.op, b, *first, true);
    }
  }

  void scale(Value& a, Value& b, const Scalar& alpha) {
    if (kind(operating_) == Kind::kInteger && alpha.is_bare_number()) {
      guard_overflow(Op::kMul, b, alpha, false);
    }
    const DType wide = compute_dtype(operating_);
    a = program_.cast(a, wide);
    b = program_.apply(Op::kMul, program_.cast(b, wide), program_.constant(alpha, wide));
  }

  Value compare_as(DType dtype) { return program_.apply(call_.op, load(0, dtype), load(1, dtype)); }

  /// Compares integers by their values, even where the operating dtype cannot hold both.
  Value compare() {
    const DType first = call_.operands[0].dtype();
    const DType second = call_.operands[1].dtype();
    for (size_t i = 0; i < 2; ++i) {
      const Scalar* scalar = call_.operands[i].scalar();
      const Operand& other = call_.operands[1 - i];
      if (scalar == nullptr || !is_integral(other.dtype())) continue;
      if (scalar->kind() == Kind::kFloat) {
        return compare_as(float32_suffices(scalar->real()) ? DType::kFloat32 : DType::kFloat64);
      }
      if (scalar->kind() != Kind::kInteger) continue;
      if (other.tensor() != nullptr) return compare_with_integer(i, other.dtype());
      if (!scalar->fits(scalar->dtype())) return compare_as(DType::kFloat64);
    }
    if (!is_integral(first) || !is_integral(second)) return compare_as(operating_);
    const DType common = promote_types(first, second);
    return is_integral(common) ? compare_as(common) : compare_across_signs();
  }

  /// Whether every integer stays on its side of this value when both are rounded to float32.
  static bool float32_suffices(double value) {
    const auto rounded = static_cast<float>(value);
    return std::abs(value) < 0x1p24 && (rounded == value || rounded != std::trunc(rounded));
  }

  Value compare_with_integer(size_t scalar_index, DType tensor_dtype) {
    const Scalar& scalar = *call_.operands[scalar_index].scalar();
    if (scalar.fits(tensor_dtype)) return compare_as(tensor_dtype);
    // Every element lies on one side of the scalar, as it does of the infinity beyond it.
    const double beyond = std::copysign(std::numeric_limits<double>::infinity(), scalar.real());
    Value operands[2];
    operands[scalar_index] = program_.constant(beyond, DType::kFloat32);
    operands[1 - scalar_index] = load(1 - scalar_index, DType::kFloat32);
    return program_.apply(call_.op, operands);
  }

  /// uint64 against a signed integer. A negative element compares as `false` does with `true`.
  Value compare_across_signs() {
    const size_t signed_index = call_.operands[0].dtype() == DType::kUint64 ? 1 : 0;
    const Value is_negative = program_.apply(Op::kLt, load(signed_index, DType::kInt64),
                                             program_.constant(0, DType::kInt64));
    const Value if_negative =
        program_.apply(call_.op, program_.constant(signed_index != 0, DType::kBool),
                       program_.constant(signed_index == 0, DType::kBool));
    const Value choice[] = {is_negative, if_negative, compare_as(DType::kUint64)};
    return program_.apply(Op::kWhere, choice);
  }

  Program& program_;
  const ElementwiseCall& call_;
  std::span<const Value> values_;
  DType operating_;
};

}  // namespace

void check_scalars(const ElementwiseCall& call) {
  const OpInfo& row = info(call.op);
  const DType operating = call.typing.operating;
  if (call.alpha) {
    if (call.alpha->kind() > kind(operating)) {
      type_error({"alpha is ", *call.alpha, ", but the operands are ", operating});
    }
    call.alpha->require_in_range(operating);
  }
  if (kind(operating) != Kind::kInteger || row.operating == OperatingRule::kCompared) return;

  for (const Operand& operand : call.operands) {
    if (const Scalar* scalar = operand.scalar()) scalar->require_in_range(operating);
  }
  if (const Scalar* last = call.operands.back().scalar()) {
    if (row.check == Check::kDivisor && last->real() == 0) raise(Fault::kZeroDivisor, operating);
    if (row.check == Check::kExponent && last->is_negative()) {
      raise(Fault::kNegativeExponent, operating);
    }
  }
}

bool needs_only_kernel(const ElementwiseCall& call) {
  const DType operating = call.typing.operating;
  if (call.alpha || !kernels::op_kernel(call.op, operating)) return false;
  const OpInfo& row = info(call.op);
  const bool is_comparison = row.operating == OperatingRule::kCompared;
  for (const Operand& operand : call.operands) {
    const Scalar* scalar = operand.scalar();
    if (scalar == nullptr) continue;
    if (is_comparison && is_integral(operating) && !scalar->fits(operating)) return false;
    if (is_comparison && call.operands[0].tensor() == call.operands[1].tensor()) return false;
    if (is_integral(operating) && scalar->is_bare_number() && row.check != Check::kNone)
      return false;
  }
  return !is_integral(operating) || row.check == Check::kNone || row.check == Check::kOverflow;
}

bool may_fail(const ElementwiseCall& call) {
  const OpInfo& row = info(call.op);
  if (kind(call.typing.operating) != Kind::kInteger || row.operating == OperatingRule::kCompared)
    return false;
  bool has_bare_number = call.alpha != nullptr && call.alpha->is_bare_number();
  for (const Operand& operand : call.operands) {
    const Tensor* const tensor = operand.tensor();
    if (tensor != nullptr && tensor->is_weak() && tensor->dtype() != call.typing.operating)
      return true;
    has_bare_number |= bare_number(operand) != nullptr;
  }
  if (row.check == Check::kNone) return false;
  const bool checks_second = row.check != Check::kOverflow && call.operands[1].tensor() != nullptr;
  return checks_second || (has_bare_number && row.check != Check::kDivisor);
}

size_t most_values(const ElementwiseCall& call) {
  constexpr size_t kWithAnyCasts = 18;
  const DType operating = call.typing.operating;
  bool is_plain =
      call.alpha == nullptr && call.typing.result.dtype == info(call.op).yields(operating);
  size_t values = 1;
  for (const Operand& operand : call.operands) {
    const bool is_scalar = operand.scalar() != nullptr;
    values += is_scalar ? 1 : operand.dtype() == operating ? 0 : 2;
    is_plain &= info(call.op).operating != OperatingRule::kCompared ||
                kind(operand.dtype()) >= Kind::kFloat;
  }
  if (!is_plain) return kWithAnyCasts;
  return kernels::op_kernel(call.op, operating) ? values : values + call.operands.size() + 1;
}

Value lower(Program& program, const ElementwiseCall& call, std::span<const Value> values) {
  return Lowering(program, call, values).run();
}

}  // namespace tensorlane
