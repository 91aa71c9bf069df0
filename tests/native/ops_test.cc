// Lets the sanitizers see the kernels for products, ordering, indexing and random values.
#include "ops/counting.h"
#include "ops/elementwise.h"
#include "ops/equality.h"
#include "ops/gather.h"
#include "ops/matmul.h"
#include "ops/norm.h"
#include "ops/order.h"
#include "ops/pieces.h"
#include "ops/random.h"
#include "ops/reduce.h"
#include "ops/svd.h"
#include "ops/to.h"
#include "ops/views.h"
#include "tensor_checks.h"

namespace tensorlane {
namespace {

using enum DType;

TEST_CASE("products of every kind of shape equal the sums of their terms") {
  Generator generator;
  for (const DType dtype : {kFloat32, kFloat64, kBfloat16, kInt8, kInt64}) {
    for (const Dims& sizes : {Dims{1, 37, 21}, Dims{21, 37, 2}, Dims{5, 3, 9}, Dims{18, 390, 11}}) {
      const Tensor a = randint(-1, 2, {sizes[0], sizes[1]}, generator, {dtype});
      const Tensor b = randint(-1, 2, {sizes[1], sizes[2]}, generator, {dtype});
      const Tensor expected = sum(mul(unsqueeze(a, 2), b), {Dims{1}, false, dtype});
      const auto by_columns = [](const Tensor& x) {
        return reverse_dims(contiguous(reverse_dims(x)));
      };
      CHECK(equal(matmul(a, b), expected));
      CHECK(equal(matmul(by_columns(a), by_columns(b)), expected));
    }
  }
}

TEST_CASE("singular values have the matrix's Frobenius norm") {
  Generator generator;
  const Tensor x = randn({7, 12}, generator, {kFloat64});
  CHECK(holds_everywhere(lt(abs(sub(norm(svdvals(x)), norm(x))), 1e-13)));
}

TEST_CASE("sorting, selecting and searching agree") {
  Generator generator;
  for (const DType dtype : {kFloat32, kFloat64, kInt8, kInt64}) {
    for (const int64_t length : {2, 33, 1500}) {
      const Tensor x = cast(mul(randn({2, length}, generator), 30.0), dtype);
      const auto [values, indices] = sort(x);
      CHECK(equal(gather(x, 1, indices), values));
      CHECK(equal(topk(x, length / 2, 1, false).values, narrow(values, 1, 0, length / 2)));
      CHECK(equal(median(x, 1).values, select(values, 1, (length - 1) / 2)));
      CHECK(equal(gather(values, 1, searchsorted(values, x)), x));
      CHECK(equal(sum(unique(x).counts), scalar_tensor(x.numel())));
    }
  }
}

TEST_CASE("scattering undoes gathering, and masks pick what they count") {
  Generator generator;
  for (const DType dtype : {kUint8, kFloat16, kFloat32, kComplex128}) {
    const Tensor x = cast(randint(0, 9, {37, 19}, generator), dtype);
    const Tensor order = randperm(37, generator, {kInt64});
    const Tensor restored = zeros(x.shape(), {dtype});
    scatter_into(restored, 0, expand(unsqueeze(order, 1), x.shape()), index_select(x, 0, order),
                 Store::kAdd);
    CHECK(equal(restored, x));
    CHECK(equal(count_nonzero(x), scalar_tensor(masked_select(x, ne(x, 0)).numel())));
    CHECK(equal(add(tril(x), triu(x, 1)), x));
  }
}

}  // namespace
}  // namespace tensorlane
