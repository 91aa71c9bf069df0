#include "ops/equality.h"

#include "ops/elementwise.h"
#include "ops/reduce.h"

namespace tensorlane {

bool holds_everywhere(const Tensor& condition) { return *all(condition).data_as<bool>(); }

bool equal(const Tensor& a, const Tensor& b) {
  return a.shape() == b.shape() && holds_everywhere(eq(a, b));
}

}  // namespace tensorlane
