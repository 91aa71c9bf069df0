#include "bindings/stand_ins.h"

#include <cmath>

#include "base/error.h"
#include "bindings/parameter.h"
#include "exec/codec.h"
#include "exec/copy.h"
#include "ops/creation.h"
#include "ops/elementwise.h"
#include "ops/to.h"
#include "ops/views.h"
#include "schema/typing.h"
#include "types/registry.h"

namespace tensorlane::bindings {
namespace {

constexpr std::string_view kEmbedding = "nn.functional.embedding";

bool is_destination(const BoundArgument& argument) {
  return argument.name == "out" || argument.name == "accumulate";
}

/// Unlike a dim or a tolerance.
bool is_operand(const BoundArgument& argument, const Argument& value) {
  const bool takes_scalars = argument.type.find("Operand") != std::string_view::npos;
  return value.tensor() != nullptr || (takes_scalars && value.is<Scalar>());
}

bool is_dtype(const BoundArgument& argument) {
  return argument.type == "DTypeLike" && !argument.value.is_none();
}

/// A draw from [0, 1) that would round up to 1 becomes 0, which lacks just that share.
Tensor kept_below_one(const Tensor& draws, DType dtype) {
  return where(ge(cast(cast(draws, dtype), draws.dtype()), 1), 0, draws);
}

}  // namespace

StandIns::StandIns(std::string_view function, std::span<BoundArgument> arguments)
    : rule_(function), arguments_(arguments) {
  rule_.moves |= rule_.name == kEmbedding && given("maxNorm").is_none();
  for (const BoundArgument& argument : arguments) survey(argument, argument.value);
  choose_dtypes();
  for (BoundArgument& argument : arguments) argument.value = replace(argument, argument.value);
}

const Argument& StandIns::given(std::string_view name) const {
  static constexpr Argument kAbsent;
  for (const BoundArgument& argument : arguments_) {
    if (argument.name == name) return argument.value;
  }
  return kAbsent;
}

bool StandIns::selects(const BoundArgument& argument) const {
  const Tensor* const tensor = argument.value.tensor();
  if (argument.name == "attnMask") return tensor != nullptr && tensor->dtype() == DType::kBool;
  if (argument.name == "input") return rule_.name == kEmbedding;
  return is_listed(" index mask condition sorter generator ", argument.name);
}

void StandIns::survey(const BoundArgument& argument, const Argument& value) {
  if (const auto* list = value.as<Argument::List>()) {
    for (const Argument& item : *list) survey(argument, item);
  } else if (is_dtype(argument)) {
    requested_ = Parameter<DType>::convert(value);
  } else if (is_operand(argument, value)) {
    const ValueType type = Parameter<Operand>::convert(value).type();
    if (argument.is_target) target_ = value.tensor();
    if (selects(argument)) {
      if (!is_built_in(type.dtype)) require_class(type.dtype, TypeClass::kInteger);
    } else if (!is_destination(argument)) {
      operands_.push_back(type);
    }
  }
}

void StandIns::require_admitted(DType dtype) const {
  if (is_built_in(dtype) || rule_.admits(dtype)) return;
  require_class(dtype, is(dtype, rule_.type_class) ? TypeClass::kNumber : rule_.type_class);
}

void StandIns::choose_dtypes() {
  if (target_ != nullptr) requested_ = Destination{target_}.requested_dtype(requested_);
  if (operands_.empty()) operands_.push_back({requested_.value_or(DType::kBool)});
  for (const ValueType operand : operands_) {
    if (operand.dtype == DType::kString) require_admitted(operand.dtype);
  }
  const DType common = common_type(operands_).dtype;
  const DType operating = rule_.follows_input ? operands_[0].dtype : common;
  require_admitted(operating);

  const Scalar* const same_type = given("sameType").as<Scalar>();
  const bool gives_values = !rule_.describes || (same_type != nullptr && same_type->bits() != 0);
  if (gives_values) result_ = operating;

  const bool gives_strings = operating == DType::kString && !rule_.describes;
  if (requested_ && (*requested_ == DType::kString) != gives_strings) {
    if (gives_strings) refuse_mixing_strings(*requested_);
    refuse_mixing_strings(rule_.describes ? DType::kBool : operating);
  }
  if (operating == DType::kString) {
    if (rule_.describes && gives_values) type_error({"sameType cannot give 1 and 0 as strings"});
    if (!given("alpha").is_none()) type_error({"alpha cannot scale strings"});
    if (!given("accumulate").is_none() && gives_strings && !rule_.name.starts_with("add")) {
      type_error({"only add can accumulate strings"});
    }
    moved_ = operating;
  } else if (rule_.moves && !is_built_in(operating) && given("accumulate").is_none() &&
             requested_.value_or(operating) == operating) {
    moved_ = operating;
  }
}

Tensor StandIns::stand_in(const BoundArgument& argument, const Operand& operand) const {
  const Tensor* const tensor = operand.tensor();
  const DType compute = info(operand.dtype()).compute;
  if (!moved_ || selects(argument) || (argument.is_target && operand.dtype() != *moved_)) {
    if (argument.is_target) require_writable(*tensor);
    // A draft has no repeats, and the old values of `out` need not even be valid.
    if (argument.name == "out") return empty_like(*tensor, {.dtype = compute});
    return argument.is_target ? cast(*tensor, compute) : compact_copy(*tensor, compute);
  }
  Tensor values =
      tensor != nullptr ? with_type(*tensor, {*moved_}) : scalar_as(*operand.scalar(), {*moved_});
  const Tensor* const index = given("index").tensor();
  if (argument.name == "src" && values.rank() == 0) values = expand(values, index->shape());
  return reinterpret(values, bits_dtype(*moved_));
}

Argument StandIns::replace(const BoundArgument& argument, const Argument& value) {
  if (const auto* list = value.as<Argument::List>()) {
    std::vector<Argument>& items = lists_.emplace_front(list->begin(), list->end());
    for (Argument& item : items) item = replace(argument, item);
    return Argument::List{items.data(), items.size()};
  }
  if (is_dtype(argument)) {
    return requested_ == moved_ ? bits_dtype(*moved_) : info(*requested_).compute;
  }
  // `nanToNum` would otherwise take the limits of the compute dtype, which may round to infinities.
  const DType input = operands_[0].dtype;
  if (is_listed(" posinf neginf ", argument.name) && value.is_none() && !is_built_in(input)) {
    return finite_extreme(input, argument.name == "posinf" ? INFINITY : -INFINITY);
  }
  if (!is_operand(argument, value)) return value;

  const Operand operand = Parameter<Operand>::convert(value);
  // A reduction's `dtype` casts its input.
  const bool is_cast = argument.name == "input" && !rule_.describes && !moved_ &&
                       !given("dtype").is_none() && !is_built_in(*requested_) &&
                       is_listed(" sum prod mean cumsum cumprod softmax logSoftmax ", rule_.name);
  if (is_cast) {
    return tensors_.emplace_front(stand_in(argument, cast(*value.tensor(), *requested_)));
  }
  const bool is_moved = moved_ && !selects(argument) && !is_destination(argument);
  if (is_built_in(operand.dtype()) && !is_moved) return value;
  const Tensor& replacement = tensors_.emplace_front(stand_in(argument, operand));
  if (argument.is_target && operand.dtype() != moved_) draft_ = &replacement;
  return replacement;
}

void StandIns::finish(Tensor* result) const {
  if (draft_ != nullptr) write_elements(*target_, *draft_);
  const std::optional<DType> dtype = requested_ ? requested_ : result_;
  if (target_ != nullptr || result == nullptr || !dtype || is_built_in(*dtype)) return;
  if (dtype == moved_) {
    *result = reinterpret(*result, *dtype);
  } else if (requested_ || result->dtype() == info(*dtype).compute) {
    const bool is_uniform = rule_.name == "rand" || rule_.name == "randLike";
    *result = cast(is_uniform ? kept_below_one(*result, *dtype) : *result, *dtype);
  }
}

}  // namespace tensorlane::bindings
