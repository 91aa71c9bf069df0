// The steps from which the reducing ops are made.
#pragma once

#include "exec/fold_pass.h"
#include "ops/reduce.h"
#include "schema/reduction.h"

namespace tensorlane {

/// One call's input and dims. It borrows the input and the options.
class Reduction {
 public:
  Reduction(const Tensor& input, const ReduceOptions& options);

  /// The input's dtype, after the cast that the options ask for.
  DType dtype() const { return options_.dtype.value_or(input_.dtype()); }

  /// How many elements each result combines.
  int64_t count() const { return count_elements(shape_.reduced_sizes); }

  /// Whether there are elements to combine. If not, finish with `constant`.
  bool has_data() const { return input_.has_data(); }

  /// Throws if each result would combine no elements.
  void require_elements() const;

  /// Computes a recorded input, for an op that will read it more than once.
  void store_input() const { input_.data(); }

  /// Adds the input to a program, cast to `dtype()` and then to `as`.
  Program::Value load(Program& program, DType as) const;

  /// Folds a value, into a tensor that broadcasts against the input and may have a wider dtype.
  Tensor fold(Program& program, Program::Value value, Fold fold,
              const std::byte* centers = nullptr) const;
  Tensor fold(Fold fold, DType as) const;

  /// Gives folded values the result's shape and dtype, and stores them in the destination.
  Tensor finish(const Tensor& folded, DType dtype) const;

  /// Both steps for a plain fold of the input.
  Tensor fold_and_finish(Fold fold, DType as, DType dtype) const;

  Tensor constant(const Scalar& value, DType dtype) const;

 private:
  /// A small input whose rows are the lines needs no planner.
  bool is_one_call(const kernels::FoldKernel& kernel, DType as) const;
  Tensor fold_in_one_call(const kernels::FoldKernel& kernel, const Dims& shape, DType dtype) const;

  const Tensor& input_;
  const ReduceOptions& options_;
  ReducedShape shape_;
};

}  // namespace tensorlane
