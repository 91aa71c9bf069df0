#include "ops/random.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/checked.h"
#include "base/error.h"
#include "exec/parallel.h"
#include "kernels/kernel.h"
#include "kernels/random.h"
#include "ops/elementwise.h"
#include "ops/equality.h"
#include "ops/order.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/to.h"
#include "ops/views.h"
#include "schema/typing.h"
#include "types/limits.h"

namespace tensorlane {
namespace {

using kernels::kDrawBytes;

/// Fills a dense tensor. `shape(block, draws)` turns `bytes_each` random bytes into one real value
/// of the dtype `made`, which is then cast.
template <class Shape>
void fill(const Tensor& result, Generator& generator, DType made, size_t bytes_each,
          const Shape& shape) {
  if (!result.has_data()) return;
  constexpr size_t kBlockDraws = 256;
  const DType stored = real_dtype(result.dtype());
  const size_t count = static_cast<size_t>(result.nbytes()) / itemsize(stored);
  const size_t per_draw = kDrawBytes / bytes_each;
  const size_t draws = divide_rounding_up(count, per_draw);
  std::byte* const out = result.mutable_data();
  parallel_ranges(draws, kBlockDraws, [&](size_t first, size_t some) {
    alignas(kDrawBytes) std::byte block[kBlockDraws * kDrawBytes + kernels::kStepBytes];
    kernels::random_bits(block, some, generator.seed,
                         generator.counter + uint64_t{first} * kernels::kCountersPerDraw);
    shape(block, some);
    const kernels::Source source = {block, itemsize(made)};
    kernels::cast_kernel(made, stored)
        .run(out + first * per_draw * itemsize(stored), &source,
             std::min(some * per_draw, count - first * per_draw));
  });
  generator.counter += uint64_t{draws} * kernels::kCountersPerDraw;
}

Tensor empty_inexact(const Dims& shape, const CreationOptions& options) {
  require_class(options.dtype.value_or(default_float()), TypeClass::kInexact);
  return empty(shape, options);
}

/// Throws unless the dtype holds every integer between these two exactly.
void require_holds(DType dtype, const Scalar& first, const Scalar& last) {
  require_class(dtype, TypeClass::kReal, Bools::kTakesBool);
  for (const Scalar& bound : {first, last}) {
    const bool fits = kind(dtype) == Kind::kFloat
                          ? std::abs(bound.real()) <= 2 / float_limits(dtype).eps
                          : bound.fits(dtype);
    if (!fits) range_error({dtype, " cannot hold every integer from ", first, " to ", last});
  }
}

__int128_t whole_value(const Scalar& bound) {
  if (bound.kind() != Kind::kInteger && bound.real() != 0) {
    const bool is_large = std::isfinite(bound.real()) && std::abs(bound.real()) >= 0x1p53;
    range_error({is_large ? "a bound of 2^53 or more in size must be a bigint, got "
                          : "the bounds must be whole numbers, got ",
                 bound});
  }
  if (bound.real() == 0x1p64 && !bound.fits(DType::kUint64)) return __int128_t{1} << 64;
  bound.require_in_range(bound.is_negative() ? DType::kInt64 : DType::kUint64);
  return bound.is_negative() ? __int128_t{static_cast<int64_t>(bound.bits())}
                             : __int128_t{bound.bits()};
}

Scalar scalar_of(__int128_t value) {
  return value < 0 ? Scalar(static_cast<int64_t>(value)) : Scalar(static_cast<uint64_t>(value));
}

}  // namespace

Tensor rand(const Dims& shape, Generator& generator, const CreationOptions& options) {
  Tensor result = empty_inexact(shape, options);
  const DType made = compute_dtype(real_dtype(result.dtype()));
  // With no more bits than the dtype has, no value is rounded up to 1.
  const int precision = 1 - std::ilogb(float_limits(result.dtype()).eps);
  fill(result, generator, made, itemsize(made), [&](std::byte* block, size_t draws) {
    kernels::bits_to_uniform(block, draws, made, precision);
  });
  return result;
}

Tensor randn(const Dims& shape, Generator& generator, const CreationOptions& options) {
  Tensor result = empty_inexact(shape, options);
  const DType made = compute_dtype(real_dtype(result.dtype()));
  const double scale = kind(result.dtype()) == Kind::kComplex ? 1 / std::numbers::sqrt2 : 1;
  fill(result, generator, made, itemsize(made),
       [&](std::byte* block, size_t draws) { kernels::bits_to_normal(block, draws, made, scale); });
  return result;
}

Tensor randint(const Scalar& low, const Scalar& high, const Dims& shape, Generator& generator,
               const CreationOptions& options) {
  const __int128_t first = whole_value(low);
  const __int128_t end = whole_value(high);
  if (first >= end) range_error({"low must be less than high, got ", low, " and ", high});
  const DType dtype = options.dtype.value_or(default_int());
  require_holds(dtype, scalar_of(first), scalar_of(end - 1));
  Tensor result = empty(shape, {dtype, options.device});
  const auto span = static_cast<uint64_t>(end - first);
  fill(result, generator, DType::kInt64, kernels::bytes_per_integer(span),
       [&](std::byte* block, size_t draws) {
         kernels::bits_to_integers(block, draws, static_cast<uint64_t>(first), span);
       });
  return result;
}

Tensor randperm(int64_t count, Generator& generator, const CreationOptions& options) {
  if (count < 0) range_error({"n cannot be negative, got ", count});
  const DType dtype = options.dtype.value_or(default_int());
  require_holds(dtype, 0, std::max<int64_t>(count - 1, 0));
  const Tensor bits = empty({count}, {DType::kInt64, options.device});
  const Tensor order = empty({count}, {DType::kInt32, options.device});
  Generator next = generator;
  fill(bits, next, DType::kInt64, sizeof(int64_t), [](std::byte* /*block*/, size_t /*draws*/) {});
  if (order.has_data()) {
    kernels::bits_to_permutation(order.mutable_data_as<int32_t>(), bits.data_as<uint64_t>(),
                                 static_cast<size_t>(count));
  }
  Tensor result = cast(order, dtype);
  generator = next;
  return result;
}

Tensor multinomial(const Tensor& given, int64_t samples, bool replacement, Generator& generator) {
  require_class(given.dtype(), TypeClass::kReal);
  if (given.rank() != 1 && given.rank() != 2)
    range_error({"expected a vector or a matrix, got the shape ", given.shape()});
  if (samples <= 0) range_error({"numSamples must be positive, got ", samples});
  Dims shape = given.shape();
  shape.back() = samples;
  if (given.is_meta()) return empty(shape, {default_int(), given.device()});

  const Tensor weights = cast(given, DType::kFloat64);
  // One draw is the same either way, and far cheaper with replacement.
  const bool is_independent = replacement || samples == 1;
  const int64_t needed = is_independent ? 1 : samples;
  const auto require_positive = [&](bool holds) {
    if (!holds)
      range_error(
          {"drawing ", samples, " needs at least ", needed, " positive weights in each row"});
  };
  require_positive(given.shape().back() != 0);
  const Tensor largest = amax(weights, {Dims{-1}, true});
  if (!holds_everywhere(logical_and(ge(amin(weights, {Dims{-1}, true}), 0), isfinite(largest))))
    range_error({"the weights must be finite and not negative"});
  require_positive(holds_everywhere(
      is_independent ? gt(largest, 0) : ge(count_nonzero(weights, {Dims{-1}}), needed)));

  Generator next = generator;
  const Tensor uniform = rand(is_independent ? shape : weights.shape(), next, {DType::kFloat64});
  Tensor result;
  if (is_independent) {
    // The total is at least 1, so its product with a number below 1 is rounded to less than it.
    const Tensor running = cumsum(div(weights, largest), -1);
    result = searchsorted(running, mul(uniform, narrow(running, -1, -1, 1)), true);
  } else {
    // Each index waits an exponential time at the rate of its weight, and the earliest are drawn.
    result = topk(sub(log(neg(log1p(neg(uniform)))), log(weights)), samples, -1, false).indices;
  }
  generator = next;
  return result;
}

}  // namespace tensorlane
