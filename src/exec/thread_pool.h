// The threads that share the tasks of `parallel_for`. The host starts them, since only it knows
// how.
#pragma once

#include <cstdint>

namespace tensorlane {

/// Makes the calling thread the worker with this number, for ever. It needs 1 MiB of stack.
[[noreturn]] void serve_tasks(uint32_t worker);

/// Lets the workers with numbers below `count` take tasks; the others sleep. At first there are
/// none. The thread that runs an op takes tasks too, and never waits for a worker to start.
void set_worker_count(uint32_t count);

/// Has `launch` called once, when the next op has tasks to share.
void set_worker_launcher(void (*launch)());

}  // namespace tensorlane
