#include "schema/matmul.h"

#include <algorithm>

#include "base/error.h"
#include "shape/symbols.h"

namespace tensorlane {
namespace {

Dims batch_of(const Dims& shape) {
  return Dims(std::span<const int64_t>(shape).first(std::max<size_t>(shape.size(), 2) - 2));
}

}  // namespace

MatmulShape::MatmulShape(const Dims& a, const Dims& b) {
  if (a.empty() || b.empty())
    range_error({"expected at least one dim in each operand, got ", a, " and ", b});
  depth = a.back();
  if (!may_be_equal(depth, b[b.size() > 1 ? b.size() - 2 : 0]))
    range_error({"cannot multiply ", a, " by ", b, ": the inner sizes differ"});
  rows = a.size() > 1 ? a[a.size() - 2] : 1;
  columns = b.size() > 1 ? b.back() : 1;
  batch = broadcast_shapes(batch_of(a), batch_of(b));
  result = batch;
  if (a.size() > 1) result.push_back(rows);
  if (b.size() > 1) result.push_back(columns);
}

}  // namespace tensorlane
