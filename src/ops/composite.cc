#include "ops/composite.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/error.h"
#include "exec/recording.h"
#include "ops/assign.h"
#include "ops/creation.h"
#include "ops/to.h"
#include "schema/typing.h"
#include "types/limits.h"

namespace tensorlane {
namespace {

Tensor as_tensor(const Operand& operand, ValueType type) {
  return operand.tensor() != nullptr ? with_type(*operand.tensor(), type)
                                     : scalar_as(*operand.scalar(), type);
}

/// Runs the ops of `compute` as one pass, gives their result this type, and applies the options.
Tensor finish(ValueType type, const ElementwiseOptions& options,
              const std::function<Tensor()>& compute) {
  const Tensor result = in_one_pass([&] { return with_type(compute(), type); });
  const bool has_target = options.destination.target() != nullptr;
  const std::optional<DType> requested = options.destination.requested_dtype(options.dtype);
  return requested && !has_target ? cast(result, *requested) : deliver(result, options.destination);
}

/// At most `limit`. Beyond 10^22 the products round, as they do in NumPy's `round`.
double power_of_ten(int64_t exponent, double limit) {
  double power = 1;
  for (; exponent != 0 && power < limit; --exponent) power *= 10;
  return std::min(power, limit);
}

Tensor replace_parts(const Tensor& parts, const Replacements& replacements) {
  const double largest = float_limits(parts.dtype()).max;
  Tensor result = where(isnan(parts), replacements.nan, make_finite(parts));
  if (const auto value = replacements.positive_infinity)
    result = where(gt(parts, largest), *value, result);
  if (const auto value = replacements.negative_infinity)
    result = where(lt(parts, -largest), *value, result);
  return result;
}

}  // namespace

Tensor masked_fill(const Tensor& input, const Operand& mask, const Operand& value,
                   const ElementwiseOptions& options) {
  if (mask.dtype() != DType::kBool) type_error({"the mask must be bool, got ", mask.dtype()});
  return where(mask, as_tensor(value, input.type()), input, options);
}

Tensor round_to_decimals(const Operand& input, int64_t decimals,
                         const ElementwiseOptions& options) {
  const ValueType type = input.type();
  require_class(type.dtype, TypeClass::kReal);
  const bool is_integer = kind(type.dtype) == Kind::kInteger;
  if (decimals == 0 || (is_integer && decimals > 0)) return round(input, options);

  return finish(type, options, [&] {
    const Tensor wide =
        as_tensor(input, {is_integer ? DType::kFloat64 : compute_dtype(type.dtype)});
    const double scale = power_of_ten(std::abs(decimals), float_limits(wide.dtype()).max);
    if (decimals < 0) return mul(round(div(wide, scale)), scale);
    // A value that overflows when it is scaled has no such decimals.
    const Tensor scaled = mul(wide, scale);
    return where(isinf(scaled), wide, div(round(scaled), scale));
  });
}

Tensor scaled_softplus(const Operand& input, double beta, double threshold,
                       const ElementwiseOptions& options) {
  if (beta == 1 && threshold == 20) return softplus(input, options);
  const ValueType given = input.type();
  const Typing typing = infer_typing(Op::kSoftplus, {&given, 1});
  return finish(typing.result, options, [&] {
    const Tensor wide = as_tensor(input, {compute_dtype(typing.operating)});
    const Tensor exponent = mul(wide, beta);
    return where(gt(exponent, threshold), wide, div(logaddexp(exponent, 0.0), beta));
  });
}

Tensor nan_to_num(const Tensor& input, const Replacements& replacements,
                  const ElementwiseOptions& options) {
  const bool is_default = replacements.nan == 0 && !std::signbit(replacements.nan) &&
                          !replacements.positive_infinity && !replacements.negative_infinity;
  if (is_default) return make_finite(input, options);
  return finish(input.type(), options, [&] {
    if (kind(input.dtype()) == Kind::kFloat) return replace_parts(input, replacements);
    Tensor copy = clone(input, MemoryFormat::kContiguous);
    if (kind(input.dtype()) == Kind::kComplex && copy.has_data()) {
      const Tensor parts(copy.storage(), {{2 * copy.numel()}, {1}}, {real_dtype(input.dtype())},
                         input.device());
      assign(parts, replace_parts(parts, replacements));
    }
    return copy;
  });
}

Tensor isclose(const Operand& a, const Operand& b, const Tolerance& tolerance,
               const ElementwiseOptions& options) {
  if (!(tolerance.relative >= 0 && tolerance.absolute >= 0)) {
    range_error({"rtol and atol cannot be negative, got ", tolerance.relative, " and ",
                 tolerance.absolute});
  }
  Promotion promotion;
  promotion.add(a.type());
  promotion.add(b.type());
  const DType common = promotion.result().dtype;
  const ValueType wide = {kind(common) <= Kind::kInteger ? DType::kFloat64 : compute_dtype(common)};
  return finish({DType::kBool}, options, [&] {
    const Tensor expected = as_tensor(b, wide);
    const Tensor distance = abs(sub(as_tensor(a, wide), expected));
    const Tensor allowed = add(mul(abs(expected), tolerance.relative), tolerance.absolute);
    Tensor near = logical_and(le(distance, allowed), isfinite(distance));
    // Different 64-bit integers may be equal as floats, so without any tolerance only `eq` counts.
    if (kind(common) <= Kind::kInteger) near = logical_and(near, allowed);
    if (tolerance.equal_nan) near = logical_or(near, logical_and(isnan(a), isnan(b)));
    return logical_or(near, eq(a, b));
  });
}

}  // namespace tensorlane
