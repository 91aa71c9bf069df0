// Puts recorded ops into the program that reads their results.
#pragma once

#include <span>

#include "exec/program.h"
#include "tensor/operand.h"

namespace tensorlane {

struct Recorded;

/// Whether any operand is yet to be computed.
inline bool reads_recorded(std::span<const Operand> operands) {
  for (const Operand& operand : operands) {
    if (operand.tensor() != nullptr && operand.tensor()->storage().recipe() != nullptr) return true;
  }
  return false;
}

/// Computes operands until the rest weigh at most `limit` together, and returns their weight.
size_t lighten(std::span<const Operand> operands, size_t limit);

/// Gets ready for a pass over `numel` elements that reads these operands, by first running every
/// recorded op that should not be fused into it. `reader` is the recorded op whose operands they
/// are, if any.
void survey(std::span<const Operand> operands, int64_t numel, const Recorded* reader = nullptr);

/// Adds one of the surveyed operands to a program, with the recorded ops that compute it. No
/// other recorded op may run between the survey and the end of that program.
Program::Value fuse(Program& program, const Tensor& operand);

/// Computes a recorded op or copy.
Tensor run_fused(Recorded& node);

}  // namespace tensorlane
