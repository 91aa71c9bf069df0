#include "ops/random.h"

#include "base/error.h"
#include "bindings/api.h"

namespace tensorlane::bindings {

/// JavaScript keeps a generator's state in a small tensor, so that it needs no freeing.
template <>
struct Parameter<Generator*> {
  static constexpr bool kOptional = true;
  static constexpr ParameterType kType = {
      "Generator", "a tl.Generator", [](const Argument& argument) {
        const Tensor* const state = argument.tensor();
        return state != nullptr && state->dtype() == DType::kUint64 && state->shape() == Dims{2} &&
               state->is_contiguous();
      }};

  static Generator* convert(const Argument& argument) {
    static Generator shared;
    return argument.is_none() ? &shared : argument.tensor()->mutable_data_as<Generator>();
  }
};

namespace {

using Type = std::optional<DType>;
using Place = std::optional<Device>;
using Draw = Tensor (*)(const Dims&, Generator&, const CreationOptions&);

template <Draw kDraw>
Tensor shaped(const Dims& shape, Generator* generator, Type dtype, Place device) {
  return kDraw(shape, *generator, {dtype, device});
}

template <Draw kDraw>
Tensor like(const Tensor& input, Generator* generator, Type dtype, Place device) {
  return kDraw(input.shape(), *generator,
               {dtype.value_or(input.dtype()), device.value_or(input.device())});
}

const Family kFamily([](Api& api) {
  /// Values that are uniform in [0, 1).
  api.define("rand", {"shape", "*", "generator", "dtype", "device"}, shaped<rand>);
  /// Values that are normal, with mean 0 and variance 1.
  api.define("randn", {"shape", "*", "generator", "dtype", "device"}, shaped<randn>);
  /// As `rand`, with the shape, dtype and device of `input`.
  api.define("randLike", {"input", "*", "generator", "dtype", "device"}, like<rand>);
  /// As `randn`, with the shape, dtype and device of `input`.
  api.define("randnLike", {"input", "*", "generator", "dtype", "device"}, like<randn>);
  /// Integers from `low` up to but not including `high`.
  api.define(
      "randint", {"low", "high", "shape", "*", "generator", "dtype", "device"},
      [](const Scalar& low, const Scalar& high, const Dims& shape, Generator* generator, Type dtype,
         Place device) { return randint(low, high, shape, *generator, {dtype, device}); });
  /// Integers from 0 up to but not including `high`.
  api.define("randint", {"high", "shape", "*", "generator", "dtype", "device"},
             [](const Scalar& high, const Dims& shape, Generator* generator, Type dtype,
                Place device) { return randint(0, high, shape, *generator, {dtype, device}); });
  /// The integers below `n`, in a random order.
  api.define("randperm", {"n", "*", "generator", "dtype", "device"},
             [](int64_t count, Generator* generator, Type dtype, Place device) {
               return randperm(count, *generator, {dtype, device});
             });
  /// Indices drawn in proportion to a vector of weights, or to each row of a matrix of them.
  api.define("multinomial", {"input", "numSamples", {"replacement", false}, "*", "generator"},
             [](const Tensor& weights, int64_t samples, bool replacement, Generator* generator) {
               return multinomial(weights, samples, replacement, *generator);
             });

  api.define("#seed", {"seed", "generator"}, [](const Scalar& seed, Generator* generator) {
    if (seed.kind() != Kind::kInteger)
      range_error({"the seed must be a whole number below 2^53, or a bigint, got ", seed});
    seed.require_in_range(seed.is_negative() ? DType::kInt64 : DType::kUint64);
    *generator = {seed.bits()};
    return true;
  });
});

}  // namespace
}  // namespace tensorlane::bindings
