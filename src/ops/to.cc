#include "ops/to.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "exec/copy.h"
#include "exec/recording.h"
#include "ops/tracer.h"

namespace tensorlane {
namespace {

enum Slot : uint8_t { kDevice, kDType, kTensor, kNonBlocking, kCopy, kMemoryFormat, kSlotCount };

constexpr std::array<std::string_view, kSlotCount> kSlotNames = {
    "device", "dtype", "tensor", "nonBlocking", "copy", "memoryFormat"};

/// Slots in positional order. A form requires its first slot unless that is the device.
using Form = std::span<const Slot>;
constexpr Slot kDeviceForm[] = {kDevice, kDType, kNonBlocking, kCopy};
constexpr Slot kDTypeForm[] = {kDType, kNonBlocking, kCopy};
constexpr Slot kTensorForm[] = {kTensor, kNonBlocking, kCopy};

using Filled = std::array<const Argument*, kSlotCount>;

bool accepts(Slot slot, const Argument& value, bool by_name) {
  const bool is_null = value.is<Argument::Null>();
  const bool is_text = value.is<std::string_view>();
  switch (slot) {
    case kDevice:
      return is_null || is_text || value.is<Device>() || value.is_scalar_of(Kind::kInteger);
    case kDType: return is_null || value.is<DType>() || (by_name && is_text);
    case kTensor: return value.tensor() != nullptr || value.is<Scalar>();
    case kMemoryFormat: return is_null || value.is<MemoryFormat>();
    default: return value.is_scalar_of(Kind::kBool);
  }
}

bool match(Form form, const Arguments& arguments, Filled& filled) {
  filled = {};
  const auto fill = [&](Slot slot, const Argument& value, bool by_name) {
    if (value.is<Argument::Absent>()) return true;
    if (filled[slot] != nullptr || !accepts(slot, value, by_name)) return false;
    filled[slot] = &value;
    return true;
  };
  if (arguments.positional.size() > form.size()) return false;
  for (size_t i = 0; i < arguments.positional.size(); ++i) {
    if (!fill(form[i], arguments.positional[i], false)) return false;
  }
  for (const auto& [name, value] : arguments.named) {
    const auto slot = static_cast<Slot>(std::ranges::find(kSlotNames, name) - kSlotNames.begin());
    if (slot == kSlotCount) return false;
    if (value.is<Argument::Absent>()) continue;
    const bool in_form = slot == kMemoryFormat || std::ranges::find(form, slot) != form.end();
    if (!in_form || !fill(slot, value, true)) return false;
  }
  return form[0] == kDevice || (filled[form[0]] != nullptr && !filled[form[0]]->is_none());
}

[[noreturn]] void refuse(const Arguments& arguments) {
  std::string given;
  std::string hint;
  for (const Argument& value : arguments.positional) {
    append_text(given, {given.empty() ? "" : ", ", value});
    const auto* text = value.as<std::string_view>();
    if (text != nullptr && names_a_dtype(*text)) {
      hint =
          join({"\nA positional string is a device; for the dtype, pass tl.", parse_dtype(*text)});
    }
  }
  for (const auto& [name, value] : arguments.named) {
    append_text(given, {given.empty() ? "" : ", ", name, ": ", value});
  }
  constexpr std::string_view kForms =
      "\n  (device?, dtype?, nonBlocking?, copy?, { memoryFormat? })"
      "\n  (dtype, nonBlocking?, copy?, { memoryFormat? })"
      "\n  (tensor, nonBlocking?, copy?, { memoryFormat? })";
  type_error({"the arguments (", given, ") fit none of these forms:", kForms, hint});
}

Device read_device(const Argument& value) {
  if (const auto* device = value.as<Device>()) return *device;
  if (const auto* text = value.as<std::string_view>()) return Device::parse(*text);
  state_error({"the number ", value, " is an accelerator's index, and there is no accelerator"});
}

/// A scalar stands for a tensor of the widest dtype of its kind, as Python's numbers do.
DType python_dtype(Kind kind) {
  constexpr DType kWidest[] = {DType::kBool, DType::kInt64, DType::kFloat64, DType::kComplex128};
  return kWidest[static_cast<size_t>(kind)];
}

Tensor copy_or_record(const Tensor& input, ValueType type, MemoryFormat format) {
  const Operand operand = input;
  const bool is_fusible = is_built_in(input.dtype()) && is_built_in(type.dtype);
  if (is_fusible && input.has_data() && should_record(input.numel(), {&operand, 1})) {
    return record_copy(input, type, {input.shape(), copy_strides(input.layout(), format)});
  }
  Tensor copy = copy_as(input, type, format);
  if (Tracer* tracer = Tracer::current()) tracer->add_copy(input, copy);
  return copy;
}

}  // namespace

Conversion parse_to(const Arguments& arguments, CopySlot copy_slot) {
  Filled filled;
  if (!match(kDeviceForm, arguments, filled) && !match(kDTypeForm, arguments, filled) &&
      !match(kTensorForm, arguments, filled)) {
    refuse(arguments);
  }
  if (filled[kCopy] != nullptr && copy_slot == CopySlot::kRefused) {
    type_error({"copy is not accepted here, only by a tensor's to()"});
  }
  const auto given = [&](Slot slot) { return filled[slot] != nullptr && !filled[slot]->is_none(); };
  const auto flag = [&](Slot slot) {
    return given(slot) && filled[slot]->as<Scalar>()->bits() != 0;
  };

  Conversion conversion = {.non_blocking = flag(kNonBlocking), .copy = flag(kCopy)};
  if (given(kDevice)) conversion.device = read_device(*filled[kDevice]);
  if (given(kDType)) {
    const auto* name = filled[kDType]->as<std::string_view>();
    conversion.dtype = name != nullptr ? parse_dtype(*name) : *filled[kDType]->as<DType>();
  }
  if (given(kTensor)) {
    const Tensor* const tensor = filled[kTensor]->tensor();
    conversion.device = tensor != nullptr ? tensor->device() : Device::cpu();
    conversion.dtype =
        tensor != nullptr ? tensor->dtype() : python_dtype(filled[kTensor]->as<Scalar>()->kind());
  }
  if (given(kMemoryFormat)) conversion.memory_format = *filled[kMemoryFormat]->as<MemoryFormat>();
  return conversion;
}

Tensor to(const Tensor& input, const Conversion& conversion) {
  Device device = conversion.device ? conversion.device->require_usable() : input.device();
  // In a trace, meta stands for any device.
  if (input.is_meta() && Tracer::current() != nullptr) device = input.device();
  const ValueType type = conversion.dtype ? ValueType{*conversion.dtype} : input.type();
  const MemoryFormat format = conversion.memory_format.value_or(MemoryFormat::kPreserve);
  const bool has_format =
      format == MemoryFormat::kPreserve || is_contiguous(input.layout(), format);
  if (!conversion.copy && has_format && type == input.type() && device == input.device()) {
    return input;
  }
  if (device == input.device()) return copy_or_record(input, type, format);
  if (input.is_meta()) state_error({"cannot move a tensor from meta to cpu: it has no data"});
  return Tensor::allocate(input.shape(), copy_strides(input.layout(), format), type, device);
}

Tensor with_type(const Tensor& input, ValueType type) {
  return input.type() == type ? input : copy_or_record(input, type, MemoryFormat::kPreserve);
}

Tensor contiguous(const Tensor& input, MemoryFormat format) {
  if (format == MemoryFormat::kPreserve && !input.is_contiguous()) {
    range_error({"expected a format other than ", format});
  }
  return to(input, {.memory_format = format});
}

Tensor clone(const Tensor& input, MemoryFormat format) {
  return copy_or_record(input, input.type(), format);
}

}  // namespace tensorlane
