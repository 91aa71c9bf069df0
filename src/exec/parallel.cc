#include "exec/parallel.h"

namespace tensorlane {

void run_tasks(size_t count, Task task) {
  for (size_t index = 0; index < count; ++index) task.run(task.function, index);
}

}  // namespace tensorlane
