#include "exec/program.h"

#include <cstring>

#include "base/error.h"
#include "exec/map_pass.h"
#include "exec/plan.h"

namespace tensorlane {
namespace {

/// The dtype through which a cast without a kernel of its own goes.
DType cast_midpoint(DType from, DType to) {
  return real_dtype(kind(from) == Kind::kComplex ? from : to);
}

void cast_repeated(const Repeated& from, DType from_dtype, Repeated& to, DType to_dtype) {
  const kernels::Kernel& kernel = kernels::cast_kernel(from_dtype, to_dtype);
  if (!kernel) {
    const DType midpoint = cast_midpoint(from_dtype, to_dtype);
    Repeated halfway;
    cast_repeated(from, from_dtype, halfway, midpoint);
    return cast_repeated(halfway, midpoint, to, to_dtype);
  }
  const kernels::Source source = from.source();
  kernel.run_steps(to.bytes, &source, 1);
  kernels::repeat_element(to.bytes, to.bytes, itemsize(to_dtype));
}

template <class T>
void repeat(Repeated& out, const T& value, size_t size = sizeof(T)) {
  kernels::repeat_element(out.bytes, reinterpret_cast<const std::byte*>(&value), size);
}

}  // namespace

void Repeated::assign(const Scalar& value, DType dtype) {
  const bool is_integer = value.kind() <= Kind::kInteger &&
                          value.fits(value.is_negative() ? DType::kInt64 : DType::kUint64);
  // Every target is little-endian, so an integer's first bytes are its wrapped value.
  if (is_integer && kind(dtype) == Kind::kInteger)
    return repeat(*this, value.bits(), itemsize(dtype));

  const bool is_exact_as_float64 =
      value.kind() == Kind::kFloat || (is_integer && value.fits(DType::kInt32));
  if (is_exact_as_float64 && dtype == DType::kFloat64) return repeat(*this, value.real());
  if (is_exact_as_float64 && dtype == DType::kFloat32) {
    return repeat(*this, static_cast<float>(value.real()));
  }

  Repeated exact;
  DType exact_dtype = DType::kFloat64;
  if (value.kind() == Kind::kComplex) {
    exact_dtype = DType::kComplex128;
    repeat(exact, std::complex<double>(value.real(), value.imag()));
  } else if (is_integer && !value.fits(DType::kInt32)) {
    exact_dtype = value.is_negative() ? DType::kInt64 : DType::kUint64;
    repeat(exact, value.bits());
  } else {
    repeat(exact, value.real());
  }
  cast_repeated(exact, exact_dtype, *this, dtype);
}

bool Repeated::is_same(const Repeated& other) const {
  const auto word = [](const Repeated& value, size_t index) {
    uint64_t bits = 0;
    std::memcpy(&bits, value.bytes + index * sizeof bits, sizeof bits);
    return bits;
  };
  return word(*this, 0) == word(other, 0) && word(*this, 1) == word(other, 1);
}

void raise(Fault fault, DType operating) {
  switch (fault) {
    case Fault::kZeroDivisor: range_error({"integer division by zero"});
    case Fault::kNegativeExponent:
      range_error({"an integer cannot have a negative exponent; convert with to(tl.float32)"});
    case Fault::kOverflow:
      range_error({"a result would overflow ", operating,
                   "; convert with to(tl.float32), or pass a bigint to wrap"});
    default: range_error({"a weak integer tensor holds a value that does not fit ", operating});
  }
}

Program::Value Program::add_slot(Origin origin, size_t index, DType dtype) {
  slots_.push_back({origin, static_cast<uint8_t>(index), static_cast<uint8_t>(itemsize(dtype))});
  return {static_cast<uint8_t>(slots_.size() - 1), dtype};
}

Program::Value Program::add_instruction(const kernels::Kernel& kernel,
                                        std::span<const Value> sources, DType dtype) {
  const Value result = add_slot(Origin::kComputed, 0, dtype);
  Instruction& instruction = instructions_.append_uninitialized();
  instruction = {&kernel, {}, result.id, {}, {}};
  cost_ += kernel.cost;
  for (size_t i = 0; i < kMaxArity; ++i) {
    instruction.sources[i] = sources[std::min(i, sources.size() - 1)].id;
  }
  return result;
}

Program::Value Program::input(const Tensor& tensor) {
  // An input is never written through this pointer.
  auto* const data = const_cast<std::byte*>(tensor.data());
  operands_.push_back({data, &tensor.layout(), itemsize(tensor.dtype())});
  return add_slot(Origin::kOperand, operands_.size() - 1, tensor.dtype());
}

Program::Value Program::input(const Storage& storage, const Layout& view, DType dtype) {
  std::byte* const data = storage.data() + static_cast<size_t>(view.offset) * itemsize(dtype);
  for (size_t id = 0; id < slots_.size(); ++id) {
    const Slot slot = slots_[id];
    if (slot.origin != Origin::kOperand || slot.itemsize != itemsize(dtype)) continue;
    const Strided& known = operands_[slot.index];
    if (known.data == data && *known.layout == view) return {static_cast<uint8_t>(id), dtype};
  }
  operands_.push_back({data, &view, itemsize(dtype)});
  return add_slot(Origin::kOperand, operands_.size() - 1, dtype);
}

/// Equal constants share a slot, so that equal expressions can be told by their instructions.
Program::Value Program::add_last_constant(DType dtype) {
  for (size_t id = 0; id < slots_.size(); ++id) {
    const Slot slot = slots_[id];
    if (slot.origin != Origin::kConstant || slot.itemsize != itemsize(dtype)) continue;
    if (!constants_[slot.index].is_same(constants_.back())) continue;
    constants_.pop_back();
    return {static_cast<uint8_t>(id), dtype};
  }
  return add_slot(Origin::kConstant, constants_.size() - 1, dtype);
}

Program::Value Program::constant(const Scalar& value, DType dtype) {
  constants_.append_uninitialized().assign(value, dtype);
  return add_last_constant(dtype);
}

Program::Value Program::cast(Value value, DType dtype) {
  const bool same_bits = kind(dtype) == Kind::kInteger && kind(value.dtype) <= Kind::kInteger &&
                         itemsize(dtype) == itemsize(value.dtype);
  if (value.dtype == dtype || same_bits) return {value.id, dtype};

  if (const Slot slot = slots_[value.id]; slot.origin == Origin::kConstant) {
    cast_repeated(constants_[slot.index], value.dtype, constants_.append_uninitialized(), dtype);
    return add_last_constant(dtype);
  }
  const kernels::Kernel& kernel = kernels::cast_kernel(value.dtype, dtype);
  if (!kernel) return cast(cast(value, cast_midpoint(value.dtype, dtype)), dtype);
  return add_instruction(kernel, {&value, 1}, dtype);
}

Program::Value Program::apply(Op op, std::span<const Value> operands) {
  InlineVector<Value, kMaxArity> sources(operands);
  DType dtype = sources.back().dtype;
  if (!kernels::op_kernel(op, dtype)) {
    constexpr DType kWiderByKind[] = {DType::kInt32, DType::kInt32, DType::kFloat32,
                                      DType::kComplex128};
    dtype = kWiderByKind[static_cast<size_t>(kind(dtype))];
    for (Value& source : sources) source = cast(source, dtype);
  }
  return add_instruction(kernels::op_kernel(op, dtype), sources, info(op).yields(dtype));
}

Program::Value Program::apply(Op op, Value a, Value b) {
  const Value operands[] = {a, b};
  return apply(op, operands);
}

void Program::guard(Value value, uint64_t first, uint64_t last, Fault fault, DType operating) {
  const uint8_t first_id = constant(first, value.dtype).id;
  const uint8_t span_id = constant(last - first, value.dtype).id;
  instructions_.push_back({nullptr, {value.id, first_id, span_id}, value.id, fault, operating});
  has_guards_ = true;
}

void Program::output(Value value, const Tensor& tensor) {
  output(cast(value, tensor.dtype()), tensor.mutable_data(), tensor.layout());
}

void Program::output(Value value, std::byte* data, const Layout& layout) {
  is_copy_ = instructions_.empty() && operands_.size() == 1 && slots_.size() == 1;
  if (slots_[value.id].origin != Origin::kComputed) {
    value =
        add_instruction(kernels::cast_kernel(value.dtype, value.dtype), {&value, 1}, value.dtype);
  }
  // The instruction that computes the value now writes it straight to the tensor.
  slots_[value.id].origin = Origin::kOperand;
  slots_[value.id].index = static_cast<uint8_t>(operands_.size());
  outputs_ |= uint32_t{1} << operands_.size();
  operands_.push_back({data, &layout, itemsize(value.dtype)});
  if (!is_fused_) return;
  const Plan& plan = plan_for(*this);
  instructions_.clear();
  instructions_.append(plan.instructions);
  registers_ = plan.registers;
}

void Program::run(const Dims& shape) const { run_map_pass(*this, shape); }

void Program::run_guards(const Dims& shape) {
  const auto all = instructions_;
  while (instructions_.back().kernel != nullptr) instructions_.pop_back();
  run(shape);
  instructions_.clear();
  for (const Instruction& instruction : all) {
    if (instruction.kernel != nullptr) instructions_.push_back(instruction);
  }
  has_guards_ = false;
}

}  // namespace tensorlane
