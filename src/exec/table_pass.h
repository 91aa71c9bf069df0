// A byte has only 256 values. A slow program of one byte tensor, such as the gamma curve of an
// image, therefore runs on those, and each element then looks up its result.
#pragma once

#include "exec/program.h"

namespace tensorlane {

/// Returns false, with nothing done, if tables would not serve. Other inputs may vary along a few
/// short loops, such as that over channels, each step of which gets a table of its own.
bool try_table_pass(const Program& program, const LoopNest& loops);

}  // namespace tensorlane
