#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace tensorlane {

/// Lets the host free memory. It is called before each large allocation, and with `failed` set
/// after one that did not succeed; it then returns whether another attempt is worth making.
using ReclaimHook = bool (*)(size_t bytes, bool failed);
void set_reclaim_hook(ReclaimHook hook);

/// A shared reference to a block of bytes, which is padded so that kernels may read past its end.
class Storage {
 public:
  Storage() = default;

  /// The bytes are not initialized. Throws a range error if there is no room for them.
  explicit Storage(int64_t bytes);

  Storage(const Storage& other) : block_(other.block_) {
    if (block_ != nullptr) block_->references.fetch_add(1, std::memory_order_relaxed);
  }
  Storage(Storage&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Storage& operator=(Storage other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Storage() {
    if (block_ != nullptr) release();
  }

  std::byte* data() const { return block_->data; }
  size_t bytes() const { return block_->bytes; }

  /// Whether both refer to the same block.
  bool operator==(const Storage&) const = default;

 private:
  struct Block {
    std::atomic<uint32_t> references;
    size_t bytes;
    std::byte* data;
  };

  void release();

  Block* block_ = nullptr;
};

}  // namespace tensorlane
