// Tasks that need more scratch memory than their stack has room for.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "exec/parallel.h"
#include "tensor/tensor.h"

namespace tensorlane::nn {

/// Calls `function(index, scratch)` for each index below `count`, under the rules of
/// `parallel_for`. Each call has `bytes` of padded scratch. All calls together do about `work`
/// multiply-adds.
template <class Function>
void parallel_with_scratch(size_t count, int64_t bytes, double work, const Function& function) {
  constexpr size_t kMostTasks = 16;
  constexpr double kTaskWork = 1 << 20;
  constexpr int64_t kLine = 64;
  const size_t tasks =
      std::min(count, static_cast<size_t>(std::clamp<double>(work / kTaskWork, 1.0, kMostTasks)));
  const int64_t slot = (bytes / kLine + 2) * kLine;
  const Tensor scratch = Tensor::allocate({static_cast<int64_t>(tasks), slot}, {DType::kUint8});
  std::byte* const slots = scratch.mutable_data();
  std::atomic<bool> is_taken[kMostTasks] = {};
  parallel_for(tasks, [&](size_t task) {
    // The first free slot is likely to be in the cache still. There is one for every task.
    size_t own = 0;
    while (is_taken[own].exchange(true)) own = (own + 1) % tasks;
    for (size_t index = task; index < count; index += tasks)
      function(index, slots + own * static_cast<size_t>(slot));
    is_taken[own] = false;
  });
}

}  // namespace tensorlane::nn
