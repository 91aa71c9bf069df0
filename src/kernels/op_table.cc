#include "kernels/op_table.h"

#include "kernels/functors/arithmetic.h"
#include "kernels/functors/bitwise.h"
#include "kernels/functors/comparison.h"
#include "kernels/functors/division.h"
#include "kernels/functors/selection.h"

namespace tensorlane::kernels {
namespace {

constexpr KernelRow kKernels[] = {
#define ROW_1(id) KernelRow()
#define ROW_2(id) table_row<Op::k##id, functors::id>()
#define ROW_3(id) ROW_2(id)
#define OP(id, function, name, arity, ...) ROW_##arity(id),
#include "schema/elementwise_ops.def"
};

}  // namespace

const Kernel& op_kernel(Op op, DType dtype) {
  const auto row = static_cast<size_t>(op);
  return (info(op).arity == 1 ? kUnaryKernels[row] : kKernels[row])[index_of(dtype)];
}

}  // namespace tensorlane::kernels
