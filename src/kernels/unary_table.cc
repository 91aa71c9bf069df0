#include "kernels/functors/transcendental.h"
#include "kernels/functors/unary.h"
#include "kernels/op_table.h"

namespace tensorlane::kernels {

constexpr std::array<KernelRow, kOpCount> kUnaryKernels = {
#define ROW_1(id) table_row<Op::k##id, functors::id>()
#define ROW_2(id) KernelRow()
#define ROW_3(id) KernelRow()
#define OP(id, function, name, arity, ...) ROW_##arity(id),
#include "schema/elementwise_ops.def"
};

}  // namespace tensorlane::kernels
