// Calls that are made during `tl.infer` or `tl.trace`, or on tensors with symbolic dims.
#pragma once

#include "bindings/wire.h"

namespace tensorlane::bindings {

/// Whether a trace is under way, so that names and null are taken as sizes.
bool is_tracing();

/// Makes the call as `Api::call` does, and adds it to the trace if it takes a traced tensor.
void call_with_symbols(size_t function, Request& request, const Arguments& arguments, Reply& reply);

}  // namespace tensorlane::bindings
