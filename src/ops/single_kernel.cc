#include "ops/single_kernel.h"

#include <array>

#include "exec/copy.h"
#include "exec/fusion.h"
#include "exec/map_pass.h"
#include "exec/parallel.h"
#include "exec/recording.h"

namespace tensorlane {
namespace {

/// A kernel's view of operands that are scalars, or spans or single elements that need no cast.
class Spans {
 public:
  Spans(std::span<const Operand> operands, DType operating) {
    for (size_t i = 0; i < operands.size(); ++i) {
      const Tensor* const tensor = operands[i].tensor();
      if (tensor == nullptr) {
        constants_[i].assign(*operands[i].scalar(), operating);
        sources_[i] = constants_[i].source();
      } else if (tensor->rank() == 0) {
        kernels::repeat_element(constants_[i].bytes, tensor->data(), itemsize(tensor->dtype()));
        sources_[i] = constants_[i].source();
      } else {
        sources_[i] = {tensor->data(), itemsize(tensor->dtype())};
      }
    }
  }

  const kernels::Source* sources() const { return sources_; }

 private:
  Repeated constants_[kMaxArity];
  kernels::Source sources_[kMaxArity];
};

[[gnu::noinline]] void run_on_spans(const kernels::Kernel& kernel, DType operating,
                                    std::span<const Operand> operands, const Tensor& target) {
  std::byte* const out = target.mutable_data();
  run_kernel(kernel, out, Spans(operands, operating).sources(),
             static_cast<size_t>(target.numel()));
}

/// Whether the operand at `index` is a span of the dtype that the kernel reads there.
bool is_span(const OpInfo& row, size_t index, const Tensor& tensor, DType operating) {
  const bool is_condition = index == 0 && row.operating == OperatingRule::kSelected;
  return tensor.dtype() == (is_condition ? DType::kBool : operating) && tensor.is_contiguous();
}

/// By op, a bit for each dtype in which it takes operands as they are and has nothing to check.
constexpr auto kPlainDTypes = [] {
  std::array<uint16_t, kOpCount> masks = {};
  for (size_t op = 0; op < kOpCount; ++op) {
    for (size_t index = 0; index < kDTypeCount; ++index) {
      const auto dtype = static_cast<DType>(index);
      const bool is_checked = kind(dtype) == Kind::kInteger && kOps[op].check > Check::kOverflow;
      if (operates_as_is(kOps[op], dtype) && !is_checked) masks[op] |= 1 << index;
    }
  }
  return masks;
}();

/// Returns one of the spans of a plain call, or else null.
const Tensor* find_plain_operand(Op op, std::span<const Operand> operands, bool in_place) {
  const OpInfo& row = info(op);
  const bool selects = row.operating == OperatingRule::kSelected;
  const Tensor* model = operands.back().tensor();
  const Tensor* const leader = operands[selects ? 1 : 0].tensor();
  if (leader != nullptr && (model == nullptr || model->rank() == 0)) model = leader;
  if (model == nullptr || model->numel() <= 0) return nullptr;
  const DType dtype = model->dtype();
  if (!is_built_in(dtype) || (kPlainDTypes[static_cast<size_t>(op)] >> index_of(dtype) & 1) == 0) {
    return nullptr;
  }
  const Tensor* const first = operands[0].tensor();
  for (size_t i = 0; i < operands.size(); ++i) {
    const Tensor* const tensor = operands[i].tensor();
    if (tensor == nullptr) {
      const bool is_real = operands[i].scalar()->kind() <= Kind::kFloat;
      if (!is_real || kind(dtype) != Kind::kFloat || (selects && i == 0)) return nullptr;
    } else if (!is_span(row, i, *tensor, dtype) || tensor->is_weak() || tensor->is_meta() ||
               (tensor != model && tensor->rank() != 0 && tensor->shape() != model->shape()) ||
               (in_place && tensor != first && shares_memory(*tensor, *first))) {
      return nullptr;
    }
  }
  const bool fits_first =
      !in_place || (first->dtype() == row.yields(dtype) && first->rank() == model->rank());
  return fits_first ? model : nullptr;
}

[[gnu::noinline]] void record_plain(Op op, std::span<const Operand> operands, const Tensor& model,
                                    Tensor& result) {
  const DType yielded = info(op).yields(model.dtype());
  result = record_op({op, {model.dtype(), yielded, {yielded}}, operands},
                     contiguous_layout(model.shape()));
}

}  // namespace

bool is_square(Op op, std::span<const Operand> operands) {
  if (op != Op::kPow) return false;
  const Tensor* const base = operands[0].tensor();
  const Scalar* const exponent = operands[1].scalar();
  return base != nullptr && base->has_data() && !base->is_weak() &&
         kind(base->dtype()) == Kind::kFloat && exponent != nullptr && exponent->is_bare_number() &&
         exponent->real() == 2;
}

bool try_plain(Op op, std::span<const Operand> operands, Tensor* result) {
  const Tensor* const model = find_plain_operand(op, operands, result == nullptr);
  if (model == nullptr || is_square(op, operands)) return false;
  const DType dtype = model->dtype();
  const kernels::Kernel& kernel = kernels::op_kernel(op, dtype);
  if (!kernel) return false;
  if (result != nullptr && is_recording() && should_record(model->numel(), operands)) {
    record_plain(op, operands, *model, *result);
    return true;
  }
  if (reads_recorded(operands)) return false;
  if (result == nullptr) {
    run_on_spans(kernel, dtype, operands, *operands[0].tensor());
    return true;
  }
  result->allocate_like(*model, info(op).yields(dtype));
  const auto count = static_cast<size_t>(model->numel());
  if (count > task_elements(kernel.is_costly())) {
    run_on_spans(kernel, dtype, operands, *result);
  } else {
    // A new storage's padding takes the rest of the last step.
    kernel.run_padded(result->storage().data(), Spans(operands, dtype).sources(), count);
  }
  return true;
}

bool try_single_kernel(const ElementwiseCall& call, const Tensor& target) {
  const DType operating = call.typing.operating;
  const OpInfo& row = info(call.op);
  if (target.dtype() != row.yields(operating) || !target.is_contiguous() ||
      !needs_only_kernel(call) || reads_recorded(call.operands))
    return false;
  for (size_t i = 0; i < call.operands.size(); ++i) {
    const Tensor* const tensor = call.operands[i].tensor();
    if (tensor == nullptr && i == 0 && row.operating == OperatingRule::kSelected) return false;
    if (tensor == nullptr) continue;
    const bool fits = tensor->numel() == target.numel() || tensor->rank() == 0;
    if (!fits || !is_span(row, i, *tensor, operating) || clobbers(target, *tensor)) return false;
  }
  run_on_spans(kernels::op_kernel(call.op, operating), operating, call.operands, target);
  return true;
}

}  // namespace tensorlane
