#pragma once

#include "exec/program.h"

namespace tensorlane {

/// Runs a program over `shape`, which every output has and to which every input broadcasts.
void run_map_pass(const Program& program, const Dims& shape);

}  // namespace tensorlane
