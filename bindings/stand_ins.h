// The kernels know only the built-in dtypes. A call with any other runs on stand-ins: views of the
// stored bits if it only moves elements, and else decoded copies. The codes of strings stand for
// themselves, since js/strings has put them in order.
#pragma once

#include <forward_list>
#include <optional>
#include <span>
#include <vector>

#include "bindings/dtype_rules.h"
#include "ops/argument.h"
#include "tensor/operand.h"

namespace tensorlane::bindings {

struct BoundArgument {
  std::string_view name;
  std::string_view type;  // As TypeScript calls it.
  bool is_target;
  Argument value;
};

class StandIns {
 public:
  /// Replaces the arguments with ones that last as long as this does, or refuses their dtypes.
  StandIns(std::string_view function, std::span<BoundArgument> arguments);

  /// Writes the target, or else gives the function's first result, if any, its dtype.
  void finish(Tensor* result) const;

 private:
  const Argument& given(std::string_view name) const;
  /// Whether it picks elements, and so takes no part in promotion.
  bool selects(const BoundArgument& argument) const;
  void survey(const BoundArgument& argument, const Argument& value);
  void choose_dtypes();
  void require_admitted(DType dtype) const;
  Argument replace(const BoundArgument& argument, const Argument& value);
  Tensor stand_in(const BoundArgument& argument, const Operand& operand) const;

  DTypeRule rule_;
  std::span<BoundArgument> arguments_;
  std::vector<ValueType> operands_;
  const Tensor* target_ = nullptr;
  std::optional<DType> requested_;

  /// The dtype in whose bits the function works, if it does.
  std::optional<DType> moved_;
  std::optional<DType> result_;
  /// What the function writes instead of a registered target.
  const Tensor* draft_ = nullptr;

  std::forward_list<Tensor> tensors_;
  std::forward_list<std::vector<Argument>> lists_;
};

}  // namespace tensorlane::bindings
