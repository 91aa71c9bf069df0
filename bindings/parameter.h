// How an argument becomes a C++ parameter, and what TypeScript calls its type.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ops/argument.h"
#include "schema/op.h"
#include "tensor/operand.h"

namespace tensorlane::bindings {

struct ParameterType {
  const char* typescript;
  const char* expected;  // Completes "dim must be ...".
  bool (*accepts)(const Argument&);
};

/// Each specialization has a `kType` and a `convert`, which gets only arguments that `kType`
/// accepts and may still throw on their values.
template <class T>
struct Parameter;

#define TENSORLANE_PARAMETER(Type, Converted)           \
  template <>                                           \
  struct Parameter<Type> {                              \
    static const ParameterType kType;                   \
    static Converted convert(const Argument& argument); \
  }

/// A tensor that the op writes to. JavaScript gets that same object back as the result.
struct Target {
  const Tensor& tensor;
};

TENSORLANE_PARAMETER(Tensor, const Tensor&);
TENSORLANE_PARAMETER(Target, Target);
TENSORLANE_PARAMETER(Operand, Operand);
TENSORLANE_PARAMETER(Scalar, const Scalar&);
TENSORLANE_PARAMETER(bool, bool);
TENSORLANE_PARAMETER(int64_t, int64_t);
TENSORLANE_PARAMETER(double, double);
TENSORLANE_PARAMETER(std::string_view, std::string_view);
TENSORLANE_PARAMETER(Dims, Dims);
TENSORLANE_PARAMETER(DType, DType);
TENSORLANE_PARAMETER(Device, Device);
TENSORLANE_PARAMETER(MemoryFormat, MemoryFormat);
TENSORLANE_PARAMETER(std::vector<Tensor>, std::vector<Tensor>);
TENSORLANE_PARAMETER(Argument::List, Argument::List);
TENSORLANE_PARAMETER(Op, Op);

/// A tensor that may be left out.
template <>
struct Parameter<const Tensor*> {
  static constexpr bool kOptional = true;
  static constexpr const ParameterType& kType = Parameter<Tensor>::kType;
  static const Tensor* convert(const Argument& argument) { return argument.tensor(); }
};

/// Left out, `undefined` or `null`.
template <class T>
struct Parameter<std::optional<T>> {
  static constexpr bool kOptional = true;
  static constexpr const ParameterType& kType = Parameter<T>::kType;
  [[gnu::noinline]] static std::optional<T> convert(const Argument& argument) {
    if (argument.is_none()) return std::nullopt;
    return Parameter<T>::convert(argument);
  }
};

using OptionalTarget = std::optional<Target>;

inline const Tensor* pointer_to(const OptionalTarget& target) {
  return target ? &target->tensor : nullptr;
}

}  // namespace tensorlane::bindings
