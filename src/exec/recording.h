// While ops are being recorded, an elementwise op or a copy returns a tensor whose storage holds a
// recipe instead of bytes. The recipe runs when the bytes are first needed, fused with the recipes
// that it reads. One that is never needed never runs.
#pragma once

#include <functional>
#include <span>

#include "exec/lowering.h"
#include "tensor/operand.h"

namespace tensorlane {

/// Returns the previous setting. Tensors that were recorded stay valid after it is turned off.
bool set_recording(bool enabled);

bool is_recording();

/// Sets recording for as long as it lives.
class Recording {
 public:
  explicit Recording(bool enabled = true) : before_(set_recording(enabled)) {}
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() { set_recording(before_); }

 private:
  bool before_;
};

/// Runs the ops that `record` calls as one pass, or leaves them recorded if the caller records too.
template <class Record>
Tensor in_one_pass(const Record& record) {
  if (is_recording()) return record();
  const Recording recording;
  Tensor result = record();
  result.storage().data();
  return result;
}

/// Whether to record an op on these operands that has a result of `numel` elements on the cpu.
bool should_record(int64_t numel, std::span<const Operand> operands);

/// The result has a dense layout. The call must be one that cannot fail.
Tensor record_op(const ElementwiseCall& call, const Layout& result);
Tensor record_copy(const Tensor& source, ValueType type, const Layout& result);

/// Records a pass that reads `input` once, through `fuse`, and returns a new contiguous tensor.
using Pass = std::function<Tensor(const Tensor& input)>;
Tensor record_pass(const Tensor& input, ValueType type, const Dims& shape, Pass pass);

}  // namespace tensorlane
