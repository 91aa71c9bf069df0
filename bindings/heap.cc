// The storages' allocator. It tells js/memory/pressure.ts when the heap needs room.
#include <emscripten/bind.h>
#include <emscripten/em_js.h>
#include <emscripten/heap.h>
#include <malloc.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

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

/// From this size on, an allocation is announced. js/memory/residency.ts has the same bound.
constexpr size_t kLargeBytes = (size_t{16} << 10) + Storage::kOverheadBytes;

/// Freed small blocks, by size in whole cache lines. `malloc` takes a lock and searches its bins.
class SpareBlocks {
 public:
  static size_t rounded(size_t bytes) { return (bytes + kLine - 1) / kLine * kLine; }

  void* take(size_t bytes) {
    Link*& first = lists_[rounded(bytes) / kLine];
    if (first == nullptr) return nullptr;
    total_ -= rounded(bytes);
    return std::exchange(first, first->next);
  }

  void keep(void* block, size_t bytes) {
    if (total_ >= kMostBytes) clear();
    Link*& first = lists_[rounded(bytes) / kLine];
    first = new (block) Link{first};
    total_ += rounded(bytes);
  }

  /// Returns whether there were any.
  [[gnu::noinline]] bool clear() {
    if (total_ == 0) return false;
    for (Link*& first : lists_) {
      while (first != nullptr) std::free(std::exchange(first, first->next));
    }
    total_ = 0;
    return true;
  }

 private:
  static constexpr size_t kLine = 64;
  static constexpr size_t kMostBytes = size_t{256} << 10;

  struct Link {
    Link* next;
  };

  std::array<Link*, kLargeBytes / kLine + 1> lists_ = {};
  size_t total_ = 0;
};

SpareBlocks spares;

void* allocate_without_growth(size_t bytes) {
  malloc_set_footprint_limit(1);
  // Volatile, or the compiler could move the allocation, or assume that it succeeded.
  void* volatile block = std::malloc(bytes);
  malloc_set_footprint_limit(SIZE_MAX);
  return block;
}

/// Once the heap has refused to grow, the allocator stops counting its free top toward a request,
/// and asks for too much ever after. So it must not be given one that cannot succeed.
bool fits_with_growth(size_t bytes) {
  constexpr uint64_t kRounding = uint64_t{128} << 10;
  const uint64_t end = reinterpret_cast<uintptr_t>(sbrk(0)) + kRounding + bytes;
  const uint64_t limit = emscripten_get_heap_max();
  return end <= limit || end - mallinfo().keepcost <= limit;
}

bool recover(size_t bytes) { return spares.clear() || after_failure(bytes); }

[[gnu::noinline]] void* allocate_or_evict(size_t bytes) {
  for (;;) {
    void* volatile block = std::malloc(bytes);
    if (block != nullptr || !recover(bytes)) return block;
  }
}

[[gnu::noinline]] void* allocate_large(size_t bytes) {
  before_allocation(bytes);
  for (;;) {
    if (void* const block = allocate_without_growth(bytes)) return block;
    // Spares may lie between free blocks.
    if (spares.clear()) continue;
    if (fits_with_growth(bytes)) {
      if (!before_growth(bytes, sbrk(0))) return allocate_or_evict(bytes);
    } else if (!after_failure(bytes)) {
      return nullptr;
    }
  }
}

void* allocate(size_t bytes) {
  if (bytes >= kLargeBytes) return allocate_large(bytes);
  void* const spare = spares.take(bytes);
  return spare != nullptr ? spare : allocate_or_evict(SpareBlocks::rounded(bytes));
}

void release(void* block, size_t bytes) {
  bytes >= kLargeBytes ? std::free(block) : spares.keep(block, bytes);
}

void on_failed_new() {
  if (!recover(0)) throw std::bad_alloc();
}

/// Leaves holes at the bottom of the heap that only small blocks fit. The allocator takes the best
/// fit, so headers gather there instead of between large blocks.
void set_aside_room_for_small_blocks() {
  constexpr size_t kHoleBytes = kLargeBytes - 256;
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
  set_allocator({allocate, release});
  std::set_new_handler(on_failed_new);
}

}  // namespace tensorlane::bindings
