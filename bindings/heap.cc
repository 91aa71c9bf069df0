// Tells js/memory/pressure.ts when the heap needs room.
#include <emscripten/bind.h>
#include <emscripten/em_js.h>
#include <emscripten/heap.h>
#include <malloc.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <new>

#include "tensor/storage.h"

// Emscripten's dlmalloc defines this, but no header declares it.
extern "C" size_t malloc_set_footprint_limit(size_t bytes);

// clang-format off
EM_JS(void, before_allocation, (size_t bytes), {
  Module["pressure"]["beforeAllocation"](bytes >>> 0);
});
EM_JS(bool, before_growth, (size_t bytes, void* heap_end), {
  return Module["pressure"]["beforeGrowth"](bytes >>> 0, heap_end >>> 0);
});
EM_JS(bool, after_failure, (size_t bytes), {
  return Module["pressure"]["afterFailure"](bytes >>> 0);
});
// clang-format on

namespace tensorlane::bindings {
namespace {

bool fits_without_growth(size_t bytes) {
  malloc_set_footprint_limit(1);
  // Volatile, or the compiler would drop the allocation and assume that it succeeded.
  void* volatile block = std::malloc(bytes);
  malloc_set_footprint_limit(SIZE_MAX);
  const bool fits = block != nullptr;
  std::free(block);
  return fits;
}

/// Once the heap has refused to grow, the allocator stops counting its free top toward a request,
/// and asks for too much ever after. So it must not be given one that cannot succeed.
bool fits_with_growth(size_t bytes) {
  constexpr uint64_t kRounding = uint64_t{128} << 10;
  const uint64_t end = reinterpret_cast<uintptr_t>(sbrk(0)) + kRounding + bytes;
  const uint64_t limit = emscripten_get_heap_max();
  return end <= limit || end - mallinfo().keepcost <= limit;
}

bool reclaim(size_t bytes, bool failed) {
  if (failed) return after_failure(bytes);
  before_allocation(bytes);
  while (!fits_without_growth(bytes)) {
    if (fits_with_growth(bytes)) {
      if (!before_growth(bytes, sbrk(0))) break;
    } else if (!after_failure(bytes)) {
      return false;
    }
  }
  return true;
}

void on_failed_new() {
  if (!after_failure(0)) throw std::bad_alloc();
}

/// Leaves holes at the bottom of the heap that only small blocks fit. The allocator takes the best
/// fit, so headers gather there instead of between large blocks.
void set_aside_room_for_small_blocks() {
  constexpr size_t kHoleBytes = Storage::kLargeBytes - 64;
  void* volatile holes[32];
  for (void* volatile& hole : holes) {
    hole = std::malloc(kHoleBytes);
    // This block is never freed: it keeps the hole from merging with the next.
    [[maybe_unused]] void* volatile fence = std::malloc(kHoleBytes / 32);
  }
  for (void* hole : holes) std::free(hole);
}

}  // namespace

EMSCRIPTEN_BINDINGS(heap) {
  set_aside_room_for_small_blocks();
  set_reclaim_hook(reclaim);
  std::set_new_handler(on_failed_new);
}

}  // namespace tensorlane::bindings
