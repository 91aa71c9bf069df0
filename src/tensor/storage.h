#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace tensorlane {

/// Where storages get their blocks. It is `malloc` and `free`, unless the host has its own.
struct Allocator {
  void* (*allocate)(size_t bytes);  // Returns null if there is no room.
  void (*release)(void* block, size_t bytes);
};
void set_allocator(Allocator host);

class Storage;

/// How to compute a storage whose bytes have not been needed yet.
class Recipe {
 public:
  virtual ~Recipe() = default;

  /// Recipes come and go as often as storages, and so use their allocator.
  static void* operator new(size_t bytes);
  static void operator delete(void* block, size_t bytes);

  /// Returns another storage, which holds the bytes.
  virtual Storage run() = 0;
};

using StorageHook = void (*)(const Storage& storage);

/// Called before a write to a storage that recipes read. It must take those readers away.
void set_write_hook(StorageHook hook);

/// Tells the host that a storage's recipe has run, so that the storage now takes up memory.
void set_computed_hook(StorageHook hook);

/// A shared reference to a block of bytes, which is padded so that kernels may read past its end.
class Storage {
 public:
  /// What a block takes beyond its bytes: the header, alignment and padding.
  static constexpr size_t kOverheadBytes = 192;

  Storage() = default;

  /// The bytes are not initialized. Throws a range error if there is no room for them.
  explicit Storage(int64_t bytes);

  /// The bytes are computed when they are first needed.
  Storage(int64_t bytes, std::unique_ptr<Recipe> recipe);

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

  std::byte* data() const {
    if (block_->recipe != nullptr) compute();
    return block_->data;
  }
  size_t bytes() const { return block_->bytes; }

  /// The same for all references to one block, while it lives.
  uintptr_t id() const { return reinterpret_cast<uintptr_t>(block_); }

  /// A number by which the host knows the block.
  uint32_t tag() const { return block_->tag; }
  void set_tag(uint32_t tag) const { block_->tag = tag; }

  /// Null once the bytes are there.
  Recipe* recipe() const { return block_->recipe; }

  /// A recipe that holds a reference declares it, so that no later write changes what it reads.
  uint32_t readers() const { return block_->readers; }
  void add_reader() const { ++block_->readers; }
  void remove_reader() const { --block_->readers; }
  void prepare_for_write() const {
    if (block_->recipe != nullptr || block_->readers != 0) settle();
  }

  /// The bytes that only recipes keep alive.
  static size_t orphaned_bytes();

  /// Whether both refer to the same block.
  bool operator==(const Storage&) const = default;

 private:
  struct Block {
    std::atomic<uint32_t> references;
    size_t bytes;
    std::byte* data;
    Recipe* recipe = nullptr;
    Block* computed = nullptr;  // Holds the bytes that the recipe made.
    uint32_t readers = 0;
    uint32_t tag = 0;
    bool is_orphaned = false;
    bool is_header_only = false;
  };

  void compute() const;
  void settle() const;
  void release();

  Block* block_ = nullptr;
};

}  // namespace tensorlane
