// The options that elementwise ops share.
#pragma once

#include "bindings/api.h"
#include "ops/elementwise.h"

namespace tensorlane::bindings {

using OptionalDType = std::optional<DType>;

inline Destination destination(OptionalTarget out, OptionalTarget accumulate) {
  return {pointer_to(out), pointer_to(accumulate)};
}

inline ElementwiseOptions options(OptionalDType dtype, OptionalTarget out,
                                  OptionalTarget accumulate) {
  return {dtype, destination(out, accumulate)};
}

inline ElementwiseOptions in_place(Target input) { return {.destination = {&input.tensor}}; }

}  // namespace tensorlane::bindings
