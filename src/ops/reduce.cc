#include "ops/reduce.h"

#include <algorithm>
#include <limits>

#include "exec/copy.h"
#include "exec/recording.h"
#include "ops/elementwise.h"
#include "ops/reduction.h"
#include "ops/to.h"
#include "schema/typing.h"

namespace tensorlane {
namespace {

using Value = Program::Value;

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <Fold kFold>
Tensor sum_or_product(const Tensor& input, const ReduceOptions& options) {
  const Reduction reduction(input, options);
  const DType dtype = options.dtype.value_or(sum_dtype(input.dtype()));
  if (!reduction.has_data()) return reduction.constant(kFold == Fold::kProduct, dtype);
  return reduction.fold_and_finish(kFold, reduction.dtype(), dtype);
}

template <Fold kFold>
Tensor extreme(const Tensor& input, const ReduceOptions& options) {
  const Reduction reduction(input, options);
  const DType dtype = reduction.dtype();
  require_class(dtype, TypeClass::kOrd, Bools::kTakesBool);
  reduction.require_elements();
  if (!reduction.has_data()) return reduction.constant(0, dtype);
  return reduction.fold_and_finish(kFold, reduction.dtype(), dtype);
}

template <Fold kFold>
Tensor fold_truth(const Tensor& input, const ReduceOptions& options) {
  const DType dtype = kFold == Fold::kSum ? default_int() : DType::kBool;
  const Reduction reduction(input, options);
  if (!reduction.has_data()) return reduction.constant(kFold == Fold::kMin, dtype);
  return reduction.fold_and_finish(kFold, DType::kBool, dtype);
}

/// The means, in float32 for a half float. Integers whose sum cannot overflow are summed exactly.
Tensor wide_mean(const Reduction& reduction) {
  const DType own = reduction.dtype();
  const bool is_exact = kind(own) <= Kind::kInteger && itemsize(own) < 8;
  const Tensor sums = reduction.fold(Fold::kSum, is_exact ? own : float_valued(own));
  const auto count = static_cast<double>(reduction.count());
  return is_exact ? div(sums, count, {.dtype = DType::kFloat64}) : div(sums, count);
}

Tensor mean_now(const Tensor& input, const ReduceOptions& options) {
  if (options.dtype) require_class(*options.dtype, TypeClass::kInexact);
  const Reduction reduction(input, options);
  const DType dtype = float_valued(reduction.dtype());
  if (!reduction.has_data()) return reduction.constant(kNaN, dtype);
  return reduction.finish(wide_mean(reduction), dtype);
}

/// The variances, in the compute dtype.
Tensor wide_variance(const Reduction& reduction, double correction) {
  const DType dtype = compute_dtype(float_valued(reduction.dtype()));
  const auto count = static_cast<double>(reduction.count());
  const Recording eager(false);
  reduction.store_input();
  const Tensor means = wide_mean(reduction);

  // The mean is rounded, so the deviations do not quite sum to zero. What they do sum to corrects
  // their squares, which matters for data far from zero.
  const auto squared_deviations = [&](std::optional<Op> part) {
    Program program;
    Value value = reduction.load(program, dtype);
    if (part) value = program.apply(*part, {&value, 1});
    const Tensor centers = !part               ? cast(means, dtype)
                           : part == Op::kReal ? real(means)
                                               : imag(means);
    const Tensor both = reduction.fold(program, value, Fold::kDeviations, centers.data());
    const Tensor sums = real(both);
    const Tensor squares = imag(both);
    const Tensor corrected = maximum(sub(squares, mul(sums, div(sums, count))), 0.0);
    return where(isinf(squares), squares, corrected);
  };
  return div(kind(dtype) == Kind::kComplex
                 ? add(squared_deviations(Op::kReal), squared_deviations(Op::kImag))
                 : squared_deviations(std::nullopt),
             std::max(count - correction, 0.0));
}

using Reduce = Tensor (*)(const Tensor&, const ReduceOptions&);

/// Records a reduction of a recorded tensor. By the time that it runs, it is known whether other
/// ops read that tensor too, and so whether it should be stored.
Tensor run_or_record(const Tensor& input, const ReduceOptions& options, Reduce reduce) {
  const Operand operand = input;
  const bool records = input.storage().recipe() != nullptr &&
                       options.destination.target() == nullptr &&
                       should_record(input.numel(), {&operand, 1});
  if (!records) return reduce(input, options);
  const Tensor like =
      reduce(Tensor::allocate(input.shape(), input.type(), Device::meta()), options);
  // The default int may have changed by then.
  return record_pass(input, like.type(), like.shape(),
                     [reduce, options, dtype = like.dtype()](const Tensor& ready) {
                       return contiguous_as(reduce(ready, options), dtype);
                     });
}

/// For an op that is one fold, and keeps a float dtype.
Tensor run_fold(Fold fold, const Tensor& input, const ReduceOptions& options, Reduce reduce) {
  const bool is_plain_total = !options.dims && !options.keepdim && !options.dtype &&
                              options.destination.target() == nullptr;
  if (is_plain_total && is_short_float_span(input)) return fold_short_span(fold, input);
  return run_or_record(input, options, reduce);
}

}  // namespace

Tensor sum(const Tensor& input, const ReduceOptions& options) {
  return run_fold(Fold::kSum, input, options, sum_or_product<Fold::kSum>);
}

Tensor prod(const Tensor& input, const ReduceOptions& options) {
  return run_fold(Fold::kProduct, input, options, sum_or_product<Fold::kProduct>);
}

Tensor amax(const Tensor& input, const ReduceOptions& options) {
  return run_fold(Fold::kMax, input, options, extreme<Fold::kMax>);
}

Tensor amin(const Tensor& input, const ReduceOptions& options) {
  return run_fold(Fold::kMin, input, options, extreme<Fold::kMin>);
}

Tensor all(const Tensor& input, const ReduceOptions& options) {
  return run_or_record(input, options, fold_truth<Fold::kMin>);
}

Tensor any(const Tensor& input, const ReduceOptions& options) {
  return run_or_record(input, options, fold_truth<Fold::kMax>);
}

Tensor count_nonzero(const Tensor& input, const ReduceOptions& options) {
  return run_or_record(input, options, fold_truth<Fold::kSum>);
}

Tensor mean(const Tensor& input, const ReduceOptions& options) {
  return run_or_record(input, options, mean_now);
}

Tensor variance(const Tensor& input, double correction, const ReduceOptions& options) {
  const Reduction reduction(input, options);
  const DType dtype = real_dtype(float_valued(reduction.dtype()));
  if (!reduction.has_data()) return reduction.constant(kNaN, dtype);
  return reduction.finish(wide_variance(reduction, correction), dtype);
}

Tensor standard_deviation(const Tensor& input, double correction, const ReduceOptions& options) {
  const Reduction reduction(input, options);
  const DType dtype = real_dtype(float_valued(reduction.dtype()));
  if (!reduction.has_data()) return reduction.constant(kNaN, dtype);
  return reduction.finish(sqrt(wide_variance(reduction, correction)), dtype);
}

Tensor logsumexp(const Tensor& input, const ReduceOptions& options) {
  const Reduction reduction(input, options);
  const DType dtype = float_valued(reduction.dtype());
  if (!reduction.has_data()) return reduction.constant(-kInfinity, dtype);

  // The largest real part is taken out, unless it is infinite and would turn the sum into NaN.
  const Recording eager(false);
  reduction.store_input();
  const DType wide = compute_dtype(dtype);
  const Tensor largest = reduction.fold(Fold::kMax, real_dtype(wide));
  const Tensor shift = where(isfinite(largest), largest, 0);
  Program program;
  const Value shifted = program.apply(Op::kSub, reduction.load(program, wide),
                                      program.cast(program.input(shift), wide));
  const Tensor sums = reduction.fold(program, program.apply(Op::kExp, {&shifted, 1}), Fold::kSum);
  return reduction.finish(add(log(sums), shift), dtype);
}

}  // namespace tensorlane
