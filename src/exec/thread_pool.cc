#include "exec/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "exec/parallel.h"

namespace tensorlane {
namespace {

using Word = std::atomic<uint32_t>;

// Waking a worker takes longer than many ops do, so it first polls for about 0.1 ms.
constexpr int kPollsBeforeSleep = 1 << 18;

#ifdef __wasm__
void sleep_while_equal(Word& word, uint32_t value) {
  __builtin_wasm_memory_atomic_wait32(reinterpret_cast<int*>(&word), static_cast<int>(value), -1);
}

void wake_all(Word& word) {
  __builtin_wasm_memory_atomic_notify(reinterpret_cast<int*>(&word), ~0U);
}

size_t visible_memory() { return __builtin_wasm_memory_size(0); }

/// A thread may go on checking bounds against an old size, until it asks to grow the memory itself.
void refresh_memory() { __builtin_wasm_memory_grow(0, 0); }
#else
void sleep_while_equal(Word& word, uint32_t value) { word.wait(value); }
void wake_all(Word& word) { word.notify_all(); }
size_t visible_memory() { return 0; }
void refresh_memory() {}
#endif

struct TaskRange {
  uint32_t begin;
  uint32_t end;

  bool empty() const { return begin == end; }
};

class ThreadPool {
 public:
  /// Returns false, having done nothing, if there are no workers or another caller has them.
  bool try_run(uint32_t count, Task task) {
    if (worker_count_ == 0 || is_taken_.exchange(true)) return false;
    if (launch_ != nullptr) std::exchange(launch_, nullptr)();
    task_ = task;
    memory_ = visible_memory();
    unfinished_ = count;
    unclaimed_ = pack({0, count});
    if (sleepers_ != 0) {
      ++alarm_;
      wake_all(alarm_);
    }
    work(End::kFront);
    // A page's main thread may not sleep. It waits only for tasks that are already running.
    while (unfinished_ != 0) continue;
    is_taken_ = false;
    return true;
  }

  [[noreturn]] void serve(uint32_t worker) {
    for (;;) {
      await_tasks();
      const uint32_t count = worker_count_;
      if (worker < count) {
        work(End::kBack);
      } else {
        sleep_while_equal(worker_count_, count);
      }
    }
  }

  void set_worker_count(uint32_t count) {
    worker_count_ = count;
    wake_all(worker_count_);
  }

  void set_launcher(void (*launch)()) { launch_ = launch; }

 private:
  /// The caller and the workers start at opposite ends. From op to op, each then tends to get the
  /// elements that are still in its own cache.
  enum class End : uint8_t { kFront, kBack };

  static uint64_t pack(TaskRange range) { return uint64_t{range.end} << 32 | range.begin; }
  static TaskRange unpack(uint64_t bits) {
    return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
  }

  bool has_tasks() const { return !unpack(unclaimed_).empty(); }

  void await_tasks() {
    for (int poll = 0; poll < kPollsBeforeSleep; ++poll) {
      if (has_tasks()) return;
    }
    ++sleepers_;
    const uint32_t alarm = alarm_;
    if (!has_tasks()) sleep_while_equal(alarm_, alarm);
    --sleepers_;
  }

  /// Claims shrink with what is left, so that they are few and the threads finish together.
  TaskRange claim(End end) {
    uint64_t seen = unclaimed_;
    for (;;) {
      const TaskRange all = unpack(seen);
      if (all.empty()) return all;
      const uint32_t count = std::max((all.end - all.begin) / (4 * (worker_count_ + 1)), 1U);
      const uint32_t cut = end == End::kFront ? all.begin + count : all.end - count;
      TaskRange claimed = {all.begin, cut};
      TaskRange rest = {cut, all.end};
      if (end == End::kBack) std::swap(claimed, rest);
      if (unclaimed_.compare_exchange_weak(seen, pack(rest))) return claimed;
    }
  }

  /// The job cannot end while a claim is unfinished, so its fields are read only after a claim.
  void work(End end) {
    for (TaskRange range = claim(end); !range.empty(); range = claim(end)) {
      if (visible_memory() < memory_) refresh_memory();
      for (uint32_t index = range.begin; index < range.end; ++index)
        task_.run(task_.function, index);
      unfinished_ -= range.end - range.begin;
    }
  }

  alignas(64) std::atomic<uint64_t> unclaimed_ = 0;
  Task task_ = {};
  size_t memory_ = 0;
  Word worker_count_ = 0;
  alignas(64) Word unfinished_ = 0;
  alignas(64) Word sleepers_ = 0;
  Word alarm_ = 0;
  std::atomic<bool> is_taken_ = false;
  void (*launch_)() = nullptr;
};

constinit ThreadPool pool;

}  // namespace

void run_tasks(size_t count, Task task) {
  if (count > 1 && count <= UINT32_MAX && pool.try_run(static_cast<uint32_t>(count), task)) return;
  for (size_t index = 0; index < count; ++index) task.run(task.function, index);
}

void serve_tasks(uint32_t worker) { pool.serve(worker); }

void set_worker_count(uint32_t count) { pool.set_worker_count(count); }

void set_worker_launcher(void (*launch)()) { pool.set_launcher(launch); }

}  // namespace tensorlane
