#include "ops/destination.h"

#include "base/error.h"
#include "shape/symbols.h"

namespace tensorlane {

const Tensor* Destination::target() const {
  if (out != nullptr && accumulate != nullptr) type_error({"give out or accumulate, not both"});
  return out != nullptr ? out : accumulate;
}

std::optional<DType> Destination::requested_dtype(std::optional<DType> dtype) const {
  const Tensor* const tensor = target();
  if (tensor == nullptr) return dtype;
  if (dtype && *dtype != tensor->dtype()) {
    type_error({"dtype is ", *dtype, ", but the target is ", tensor->dtype()});
  }
  return tensor->dtype();
}

void require_target(const Tensor& target, const Dims& shape, DType dtype, Device device) {
  if (kind(target.dtype()) < kind(dtype)) {
    type_error({"cannot store a ", dtype, " result in a target of ", target.dtype(),
                "; convert the target with to(tl.", dtype, ")"});
  }
  if (target.shape() != shape && !may_be_equal(target.shape(), shape)) {
    range_error({"the result has the shape ", shape, ", but the target has ", target.shape()});
  }
  if (target.device() != device && (device.is_meta() || !shape.empty())) {
    state_error({"the result is on ", device, ", but the target is on ", target.device()});
  }
  require_writable(target);
}

}  // namespace tensorlane
