#include "ops/reduce.h"

#include "base/error.h"
#include "bindings/api/options.h"
#include "ops/arg_extreme.h"
#include "ops/elementwise.h"
#include "ops/scan.h"

namespace tensorlane::bindings {
namespace {

using Along = std::optional<Dims>;
using Type = std::optional<DType>;

template <Tensor (*kReduce)(const Tensor&, const ReduceOptions&)>
void define_reduction(Api& api, const char* name) {
  api.define(name, {"input", "dim", {"keepdim", false}, "*", "dtype", "out", "accumulate"},
             [](const Tensor& input, const Along& dims, bool keepdim, Type dtype,
                OptionalTarget out, OptionalTarget accumulate) {
               return kReduce(input, {dims, keepdim, dtype, destination(out, accumulate)});
             });
}

template <Tensor (*kSpread)(const Tensor&, double, const ReduceOptions&)>
void define_spread(Api& api, const char* name) {
  api.define(name,
             {"input",
              "dim",
              "unbiased",
              {"keepdim", false},
              "*",
              "correction",
              "dtype",
              "out",
              "accumulate"},
             [](const Tensor& input, const Along& dims, std::optional<bool> unbiased, bool keepdim,
                std::optional<double> correction, Type dtype, OptionalTarget out,
                OptionalTarget accumulate) {
               if (unbiased && correction) type_error({"give unbiased or correction, not both"});
               return kSpread(input, correction.value_or(unbiased.value_or(true) ? 1 : 0),
                              {dims, keepdim, dtype, destination(out, accumulate)});
             });
}

template <Extreme kExtreme>
void define_position(Api& api, const char* name) {
  api.define(name, {"input", "dim", {"keepdim", false}, "*", "out", "accumulate"},
             [](const Tensor& input, std::optional<int64_t> dim, bool keepdim, OptionalTarget out,
                OptionalTarget accumulate) {
               return deliver(find_extreme(kExtreme, input, dim, keepdim).indices,
                              destination(out, accumulate));
             });
}

template <Tensor (*kScan)(const Tensor&, int64_t, Type)>
void define_scan(Api& api, const char* name) {
  api.define(name, {"input", "dim", "*", "dtype", "out", "accumulate"},
             [](const Tensor& input, int64_t dim, Type dtype, OptionalTarget out,
                OptionalTarget accumulate) {
               return deliver(kScan(input, dim, dtype), destination(out, accumulate));
             });
}

template <Extreme kExtreme>
ValuesAndIndices extreme_along(const Tensor& input, int64_t dim, bool keepdim) {
  return find_extreme(kExtreme, input, dim, keepdim);
}

template <Tensor (*kReduce)(const Tensor&, const ReduceOptions&)>
Tensor extreme_of_all(const Tensor& input, OptionalTarget out, OptionalTarget accumulate) {
  return kReduce(input, {.destination = destination(out, accumulate)});
}

const Family kFamily([](Api& api) {
  /// The sum along `dim`, or of all elements. Integers give int64 or uint64, and bools the default
  /// int.
  define_reduction<sum>(api, "sum");
  /// The product along `dim`, or of all elements, in the dtype that `sum` would give.
  define_reduction<prod>(api, "prod");
  /// The mean along `dim`, or of all elements.
  define_reduction<mean>(api, "mean");
  /// The largest element along `dim`, or of all. NaN propagates.
  define_reduction<amax>(api, "amax");
  /// The smallest element along `dim`, or of all. NaN propagates.
  define_reduction<amin>(api, "amin");
  /// Whether every element along `dim`, or of all, is nonzero.
  define_reduction<all>(api, "all");
  /// Whether any element along `dim`, or of all, is nonzero.
  define_reduction<any>(api, "any");
  /// The number of nonzero elements along `dim`, or of all.
  define_reduction<count_nonzero>(api, "countNonzero");
  /// The logarithm of the sum of exponentials along `dim`, without overflow on the way.
  define_reduction<logsumexp>(api, "logsumexp");
  /// The variance along `dim`, or of all elements. The divisor is their number less `correction`,
  /// by default 1.
  define_spread<variance>(api, "var");
  /// The square root of `var`.
  define_spread<standard_deviation>(api, "std");

  /// The index of the first NaN or else the first largest element, along `dim` or in the flattened
  /// input.
  define_position<Extreme::kLargest>(api, "argmax");
  /// The index of the first NaN or else the first smallest element, along `dim` or in the flattened
  /// input.
  define_position<Extreme::kSmallest>(api, "argmin");
  /// The largest element. NaN propagates.
  api.define("max", {"input", "*", "out", "accumulate"}, extreme_of_all<amax>);
  /// The largest elements along `dim`, and their indices.
  api.define("max", {"input", "dim", {"keepdim", false}}, extreme_along<Extreme::kLargest>);
  /// The same as `maximum`.
  api.define("max", {"input", "other"},
             [](const Tensor& a, const Tensor& b) { return maximum(a, b); });
  /// The smallest element. NaN propagates.
  api.define("min", {"input", "*", "out", "accumulate"}, extreme_of_all<amin>);
  /// The smallest elements along `dim`, and their indices.
  api.define("min", {"input", "dim", {"keepdim", false}}, extreme_along<Extreme::kSmallest>);
  /// The same as `minimum`.
  api.define("min", {"input", "other"},
             [](const Tensor& a, const Tensor& b) { return minimum(a, b); });

  /// The running sum along `dim`, in the dtype that `sum` would give.
  define_scan<cumsum>(api, "cumsum");
  /// The running product along `dim`, in the dtype that `prod` would give.
  define_scan<cumprod>(api, "cumprod");
  /// Exponentials, scaled so that they sum to 1 along `dim`.
  define_scan<softmax>(api, "softmax");
  /// The logarithm of `softmax`, without underflow on the way.
  define_scan<log_softmax>(api, "logSoftmax");
});

}  // namespace
}  // namespace tensorlane::bindings
