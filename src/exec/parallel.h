// Splits large work into tasks that may run on several threads.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include "base/checked.h"

namespace tensorlane {

/// How many elements of simple arithmetic make a task.
inline constexpr size_t kTaskElements = size_t{1} << 16;

/// The same for work at least as costly as a division.
inline constexpr size_t kCostlyTaskElements = kTaskElements / 8;

constexpr size_t task_elements(bool is_costly) {
  return is_costly ? kCostlyTaskElements : kTaskElements;
}

/// Elementwise work that is more than one task is cut finer, so that the threads finish together.
constexpr size_t part_elements(size_t count, bool is_costly) {
  constexpr size_t kEnoughParts = 8;
  return std::clamp(std::bit_floor(count / kEnoughParts), task_elements(is_costly) / 2,
                    kTaskElements / 2);
}

/// A borrowed function of a task's index.
struct Task {
  void (*run)(const void* function, size_t index);
  const void* function;
};

void run_tasks(size_t count, Task task);

/// Calls `function(index)` once for each index below `count`, in any order and perhaps at the same
/// time. It must not throw, allocate, copy a `Tensor` or call `parallel_for`, and may keep up to
/// 512 KiB of scratch on its stack. How work is cut into tasks must not depend on the number of
/// threads wherever it could affect a result. A task should take about 10 microseconds or more.
template <class Function>
void parallel_for(size_t count, const Function& function) {
  const auto run = [](const void* erased, size_t index) {
    (*static_cast<const Function*>(erased))(index);
  };
  run_tasks(count, {run, &function});
}

/// As that, with `function(first, length)` for ranges of `most` indices, and one for the rest.
template <class Function>
void parallel_ranges(size_t count, size_t most, const Function& function) {
  parallel_for(divide_rounding_up(count, most), [&](size_t task) {
    const size_t first = task * most;
    function(first, std::min(most, count - first));
  });
}

}  // namespace tensorlane
