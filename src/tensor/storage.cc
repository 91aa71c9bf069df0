#include "tensor/storage.h"

#include <cstdlib>
#include <new>

#include "base/error.h"
#include "kernels/kernel.h"

namespace tensorlane {
namespace {

constexpr size_t kCacheLine = 64;

// Leaves room for the header, the padding and the allocator's own rounding.
constexpr uint64_t kMaxBytes = SIZE_MAX - (size_t{1} << 20);

Allocator allocator = {[](size_t bytes) { return std::malloc(bytes); },
                       [](void* block, size_t /*bytes*/) { std::free(block); }};
StorageHook before_write = nullptr;
StorageHook on_computed = nullptr;
size_t orphaned = 0;

[[noreturn]] void out_of_memory(int64_t bytes) {
  range_error({"out of memory: cannot allocate ", bytes, " bytes",
               sizeof(size_t) == 4 ? "; one op can use at most 4 GiB" : ""});
}

}  // namespace

void set_allocator(Allocator host) { allocator = host; }

void set_write_hook(StorageHook hook) { before_write = hook; }

void set_computed_hook(StorageHook hook) { on_computed = hook; }

void* Recipe::operator new(size_t bytes) {
  void* const block = allocator.allocate(bytes);
  if (block == nullptr) out_of_memory(static_cast<int64_t>(bytes));
  return block;
}

void Recipe::operator delete(void* block, size_t bytes) { allocator.release(block, bytes); }

Storage::Storage(int64_t bytes) {
  if (static_cast<uint64_t>(bytes) > kMaxBytes) out_of_memory(bytes);
  const auto size = static_cast<size_t>(bytes);

  // Header and data share one allocation, aligned by hand: a freed block then fits the next
  // request of its size exactly and is reused while warm, which `aligned_alloc` would prevent.
  static_assert(sizeof(Block) + kCacheLine + kernels::kStepBytes <= kOverheadBytes);
  void* const memory = allocator.allocate(size + kOverheadBytes);
  if (memory == nullptr) out_of_memory(bytes);
  std::byte* const after_header = static_cast<std::byte*>(memory) + sizeof(Block);
  const size_t misalignment = reinterpret_cast<uintptr_t>(after_header) % kCacheLine;
  block_ = new (memory) Block{{1}, size, after_header + (kCacheLine - misalignment)};
}

Storage::Storage(int64_t bytes, std::unique_ptr<Recipe> recipe) : Storage(0) {
  if (static_cast<uint64_t>(bytes) > kMaxBytes) out_of_memory(bytes);
  block_->is_header_only = true;
  block_->bytes = static_cast<size_t>(bytes);
  block_->recipe = recipe.release();
}

size_t Storage::orphaned_bytes() { return orphaned; }

void Storage::compute() const {
  Storage result = block_->recipe->run();
  block_->data = result.data();
  block_->computed = std::exchange(result.block_, nullptr);
  delete std::exchange(block_->recipe, nullptr);
  if (on_computed != nullptr) on_computed(*this);
}

void Storage::settle() const {
  data();
  if (block_->readers != 0) before_write(*this);
}

void Storage::release() {
  const uint32_t left = block_->references.fetch_sub(1, std::memory_order_acq_rel) - 1;
  if (left != 0) {
    if (left != block_->readers || block_->recipe != nullptr || block_->is_orphaned) return;
    block_->is_orphaned = true;
    orphaned += block_->bytes;
    return;
  }
  if (block_->is_orphaned) orphaned -= block_->bytes;
  if (!block_->is_header_only) return allocator.release(block_, block_->bytes + kOverheadBytes);
  delete block_->recipe;
  Storage computed;
  computed.block_ = block_->computed;
  allocator.release(block_, kOverheadBytes);
}

}  // namespace tensorlane
