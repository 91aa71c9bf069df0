// The one place that decides an elementwise op's dtypes, whether or not there is data.
#pragma once

#include <optional>
#include <span>

#include "schema/op.h"
#include "types/promotion.h"

namespace tensorlane {

struct Typing {
  DType operating;   // What the operands are cast to.
  DType natural;     // What the op yields.
  ValueType result;  // What that is then cast to.
};

/// `requested` is the dtype of a `dtype`, `out` or `accumulate` option. With `same_type`, a
/// comparison yields its operating dtype. Throws if the op does not take these operands.
Typing infer_typing(Op op, std::span<const ValueType> operands,
                    std::optional<DType> requested = std::nullopt, bool same_type = false);

/// Throws a type error that names the class, unless `dtype` is in it or is a permitted bool.
void require_class(DType dtype, TypeClass type_class, Bools bools = Bools::kNoBool);

/// Whether strong operands of this dtype are built in, are taken, and have it as their operating
/// one.
constexpr bool operates_as_is(const OpInfo& op, DType dtype) {
  if (!is_built_in(dtype) || !op.takes(dtype)) return false;
  switch (op.operating) {
    case OperatingRule::kFloatValued: return kind(dtype) >= Kind::kFloat;
    case OperatingRule::kCounted: return dtype != DType::kBool;
    case OperatingRule::kTruth: return dtype == DType::kBool;
    default: return true;
  }
}

}  // namespace tensorlane
