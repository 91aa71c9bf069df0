#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>
#include <type_traits>

namespace tensorlane {

/// A vector of plain values with a fixed capacity, which the caller must not exceed. It never
/// allocates, and leaves unused entries uninitialized, so a large capacity costs no time.
template <class T, size_t kCapacity>
class InlineVector {
  static_assert(std::is_trivially_copyable_v<T> && std::is_trivially_destructible_v<T>);

 public:
  using value_type = T;

  InlineVector() {}  // NOLINT(modernize-use-equals-default): `= default` would zero-fill `{}`
  InlineVector(size_t count, T value) { resize(count, value); }
  InlineVector(std::initializer_list<T> values) { append({values.begin(), values.size()}); }
  explicit InlineVector(std::span<const T> values) { append(values); }
  InlineVector(const InlineVector& other) { copy(other); }
  ~InlineVector() = default;

  InlineVector& operator=(const InlineVector& other) {
    if (this != &other) copy(other);
    return *this;
  }

  static constexpr size_t capacity() { return kCapacity; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == kCapacity; }

  T* data() { return items_; }
  const T* data() const { return items_; }
  T* begin() { return items_; }
  const T* begin() const { return items_; }
  T* end() { return items_ + size_; }
  const T* end() const { return items_ + size_; }
  T& operator[](size_t index) { return items_[index]; }
  const T& operator[](size_t index) const { return items_[index]; }
  T& back() { return items_[size_ - 1]; }
  const T& back() const { return items_[size_ - 1]; }

  void clear() { size_ = 0; }
  void pop_back() { --size_; }

  void push_back(const T& value) {
    assert(!full());
    items_[size_++] = value;
  }

  /// Adds an entry for the caller to fill in.
  T& append_uninitialized() {
    assert(!full());
    return items_[size_++];
  }

  void append(std::span<const T> values) {
    assert(size_ + values.size() <= kCapacity);
    T* next = end();
    size_ += static_cast<uint32_t>(values.size());
    for (const T& value : values) *next++ = value;
  }

  void resize(size_t count, T value = T()) {
    while (size_ < count) push_back(value);
    size_ = static_cast<uint32_t>(count);
  }

  /// As `resize`, for a caller that fills in the new entries.
  void resize_uninitialized(size_t count) {
    assert(count <= kCapacity);
    size_ = static_cast<uint32_t>(count);
  }

  void insert(size_t index, T value) {
    push_back(value);
    for (size_t i = size_ - 1; i > index; --i) std::swap(items_[i], items_[i - 1]);
  }

  void erase(size_t index) {
    for (size_t i = index; i + 1 < size_; ++i) items_[i] = items_[i + 1];
    pop_back();
  }

  bool contains(const T& value) const {
    return std::any_of(begin(), end(), [&](const T& item) { return item == value; });
  }

  friend bool operator==(const InlineVector& a, const InlineVector& b) {
    if (a.size_ != b.size_) return false;
    for (size_t i = 0; i < a.size_; ++i) {
      if (a[i] != b[i]) return false;
    }
    return true;
  }

 private:
  /// The first few entries are copied whether or not they are in use, so most copies need no loop.
  void copy(const InlineVector& other) {
    constexpr size_t kAlways = std::min(kCapacity, 32 / sizeof(T));
    size_ = other.size_;
    std::memcpy(static_cast<void*>(items_), other.items_, kAlways * sizeof(T));
    for (size_t i = kAlways; i < size_; ++i) items_[i] = other.items_[i];
  }

  uint32_t size_ = 0;
  union {
    T items_[kCapacity];
  };
};

}  // namespace tensorlane
