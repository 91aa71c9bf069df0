// What js/threads/ needs to put workers into the pool.
#include <emscripten/em_js.h>
#include <emscripten/em_macros.h>

#include <cstddef>
#include <cstdlib>

#include "exec/thread_pool.h"

// clang-format off
EM_JS(void, launch_workers, (), {
  Module["launchWorkers"]();
});
// clang-format on

// The linker writes this function.
extern "C" void __wasm_init_tls(void* block);  // NOLINT(bugprone-reserved-identifier)

namespace tensorlane::bindings {
namespace {

/// Catching an exception goes through a thread-local variable, whose address is set only by this
/// call. Emscripten makes it only where its own threads are linked.
[[gnu::constructor(101)]] void locate_thread_locals() {
  __wasm_init_tls(__builtin_wasm_tls_base());
}

}  // namespace

extern "C" {

/// Returns the top of a new stack, which is never freed, or null.
EMSCRIPTEN_KEEPALIVE std::byte* allocate_stack() {
  constexpr size_t kStackBytes = size_t{1} << 20;
  auto* const bottom = static_cast<std::byte*>(std::aligned_alloc(64, kStackBytes));
  return bottom != nullptr ? bottom + kStackBytes : nullptr;
}

EMSCRIPTEN_KEEPALIVE void serve(uint32_t worker) { serve_tasks(worker); }

EMSCRIPTEN_KEEPALIVE void use_workers(uint32_t count) { set_worker_count(count); }

EMSCRIPTEN_KEEPALIVE void launch_on_demand() { set_worker_launcher(launch_workers); }

}  // extern "C"

}  // namespace tensorlane::bindings
