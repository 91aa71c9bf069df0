// What each function does with a dtype that is not built in.
#pragma once

#include <string_view>

#include "types/dtype.h"

namespace tensorlane::bindings {

/// Whether a name is in a list, each of whose names is between spaces.
bool is_listed(std::string_view list, std::string_view name);

/// Whether the function handles such dtypes by itself, and so needs no stand-ins.
bool takes_any_dtype(std::string_view function);

/// A function that no list names computes on numbers, and gives values of its operands' dtype.
struct DTypeRule {
  explicit DTypeRule(std::string_view function);

  bool admits(DType dtype) const;

  /// Without "#" and "_".
  std::string_view name;
  TypeClass type_class = TypeClass::kNumber;
  /// It only moves elements, and so can work on their bits.
  bool moves = false;
  /// It casts the other operands to the dtype of `input`.
  bool follows_input = false;
  /// Its result holds truth values, positions or counts.
  bool describes = false;
  bool takes_strings = false;
};

}  // namespace tensorlane::bindings
