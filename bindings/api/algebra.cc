#include "bindings/api/options.h"
#include "ops/einsum.h"
#include "ops/matmul.h"
#include "ops/svd.h"

namespace tensorlane::bindings {
namespace {

template <Tensor (*kProduct)(const Tensor&, const Tensor&, const Destination&)>
void define_product(Api& api, const char* name) {
  api.define(name, {"input", "other", "*", "out", "accumulate"},
             [](const Tensor& a, const Tensor& b, OptionalTarget out, OptionalTarget accumulate) {
               return kProduct(a, b, destination(out, accumulate));
             });
}

const Family kFamily([](Api& api) {
  /// The matrix product. Leading dims are batches that broadcast, and either operand may be a
  /// vector.
  define_product<matmul>(api, "matmul");
  /// The sum of the products of two vectors' elements.
  define_product<dot>(api, "dot");
  /// The matrix of all products of two vectors' elements.
  define_product<outer>(api, "outer");
  /// Sums products as an equation such as "bij,bjk->bik" says.
  api.define("einsum", {"equation", "...operands"},
             [](std::string_view equation, const std::vector<Tensor>& operands) {
               return einsum(equation, operands);
             });
  /// The singular values of each matrix in the last two dims, largest first.
  api.define("linalg.svdvals", {"input"}, svdvals);
});

}  // namespace
}  // namespace tensorlane::bindings
