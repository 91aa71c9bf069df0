// What `tl.compile` needs in order to account for recorded tensors.
#include "exec/recording.h"

#include <emscripten/em_js.h>

// clang-format off
EM_JS(void, report_computed, (uintptr_t id), { Module["computed"](id | 0); });
// clang-format on

namespace tensorlane::bindings {

extern "C" {

EMSCRIPTEN_KEEPALIVE void record(bool enabled) {
  set_computed_hook([](const Storage& storage) { report_computed(storage.id()); });
  set_recording(enabled);
}

/// The id of the tensor's storage if that is yet to be computed, and else 0.
EMSCRIPTEN_KEEPALIVE uintptr_t pending_id(const Tensor* tensor) {
  return tensor->storage().recipe() != nullptr ? tensor->storage().id() : 0;
}

}  // extern "C"

}  // namespace tensorlane::bindings
