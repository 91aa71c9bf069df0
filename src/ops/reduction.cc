#include "ops/reduction.h"

#include "base/error.h"
#include "exec/copy.h"
#include "exec/fusion.h"
#include "ops/elementwise.h"

namespace tensorlane {

Reduction::Reduction(const Tensor& input, const ReduceOptions& options)
    : input_(input), options_(options), shape_(input.shape(), options.dims, options.keepdim) {}

void Reduction::require_elements() const {
  if (!shape_.reduced_sizes.contains(0)) return;
  range_error(
      {"cannot reduce an empty dim of the shape ", input_.shape(), ": there is no neutral result"});
}

Program::Value Reduction::load(Program& program, DType as) const {
  const Operand operand = input_;
  survey({&operand, 1}, input_.numel());
  return program.cast(program.cast(fuse(program, input_), dtype()), as);
}

Tensor Reduction::fold(Program& program, Program::Value value, Fold fold,
                       const std::byte* centers) const {
  const Tensor flat = run_fold_pass(program, value, input_.shape(), shape_.kept, fold, centers);
  return flat.with_layout({shape_.kept, contiguous_strides(shape_.kept)});
}

Tensor Reduction::fold(Fold fold, DType as) const {
  Program program;
  return this->fold(program, load(program, as), fold);
}

Tensor Reduction::finish(const Tensor& folded, DType dtype) const {
  const Tensor shaped = folded.with_layout({shape_.result, contiguous_strides(shape_.result)});
  const ValueType type = {dtype};
  return deliver(shaped.type() == type ? shaped : copy_as(shaped, type), options_.destination);
}

Tensor Reduction::constant(const Scalar& value, DType dtype) const {
  const Tensor result = Tensor::allocate(shape_.result, {dtype}, input_.device());
  write_elements(result, value);
  return deliver(result, options_.destination);
}

}  // namespace tensorlane
