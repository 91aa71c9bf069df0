// Finds the chains of float arithmetic in a program.
#pragma once

#include <span>
#include <vector>

#include "exec/program.h"

namespace tensorlane {

/// The instruction as a link that takes its running value from one of its sources.
Program::Instruction as_link(Program::Instruction instruction, size_t side);

/// Moves the links of each chain together, to where its last one was.
std::vector<Program::Instruction> in_chains(std::vector<Program::Instruction> instructions,
                                            std::span<const Program::Slot> slots);

}  // namespace tensorlane
