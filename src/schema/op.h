// The op table as C++ values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

#include "types/dtype.h"

namespace tensorlane {

enum class Op : uint8_t {
#define OP(id, ...) k##id,
#include "schema/elementwise_ops.def"
#undef OP
};

inline constexpr size_t kMaxArity = 3;

enum class Bools : uint8_t { kNoBool, kTakesBool };

/// How an op finds its operating dtype, to which the operands are cast.
enum class OperatingRule : uint8_t {
  kPromoted,     // The promotion of the operands.
  kArithmetic,   // That, promoted again with a result dtype that the caller asks for.
  kFloatValued,  // As arithmetic, with bools and integers taken as floats.
  kCounted,      // The promotion, with bool taken as the default int.
  kCompared,     // The promotion, widened where it would give a wrong answer for integers.
  kTruth,        // Bool.
  kSelected,     // The promotion of all but the first operand, which is a bool condition.
};

enum class ResultRule : uint8_t {
  kOperating,
  kBool,
  kReal,  // The operating dtype, or that of its parts if it is complex.
};

/// What must hold of integer operands before anything is written.
enum class Check : uint8_t {
  kNone,
  kOverflow,  // A bare number makes no element wrap.
  kExponent,  // That, and no exponent is negative.
  kDivisor,   // No divisor is zero.
};

struct OpInfo {
  std::string_view name;
  uint8_t arity;
  TypeClass type_class;
  Bools bools;
  OperatingRule operating;
  ResultRule result;
  Check check;

  constexpr DType yields(DType operating_dtype) const {
    if (result == ResultRule::kBool) return DType::kBool;
    return result == ResultRule::kReal ? real_dtype(operating_dtype) : operating_dtype;
  }

  constexpr bool takes(DType operating_dtype) const {
    return operating_dtype == DType::kBool ? bools == Bools::kTakesBool
                                           : is(operating_dtype, type_class);
  }
};

inline constexpr OpInfo kOps[] = {
#define OP(id, function, name, arity, type_class, bools, operating, result, check) \
  {name,                                                                           \
   arity,                                                                          \
   TypeClass::k##type_class,                                                       \
   Bools::k##bools,                                                                \
   OperatingRule::k##operating,                                                    \
   ResultRule::k##result,                                                          \
   Check::k##check},
#include "schema/elementwise_ops.def"
#undef OP
};

inline constexpr size_t kOpCount = std::size(kOps);

constexpr const OpInfo& info(Op op) { return kOps[static_cast<size_t>(op)]; }

}  // namespace tensorlane
