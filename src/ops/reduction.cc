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
  return flat.with_layout(contiguous_layout(shape_.kept));
}

bool Reduction::is_one_call(const kernels::FoldKernel& kernel, DType as) const {
  const DType own = input_.dtype();
  return own == as && own == dtype() &&
         (own == kernel.source || (own == DType::kBool && kernel.source == DType::kUint8)) &&
         input_.is_contiguous() && input_.numel() <= static_cast<int64_t>(kernels::kMaxNarrowSum) &&
         input_.storage().recipe() == nullptr && shape_.reduces_last_dims &&
         (input_.numel() < 256 || count() >= 8);
}

Tensor Reduction::fold_in_one_call(const kernels::FoldKernel& kernel, const Dims& shape,
                                   DType dtype) const {
  Tensor result = Tensor::allocate(shape, {dtype});
  const auto length = static_cast<size_t>(count());
  const auto stride = static_cast<ptrdiff_t>(length * itemsize(kernel.source));
  kernel.along(result.mutable_data(),
               {input_.data(), stride, static_cast<size_t>(result.numel()), length});
  return result;
}

Tensor Reduction::fold(Fold fold, DType as) const {
  const kernels::FoldKernel& kernel = kernels::fold_kernel(fold, as);
  if (is_one_call(kernel, as)) return fold_in_one_call(kernel, shape_.kept, kernel.result);
  Program program;
  return this->fold(program, load(program, as), fold);
}

Tensor Reduction::fold_and_finish(Fold fold, DType as, DType dtype) const {
  const kernels::FoldKernel& kernel = kernels::fold_kernel(fold, as);
  const bool has_same_bits = dtype == kernel.result || (dtype == DType::kBool && as == dtype &&
                                                        kernel.result == DType::kUint8);
  if (!has_same_bits || !is_one_call(kernel, as) || options_.destination.target() != nullptr) {
    return finish(this->fold(fold, as), dtype);
  }
  return fold_in_one_call(kernel, shape_.result, dtype);
}

Tensor Reduction::finish(const Tensor& folded, DType dtype) const {
  Tensor result = folded.with_layout(contiguous_layout(shape_.result));
  if (const ValueType type = {dtype}; result.type() != type) result = copy_as(result, type);
  if (options_.destination.target() != nullptr) result = deliver(result, options_.destination);
  return result;
}

Tensor Reduction::constant(const Scalar& value, DType dtype) const {
  const Tensor result = Tensor::allocate(shape_.result, {dtype}, input_.device());
  write_elements(result, value);
  return deliver(result, options_.destination);
}

}  // namespace tensorlane
