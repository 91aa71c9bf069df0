#pragma once

#include "exec/program.h"

namespace tensorlane {

/// Runs a program over `shape`, which every output has and to which every input broadcasts.
void run_map_pass(const Program& program, const Dims& shape);

/// As `Kernel::run`, in tasks if the spans are long.
void run_kernel(const kernels::Kernel& kernel, std::byte* out, const kernels::Source* sources,
                size_t count);

}  // namespace tensorlane
