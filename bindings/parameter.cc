#include "bindings/parameter.h"

#include <algorithm>

#include "base/checked.h"
#include "base/error.h"
#include "bindings/tracing.h"
#include "shape/symbols.h"

namespace tensorlane::bindings {
namespace {

bool is_tensor(const Argument& argument) { return argument.tensor() != nullptr; }

bool is_real(const Argument& argument) {
  return argument.is_scalar_of(Kind::kInteger) || argument.is_scalar_of(Kind::kFloat);
}

bool is_size(const Argument& argument) {
  return is_real(argument) ||
         (is_tracing() && (argument.is<std::string_view>() || argument.is<Argument::Null>()));
}

int64_t size_of(const Argument& argument) {
  if (const auto* name = argument.as<std::string_view>()) return symbol_named(*name);
  return argument.is<Argument::Null>() ? kUnknownSize : Parameter<int64_t>::convert(argument);
}

template <class T>
bool holds(const Argument& argument) {
  return argument.is<T>();
}

template <bool (*kAccepts)(const Argument&)>
bool is_list_of(const Argument& argument) {
  const auto* list = argument.as<Argument::List>();
  return list != nullptr && std::ranges::all_of(*list, kAccepts);
}

}  // namespace

const ParameterType Parameter<Tensor>::kType = {"Tensor", "a tensor", is_tensor};
const Tensor& Parameter<Tensor>::convert(const Argument& argument) { return *argument.tensor(); }

const ParameterType Parameter<Target>::kType = {"Tensor", "a tensor to write to", is_tensor};
Target Parameter<Target>::convert(const Argument& argument) { return {*argument.tensor()}; }

const ParameterType Parameter<Operand>::kType = {
    "Operand", "a tensor or a scalar",
    [](const Argument& argument) { return is_tensor(argument) || argument.is<Scalar>(); }};
Operand Parameter<Operand>::convert(const Argument& argument) {
  if (const Tensor* tensor = argument.tensor()) return *tensor;
  return *argument.as<Scalar>();
}

const ParameterType Parameter<Scalar>::kType = {"Scalar", "a scalar", holds<Scalar>};
const Scalar& Parameter<Scalar>::convert(const Argument& argument) {
  return *argument.as<Scalar>();
}

const ParameterType Parameter<bool>::kType = {
    "boolean", "a boolean", [](const Argument& value) { return value.is_scalar_of(Kind::kBool); }};
bool Parameter<bool>::convert(const Argument& argument) {
  return argument.as<Scalar>()->bits() != 0;
}

const ParameterType Parameter<int64_t>::kType = {"number", "a whole number", is_real};
int64_t Parameter<int64_t>::convert(const Argument& argument) {
  const double value = argument.as<Scalar>()->real();
  const bool in_range = value >= -kMaxSize && value <= kMaxSize;
  if (!in_range || static_cast<double>(static_cast<int64_t>(value)) != value) {
    range_error({"expected a whole number below 2^53, got ", argument});
  }
  return static_cast<int64_t>(value);
}

const ParameterType Parameter<double>::kType = {"number", "a number", is_real};
double Parameter<double>::convert(const Argument& argument) {
  return argument.as<Scalar>()->real();
}

const ParameterType Parameter<std::string_view>::kType = {"string", "a string",
                                                          holds<std::string_view>};
std::string_view Parameter<std::string_view>::convert(const Argument& argument) {
  return *argument.as<std::string_view>();
}

const ParameterType Parameter<Dims>::kType = {
    "Dims", "a whole number or an array of them",
    [](const Argument& argument) { return is_real(argument) || is_list_of<is_size>(argument); }};
Dims Parameter<Dims>::convert(const Argument& argument) {
  const auto* list = argument.as<Argument::List>();
  if (list == nullptr) return {Parameter<int64_t>::convert(argument)};
  require_rank(list->size);
  Dims dims;
  for (const Argument& item : *list) dims.push_back(size_of(item));
  return dims;
}

const ParameterType Parameter<DType>::kType = {
    "DTypeLike", "a dtype or its name", [](const Argument& argument) {
      return argument.is<DType>() || argument.is<std::string_view>();
    }};
DType Parameter<DType>::convert(const Argument& argument) {
  const auto* name = argument.as<std::string_view>();
  return name != nullptr ? parse_dtype(*name) : *argument.as<DType>();
}

const ParameterType Parameter<Device>::kType = {
    "DeviceLike", "a device or its name", [](const Argument& argument) {
      return argument.is<Device>() || argument.is<std::string_view>();
    }};
Device Parameter<Device>::convert(const Argument& argument) {
  const auto* name = argument.as<std::string_view>();
  return name != nullptr ? Device::parse(*name) : *argument.as<Device>();
}

const ParameterType Parameter<MemoryFormat>::kType = {
    "MemoryFormat", "a memory format such as tl.contiguousFormat", holds<MemoryFormat>};
MemoryFormat Parameter<MemoryFormat>::convert(const Argument& argument) {
  return *argument.as<MemoryFormat>();
}

const ParameterType Parameter<std::vector<Tensor>>::kType = {
    "readonly Tensor[]", "an array of tensors", is_list_of<is_tensor>};
std::vector<Tensor> Parameter<std::vector<Tensor>>::convert(const Argument& argument) {
  std::vector<Tensor> tensors;
  for (const Argument& item : *argument.as<Argument::List>()) tensors.push_back(*item.tensor());
  return tensors;
}

const ParameterType Parameter<Argument::List>::kType = {"readonly unknown[]", "an array",
                                                        holds<Argument::List>};
Argument::List Parameter<Argument::List>::convert(const Argument& argument) {
  return *argument.as<Argument::List>();
}

const ParameterType Parameter<Op>::kType = {"never", "", is_real};
Op Parameter<Op>::convert(const Argument& argument) {
  return static_cast<Op>(argument.as<Scalar>()->bits());
}

}  // namespace tensorlane::bindings
