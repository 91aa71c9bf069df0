// Lets the sanitizers see every fold, search, scan and softmax kernel, along and across rows.
#include "ops/reduce.h"

#include "ops/arg_extreme.h"
#include "ops/elementwise.h"
#include "ops/norm.h"
#include "ops/scan.h"
#include "ops/to.h"
#include "ops/views.h"
#include "tensor_checks.h"

namespace tensorlane {
namespace {

bool is_everywhere(const Tensor& tensor, double value) {
  return *all(eq(cast(tensor, DType::kFloat64), value)).data_as<bool>();
}

TEST_CASE("reductions of ones, for every dtype, dim and order in memory") {
  for (size_t index = 0; index < kDTypeCount; ++index) {
    const auto dtype = static_cast<DType>(index);
    for (const Dims& shape : {Dims{1, 1}, Dims{67, 3}, Dims{18, 65}, Dims{2, 1100}}) {
      const Tensor stored = ones(shape, {.dtype = dtype});
      for (const Tensor& x : {stored, reverse_dims(stored)}) {
        for (const int64_t dim : {0, 1}) {
          CAPTURE(info(dtype).name, x.shape()[0], x.shape()[1], dim);
          const ReduceOptions along = {Dims{dim}};
          const Tensor length = full({}, x.shape()[dim], {.dtype = sum(x).dtype()});
          CHECK(is_everywhere(eq(sum(x, along), length), 1));
          CHECK(is_everywhere(prod(x, along), 1));
          CHECK(is_everywhere(variance(x, 0, along), 0));
          CHECK(is_everywhere(cumprod(x, dim), 1));
          CHECK(is_everywhere(any(eq(cumsum(x, dim), length), along), 1));
          if (kind(dtype) == Kind::kComplex) continue;
          CHECK(is_everywhere(amin(x, along), 1));
          CHECK(is_everywhere(find_extreme(Extreme::kLargest, x, dim).indices, 0));
          CHECK(is_everywhere(gt(softmax(x, dim), 0), 1));
        }
      }
    }
  }
}

TEST_CASE("a norm order knows what it fits") {
  const Tensor matrix = reshape(arange(1, 5, 1, {.dtype = DType::kFloat64}), {2, 2});
  CHECK(is_everywhere(norm(matrix, 1), 6));
  CHECK(NormOrder::parse("nuc") == NormOrder::nuclear());
  CHECK_THROWS_AS(norm(matrix, 3), Error);
  CHECK_THROWS_AS(norm(matrix, NormOrder::frobenius(), {Dims{0}}), Error);
}

}  // namespace
}  // namespace tensorlane
