#include "ops/creation.h"

#include "bindings/api.h"
#include "ops/to.h"

namespace tensorlane::bindings {
namespace {

using Type = std::optional<DType>;
using Place = std::optional<Device>;
using Format = std::optional<MemoryFormat>;

template <Tensor (*kCreate)(const Dims&, const CreationOptions&)>
Tensor shaped(const Dims& shape, Type dtype, Place device, Format format) {
  return kCreate(shape, {dtype, device, format});
}

template <int kValue>
Tensor constant_like(const Tensor& input, Type dtype, Place device, Format format) {
  return full_like(input, kValue, {dtype, device, format});
}

const Family kFamily([](Api& api) {
  /// A tensor of zeros, in the default float dtype unless `dtype` is given.
  api.define("zeros", {"shape", "*", "dtype", "device", "memoryFormat"}, shaped<zeros>);
  /// A tensor of ones, in the default float dtype unless `dtype` is given.
  api.define("ones", {"shape", "*", "dtype", "device", "memoryFormat"}, shaped<ones>);
  /// A tensor of arbitrary values, for a caller that will overwrite them all.
  api.define("empty", {"shape", "*", "dtype", "device", "memoryFormat"}, shaped<empty>);
  /// A tensor that holds `fillValue` everywhere. A number gives the default float dtype.
  api.define("full", {"shape", "fillValue", "*", "dtype", "device", "memoryFormat"},
             [](const Dims& shape, const Scalar& value, Type dtype, Place device, Format format) {
               return full(shape, value, {dtype, device, format});
             });
  /// Zeros with the shape, dtype, device and dim order of `input`.
  api.define("zerosLike", {"input", "*", "dtype", "device", "memoryFormat"}, constant_like<0>);
  /// Ones with the shape, dtype, device and dim order of `input`.
  api.define("onesLike", {"input", "*", "dtype", "device", "memoryFormat"}, constant_like<1>);
  /// Arbitrary values with the shape, dtype, device and dim order of `input`.
  api.define("emptyLike", {"input", "*", "dtype", "device", "memoryFormat"},
             [](const Tensor& input, Type dtype, Place device, Format format) {
               return empty_like(input, {dtype, device, format});
             });
  /// `fillValue` with the shape, dtype, device and dim order of `input`.
  api.define("fullLike", {"input", "fillValue", "*", "dtype", "device", "memoryFormat"},
             [](const Tensor& input, const Scalar& value, Type dtype, Place device, Format format) {
               return full_like(input, value, {dtype, device, format});
             });
  /// An `n` by `m` matrix, square by default, with ones on its diagonal.
  api.define("eye", {"n", "m", "*", "dtype", "device"},
             [](int64_t rows, std::optional<int64_t> columns, Type dtype, Place device) {
               return eye(rows, columns.value_or(rows), {dtype, device});
             });
  /// Counts from `start` up to but not including `end`. Whole arguments give the default int.
  api.define("arange", {"start", "end", {"step", 1}, "*", "dtype", "device"},
             [](const Scalar& start, const Scalar& end, const Scalar& step, Type dtype,
                Place device) { return arange(start, end, step, {dtype, device}); });
  /// Counts from 0 up to but not including `end`.
  api.define("arange", {"end", "*", {"step", 1}, "dtype", "device"},
             [](const Scalar& end, const Scalar& step, Type dtype, Place device) {
               return arange(0, end, step, {dtype, device});
             });
  /// `steps` evenly spaced values from `start` to `end`, both included.
  api.define("linspace", {"start", "end", "steps", "*", "dtype", "device"},
             [](double start, double end, int64_t steps, Type dtype, Place device) {
               return linspace(start, end, steps, {dtype, device});
             });

  // JavaScript writes the elements of an allocated tensor, and then has it finished.
  api.define("#allocate", {"shape", "dtype", "numel"},
             [](const Dims& shape, DType dtype, int64_t numel) {
               return Tensor::allocate(resolve_shape(shape, numel), {dtype});
             });
  api.define("#normalizeBools", {"input"}, [](Target input) {
    normalize_bools(input.tensor);
    return input.tensor;
  });
  api.define("#weakened", {"input"}, [](const Tensor& input) {
    return with_type(input, {.dtype = input.dtype(), .weak = true});
  });
  api.define("#scalarTensor", {"value"}, scalar_tensor);
  api.define("#requireFits", {"value", "dtype"}, [](const Scalar& value, DType dtype) {
    value.require_in_range(dtype);
    return true;
  });
});

}  // namespace
}  // namespace tensorlane::bindings
