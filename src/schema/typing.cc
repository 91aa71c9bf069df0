#include "schema/typing.h"

#include <algorithm>

#include "base/error.h"

namespace tensorlane {
namespace {

ValueType operating_type(const OpInfo& op, std::span<const ValueType> operands) {
  if (op.operating == OperatingRule::kTruth) return {DType::kBool};
  if (op.operating == OperatingRule::kSelected) {
    if (operands[0].dtype != DType::kBool) {
      type_error({"the condition must be bool, got ", operands[0].dtype});
    }
    operands = operands.subspan(1);
  }
  Promotion promotion;
  for (const ValueType operand : operands) promotion.add(operand);
  ValueType type = promotion.result();
  if (op.operating == OperatingRule::kFloatValued) type.dtype = float_valued(type.dtype);
  if (op.operating == OperatingRule::kCounted && type.dtype == DType::kBool) {
    type.dtype = default_int();
  }
  return type;
}

}  // namespace

void require_class(DType dtype, TypeClass type_class, Bools bools) {
  if (is(dtype, type_class) || (dtype == DType::kBool && bools == Bools::kTakesBool)) return;
  type_error({"expected a dtype of the class \"", type_class, "\", got ", dtype});
}

Typing infer_typing(Op op, std::span<const ValueType> operands, std::optional<DType> requested,
                    bool same_type) {
  const OpInfo& row = info(op);
  ValueType operating = operating_type(row, operands);
  const bool is_arithmetic =
      row.operating == OperatingRule::kArithmetic || row.operating == OperatingRule::kFloatValued;
  const Kind own_kind = kind(operating.dtype);
  if (requested && is_arithmetic) {
    const DType widened = promote_types(operating.dtype, *requested);
    if (row.takes(widened)) operating.dtype = widened;
  }
  if (!row.takes(operating.dtype)) require_class(operating.dtype, row.type_class);

  const DType yields = same_type ? operating.dtype : row.yields(operating.dtype);
  ValueType natural = {yields, operating.weak && yields != DType::kBool};
  // uint64 and a signed integer promote to float64, but that does not make the result a float.
  if (requested && kind(natural.dtype) > std::max(own_kind, kind(*requested))) {
    natural = {*requested};
  }
  return {operating.dtype, natural.dtype, requested ? ValueType{*requested} : natural};
}

}  // namespace tensorlane
