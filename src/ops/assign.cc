#include "ops/assign.h"

#include "base/error.h"
#include "exec/copy.h"
#include "shape/symbols.h"

namespace tensorlane {

void assign(const Tensor& target, const Operand& source) {
  require_writable(target);
  if (const Scalar* scalar = source.scalar()) {
    if (scalar->kind() == Kind::kComplex && kind(target.dtype()) != Kind::kComplex) {
      type_error({"cannot store the complex number ", *scalar, " in ", target.dtype()});
    }
    scalar->require_in_range(target.dtype());
    return write_elements(target, source);
  }
  const Tensor& tensor = *source.tensor();
  if (!may_be_equal(broadcast_shapes(tensor.shape(), target.shape()), target.shape())) {
    range_error({"cannot broadcast ", tensor.shape(), " to ", target.shape()});
  }
  if (!may_overlap(target, tensor)) return write_elements(target, tensor);
  if (!target.is_same(tensor)) write_elements(target, compact_copy(tensor, tensor.dtype()));
}

}  // namespace tensorlane
