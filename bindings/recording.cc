// What `tl.compile` needs in order to account for recorded tensors.
#include "exec/recording.h"

#include <emscripten/em_js.h>

// clang-format off
EM_JS(void, report_computed, (uint32_t tag), { Module["computed"](tag); });
// clang-format on

namespace tensorlane::bindings {

extern "C" {

EMSCRIPTEN_KEEPALIVE void record(bool enabled) {
  set_computed_hook([](const Storage& storage) {
    if (storage.tag() != 0) report_computed(storage.tag());
  });
  set_recording(enabled);
}

/// Returns whether the tensor's storage is yet to be computed. The tag 0 asks for no report of
/// that.
EMSCRIPTEN_KEEPALIVE bool tag_if_pending(const Tensor* tensor, uint32_t tag) {
  if (tensor->storage().recipe() == nullptr) return false;
  tensor->storage().set_tag(tag);
  return true;
}

}  // extern "C"

}  // namespace tensorlane::bindings
