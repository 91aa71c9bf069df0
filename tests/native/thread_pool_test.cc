#include "exec/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <chrono>
#include <thread>
#include <vector>

#include "exec/parallel.h"

namespace tensorlane {
namespace {

TEST_CASE("the pool runs each task once, and shares them out") {
  constexpr uint32_t kWorkers = 3;
  set_worker_count(kWorkers);
  const auto run_counted = [](size_t count) {
    std::vector<int> runs(count);
    parallel_for(count, [&](size_t task) { ++runs[task]; });
    return std::ranges::all_of(runs, [](int times) { return times == 1; });
  };
  // The caller does not wait for workers that have not started.
  REQUIRE(run_counted(100));

  for (uint32_t worker = 0; worker < kWorkers; ++worker) std::thread(serve_tasks, worker).detach();
  for (size_t count = 0; count < 300; ++count) REQUIRE(run_counted(count));

  // Whichever task starts first can end only once the other runs beside it.
  std::atomic<int> started = 0;
  std::atomic<bool> met = true;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  parallel_for(2, [&](size_t /*task*/) {
    ++started;
    while (started != 2 && met) met = std::chrono::steady_clock::now() < deadline;
  });
  CHECK(met);

  // A second caller finds the pool taken, and does its own work.
  bool other_is_right = false;
  std::thread other([&] { other_is_right = run_counted(100000); });
  CHECK(run_counted(100000));
  other.join();
  CHECK(other_is_right);
  set_worker_count(0);
}

}  // namespace
}  // namespace tensorlane
