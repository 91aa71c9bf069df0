// What is worth doing to a fused program before it runs, and a cache of the results.
#pragma once

#include <cstddef>
#include <vector>

#include "exec/program.h"

namespace tensorlane {

/// A program's instructions without repeated or unused ones, and with arithmetic in chains. It
/// refers to operands and constants only by their slots, so it holds no tensor and no scalar's
/// value.
struct Plan {
  std::vector<Program::Instruction> instructions;
  size_t registers = 0;  // The most computed values that are alive at once.
};

/// The plan for a finished program. It is valid until the next call.
const Plan& plan_for(const Program& program);

inline constexpr size_t kMaxCachedPlans = 256;

/// How many plans have been made, rather than found in the cache.
size_t plans_made();

}  // namespace tensorlane
