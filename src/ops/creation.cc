#include "ops/creation.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>

#include "base/checked.h"
#include "base/error.h"
#include "exec/copy.h"
#include "exec/parallel.h"
#include "kernels/kernel.h"
#include "kernels/ramp.h"
#include "ops/assign.h"
#include "shape/symbols.h"

namespace tensorlane {
namespace {

Tensor allocate(const Dims& shape, DType fallback, const CreationOptions& options) {
  check_shape(shape);
  const Dims strides =
      format_strides(shape, options.memory_format.value_or(MemoryFormat::kContiguous));
  const Device device =
      has_symbols(shape) ? Device::meta() : options.device.value_or(Device::cpu()).require_usable();
  return Tensor::allocate(shape, strides, {options.dtype.value_or(fallback)}, device);
}

Tensor allocate_like(const Tensor& input, const CreationOptions& options) {
  const MemoryFormat format = options.memory_format.value_or(MemoryFormat::kPreserve);
  return Tensor::allocate(input.shape(), copy_strides(input.layout(), format),
                          {options.dtype.value_or(input.dtype())},
                          options.device.value_or(input.device()).require_usable());
}

Tensor filled(Tensor tensor, const Scalar& value) {
  assign(tensor, value);
  return tensor;
}

/// A bool must be 0 or 1, whereas any bits are a value of the other dtypes.
Tensor with_valid_elements(Tensor tensor) {
  return tensor.dtype() == DType::kBool ? filled(std::move(tensor), false) : std::move(tensor);
}

/// Fills a new vector with values of the dtype `wide`, which `compute(block, first index, count)`
/// makes a block at a time, on any thread.
void generate(const Tensor& vector, DType wide,
              const std::function<void(std::byte*, int64_t, size_t)>& compute) {
  if (!vector.has_data()) return;
  if (!is_built_in(vector.dtype()) || !kernels::cast_kernel(wide, vector.dtype())) {
    const Tensor values = Tensor::allocate(vector.shape(), {wide});
    generate(values, wide, compute);
    return write_elements(vector, values);
  }
  constexpr size_t kBlock = 2048;
  const kernels::Kernel& cast = kernels::cast_kernel(wide, vector.dtype());
  const auto count = static_cast<size_t>(vector.numel());
  std::byte* const out = vector.mutable_data();
  parallel_ranges(count, kTaskElements, [&](size_t start, size_t length) {
    // Only the last range ends within a step, and the storage's padding takes the rest of that.
    if (wide == vector.dtype())
      return compute(out + start * itemsize(wide), static_cast<int64_t>(start), length);
    alignas(kernels::kStepBytes) std::byte block[kBlock * sizeof(double) + kernels::kStepBytes];
    const kernels::Source source = {block, itemsize(wide)};
    const size_t end = start + length;
    for (size_t first = start; first < end; first += kBlock) {
      const size_t some = std::min(kBlock, end - first);
      compute(block, static_cast<int64_t>(first), some);
      cast.run(out + first * cast.out_itemsize, &source, some);
    }
  });
}

void generate_floats(const Tensor& vector, double origin, double step) {
  generate(vector, DType::kFloat64, [&](std::byte* block, int64_t index, size_t count) {
    kernels::ramp(reinterpret_cast<double*>(block), count, origin, step,
                  static_cast<double>(index));
  });
}

/// As an operand -0 is a float, but as the bound in `arange(-n, n)` it is whole.
bool is_bare_negative_zero(const Scalar& bound) {
  return bound.is_bare_number() && bound.kind() == Kind::kFloat && bound.real() == 0;
}

Tensor integer_arange(const Scalar& start, const Scalar& end, const Scalar& step,
                      const CreationOptions& options) {
  for (const Scalar* bound : {&start, &end, &step}) bound->require_in_range(DType::kInt64);
  const bool forward = !step.is_negative();
  const auto low = static_cast<int64_t>((forward ? start : end).bits());
  const auto high = static_cast<int64_t>((forward ? end : start).bits());
  const uint64_t distance =
      high > low ? static_cast<uint64_t>(high) - static_cast<uint64_t>(low) : 0;
  const uint64_t count = divide_rounding_up(distance, forward ? step.bits() : 0 - step.bits());
  if (count > kMaxSize) range_error({count, " elements are too many"});

  DType dtype = default_int();
  for (const Scalar* bound : {&start, &end, &step}) dtype = promote_types(dtype, bound->dtype());
  if (count != 0) {
    const Scalar last = static_cast<int64_t>(start.bits() + (count - 1) * step.bits());
    for (const Scalar& extreme : {start, last})
      extreme.require_in_range(options.dtype.value_or(dtype));
  }
  Tensor result = allocate({static_cast<int64_t>(count)}, dtype, options);
  const DType wide = result.dtype() == DType::kInt32 ? DType::kInt32 : DType::kInt64;
  generate(result, wide, [&](std::byte* block, int64_t index, size_t length) {
    const uint64_t first = start.bits() + static_cast<uint64_t>(index) * step.bits();
    if (wide == DType::kInt64)
      return kernels::integer_ramp(reinterpret_cast<uint64_t*>(block), length, first, step.bits());
    kernels::integer_ramp(reinterpret_cast<uint32_t*>(block), length, static_cast<uint32_t>(first),
                          static_cast<uint32_t>(step.bits()));
  });
  return result;
}

}  // namespace

Tensor empty(const Dims& shape, const CreationOptions& options) {
  return with_valid_elements(allocate(shape, default_float(), options));
}

Tensor full(const Dims& shape, const Scalar& value, const CreationOptions& options) {
  const DType dtype = value.is_bare_number() ? default_float() : value.dtype();
  return filled(allocate(shape, dtype, options), value);
}

Tensor zeros(const Dims& shape, const CreationOptions& options) {
  return full(shape, 0.0, options);
}

Tensor ones(const Dims& shape, const CreationOptions& options) { return full(shape, 1.0, options); }

Tensor empty_like(const Tensor& input, const CreationOptions& options) {
  return with_valid_elements(allocate_like(input, options));
}

Tensor full_like(const Tensor& input, const Scalar& value, const CreationOptions& options) {
  return filled(allocate_like(input, options), value);
}

Tensor scalar_tensor(const Scalar& value) { return scalar_as(value, value.type()); }

Tensor scalar_as(const Scalar& value, ValueType type) {
  return filled(Tensor::allocate({}, type), value);
}

Tensor eye(int64_t rows, int64_t columns, const CreationOptions& options) {
  Tensor matrix = zeros({rows, columns}, options);
  write_elements(matrix.with_layout({{std::min(rows, columns)}, {columns + 1}}), 1);
  return matrix;
}

Tensor arange(const Scalar& start, const Scalar& end, const Scalar& step,
              const CreationOptions& options) {
  const Kind widest = std::max({start.kind(), end.kind(), step.kind()});
  if (widest == Kind::kComplex) type_error({"expected real numbers, got a complex one"});
  if (step.real() == 0) range_error({"the step cannot be 0"});
  if (widest <= Kind::kInteger) return integer_arange(start, end, step, options);
  if (is_bare_negative_zero(start)) return arange(0, end, step, options);
  if (is_bare_negative_zero(end)) return arange(start, 0, step, options);

  const double count = std::ceil((end.real() - start.real()) / step.real());
  if (!std::isfinite(count) || !std::isfinite(step.real()) || count > kMaxSize) {
    range_error({"cannot count from ", start, " to ", end, " in steps of ", step});
  }
  Tensor result = allocate({static_cast<int64_t>(std::max(count, 0.0))}, default_float(), options);
  generate_floats(result, start.real(), step.real());
  return result;
}

Tensor linspace(double start, double end, int64_t steps, const CreationOptions& options) {
  if (steps < 0) range_error({"steps cannot be negative, got ", steps});
  Tensor result = allocate({steps}, default_float(), options);
  const auto intervals = static_cast<double>(std::max<int64_t>(steps - 1, 1));
  const double distance = end - start;
  const double step =
      std::isfinite(distance) ? distance / intervals : end / intervals - start / intervals;
  generate_floats(result, start, step);
  // The ends are exact, whatever the step's rounding.
  if (steps > 0) write_elements(result.with_layout({{}, {}, 0}), start);
  if (steps > 1) write_elements(result.with_layout({{}, {}, steps - 1}), end);
  return result;
}

Tensor from_bytes(std::span<const std::byte> bytes, const Dims& shape, DType dtype) {
  const int64_t expected = count_elements(shape) * static_cast<int64_t>(itemsize(dtype));
  if (static_cast<uint64_t>(expected) != bytes.size()) {
    range_error({dtype, " ", shape, " takes ", expected, " bytes, got ", bytes.size()});
  }
  Tensor tensor = Tensor::allocate(shape, {dtype});
  if (!bytes.empty()) std::memcpy(tensor.mutable_data(), bytes.data(), bytes.size());
  normalize_bools(tensor);
  return tensor;
}

void normalize_bools(const Tensor& tensor) {
  if (tensor.dtype() != DType::kBool || !tensor.has_data()) return;
  const kernels::Source bytes = {tensor.data(), 1};
  kernels::cast_kernel(DType::kUint8, DType::kBool)
      .run(tensor.mutable_data(), &bytes, static_cast<size_t>(tensor.numel()));
}

}  // namespace tensorlane
