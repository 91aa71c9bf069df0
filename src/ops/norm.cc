#include "ops/norm.h"

#include <cmath>
#include <limits>

#include "base/error.h"
#include "ops/elementwise.h"
#include "ops/equality.h"
#include "ops/reduction.h"
#include "ops/svd.h"
#include "ops/to.h"
#include "ops/views.h"
#include "schema/typing.h"
#include "types/limits.h"

namespace tensorlane {
namespace {

using Value = Program::Value;

DType wide_dtype(const Reduction& reduction) {
  return compute_dtype(float_valued(reduction.dtype()));
}

Value load_magnitudes(Program& program, const Reduction& reduction) {
  const Value value = reduction.load(program, wide_dtype(reduction));
  return program.apply(Op::kAbs, {&value, 1});
}

Tensor fold_magnitudes(const Reduction& reduction, Fold fold) {
  if (fold == Fold::kSumOfSquares && kind(reduction.dtype()) != Kind::kComplex) {
    return reduction.fold(fold, wide_dtype(reduction));
  }
  Program program;
  return reduction.fold(program, load_magnitudes(program, reduction), fold);
}

/// Divides by the magnitude that weighs most, so that the powers sum to between 1 and their number.
Tensor scaled_norm(const Reduction& reduction, double power) {
  const Tensor heaviest = fold_magnitudes(reduction, power > 0 ? Fold::kMax : Fold::kMin);
  Program program;
  Value value = load_magnitudes(program, reduction);
  Value scale = program.input(heaviest);
  // Below the order 1, a ratio too small for float32 may still have a power that counts.
  if (std::abs(power) < 1) {
    value = program.cast(value, DType::kFloat64);
    scale = program.cast(scale, DType::kFloat64);
  }
  value = program.apply(Op::kPow, program.apply(Op::kDiv, value, scale),
                        program.constant(power, value.dtype));
  const Tensor sums = reduction.fold(program, value, Fold::kSum);
  const Tensor norms = mul(pow(sums, 1 / power, {.dtype = DType::kFloat64}), heaviest);
  return where(logical_and(isfinite(heaviest), heaviest), norms, heaviest);
}

Tensor euclidean_norm(const Reduction& reduction) {
  const Tensor squares = fold_magnitudes(reduction, Fold::kSumOfSquares);
  // From here up, all the squares that underflowed together weigh less than the sum's rounding.
  const FloatLimits limits = float_limits(squares.dtype());
  const double lowest = limits.smallest_normal * static_cast<double>(reduction.count());
  const Tensor is_sound = eq(clamp(squares, lowest, limits.max), squares);
  if (holds_everywhere(is_sound)) return sqrt(squares);
  return where(is_sound, sqrt(squares), scaled_norm(reduction, 2));
}

Tensor vector_norm(const Tensor& input, double power, const ReduceOptions& options) {
  const Reduction reduction(input, options);
  const DType dtype = real_dtype(float_valued(reduction.dtype()));
  if (power < 0) reduction.require_elements();
  if (!reduction.has_data()) return reduction.constant(0, dtype);
  if (power == 0) return reduction.finish(reduction.fold(Fold::kSum, DType::kBool), dtype);
  if (power == 1) return reduction.finish(fold_magnitudes(reduction, Fold::kSum), dtype);
  if (power == 2) return reduction.finish(euclidean_norm(reduction), dtype);
  if (std::isfinite(power)) return reduction.finish(scaled_norm(reduction, power), dtype);
  return reduction.finish(fold_magnitudes(reduction, power > 0 ? Fold::kMax : Fold::kMin), dtype);
}

/// Each of these norms is a vector norm of the rows' or columns' sums, or of the singular values.
Tensor matrix_norm(const Tensor& input, NormOrder order, const Dims& dims,
                   const ReduceOptions& options) {
  const DType dtype = float_valued(options.dtype.value_or(input.dtype()));
  const Tensor matrices = cast(options.dtype ? cast(input, dtype) : input, compute_dtype(dtype));
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  double outer_power = std::copysign(kInfinity, order.power());
  Tensor lines;
  if (std::abs(order.power()) == 2) {
    if (order.kind() == NormOrder::Kind::kNuclear) outer_power = 1;
    lines = movedim(unsqueeze(svdvals(movedim(matrices, dims, {-2, -1})), -1), {-2, -1}, dims);
  } else {
    lines = vector_norm(matrices, 1, {Dims{dims[std::isinf(order.power()) ? 1 : 0]}, true});
  }
  const Tensor norms = vector_norm(lines, outer_power, {dims, options.keepdim});
  return deliver(cast(norms, real_dtype(dtype)), options.destination);
}

}  // namespace

Tensor norm(const Tensor& input, NormOrder order, const ReduceOptions& options) {
  if (options.dtype) require_class(*options.dtype, TypeClass::kInexact);
  const bool is_unordered = order.kind() == NormOrder::Kind::kUnordered;
  if (is_unordered && !options.dims) return vector_norm(input, 2, options);

  const size_t count = options.dims ? options.dims->size() : input.rank();
  if (count != 1 && count != 2)
    range_error({"expected one dim for vectors or two for matrices, got ", count});
  if (count == 1 ? !order.fits_vectors() : !order.fits_matrices()) {
    range_error(
        {"the order ", order, count == 1 ? " needs two dims, got one" : " needs one dim, got two"});
  }
  if (count == 1 || is_unordered || order == NormOrder::frobenius()) {
    return vector_norm(input, order.power(), options);
  }
  return matrix_norm(input, order, wrap_dims(options.dims.value_or(Dims{0, 1}), input.rank()),
                     options);
}

}  // namespace tensorlane
