#include "kernels/op_table.h"

#include "kernels/functors/arithmetic.h"
#include "kernels/functors/bitwise.h"
#include "kernels/functors/comparison.h"
#include "kernels/functors/division.h"
#include "kernels/functors/selection.h"

namespace tensorlane::kernels {
namespace {

constexpr KernelRow kKernels[] = {
#define OP(id, ...) table_row<Op::k##id, functors::id>(),
#include "schema/elementwise_ops.def"
#undef OP
};

}  // namespace

const Kernel& op_kernel(Op op, DType dtype) {
  return kKernels[static_cast<size_t>(op)][index_of(dtype)];
}

}  // namespace tensorlane::kernels
