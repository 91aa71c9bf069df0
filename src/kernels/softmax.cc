#include "kernels/softmax.h"

#include <algorithm>

#include "kernels/kernel.h"
#include "kernels/map.h"
#include "kernels/math/exp.h"
#include "types/element.h"

namespace tensorlane::kernels {
namespace {

/// e^(value - largest). Masked scores are common, so those that give zero skip exp's slow path.
struct ExpBelow {
  template <class V, class T = hn::TFromV<V>>
  HWY_INLINE V operator()(V value, V largest) const {
    constexpr T kGivesZero = math::by_type<T>(-104.0F, -746.0);
    const V difference = value - largest;
    const Mask<T> is_zero = difference < constant<kGivesZero>();
    return hn::IfThenZeroElse(is_zero, math::exp<T>(hn::IfThenZeroElse(is_zero, difference)));
  }
};

/// The lines of a block, and one value for each.
class Lines {
 public:
  Lines(DType dtype, bool along) : dtype_(dtype), along_(along) {}

  size_t count(const Rows& rows) const { return along_ ? rows.count : rows.length; }

  void fold(Fold fold, std::byte* results, const Rows& rows) const {
    const FoldKernel& kernel = fold_kernel(fold, dtype_);
    along_ ? kernel.along(results, rows) : kernel.across(results, rows);
  }

  /// `out = kernel(rows, the value of each line)`.
  void combine(const Kernel& kernel, std::byte* out, const Rows& rows,
               const std::byte* values) const {
    const size_t size = itemsize(dtype_);
    alignas(kVectorBytes) std::byte repeated[kStepBytes];
    for (size_t row = 0; row < rows.count; ++row, out += rows.stride) {
      if (along_) repeat_element(repeated, values + row * size, size);
      const Source sources[] = {{rows.row(row), size},
                                along_ ? Source{repeated, 0} : Source{values, size}};
      kernel.run(out, sources, rows.length);
    }
  }

 private:
  DType dtype_;
  bool along_;
};

void softmax_block(SoftmaxKind kind, DType dtype, bool along, std::byte* out, const Rows& rows) {
  const Lines lines(dtype, along);
  const Rows written = {out, rows.stride, rows.count, rows.length};
  alignas(kStepBytes) std::byte largest[kMaxAcrossBytes + kStepBytes];
  alignas(kStepBytes) std::byte sums[kMaxAcrossBytes + kStepBytes];
  lines.fold(Fold::kMax, largest, rows);
  lines.combine(dtype == DType::kFloat32 ? Map<ExpBelow, float, 2>::kKernel
                                         : Map<ExpBelow, double, 2>::kKernel,
                out, rows, largest);
  lines.fold(Fold::kSum, sums, written);

  const Source sum = {sums, itemsize(dtype)};
  if (kind == SoftmaxKind::kPlain) {
    op_kernel(Op::kReciprocal, dtype).run_padded(sums, &sum, lines.count(rows));
    return lines.combine(op_kernel(Op::kMul, dtype), out, written, sums);
  }
  // Subtracting both at once would lose the logarithm beside a large maximum.
  op_kernel(Op::kLog, dtype).run_padded(sums, &sum, lines.count(rows));
  lines.combine(op_kernel(Op::kSub, dtype), out, rows, largest);
  lines.combine(op_kernel(Op::kSub, dtype), out, written, sums);
}

}  // namespace

void softmax_along(SoftmaxKind kind, DType dtype, std::byte* out, const Rows& rows) {
  constexpr size_t kBlockElements = 2048;
  const size_t together =
      std::clamp<size_t>(kBlockElements / rows.length, 1, kMaxAcrossBytes / sizeof(double));
  for (size_t row = 0; row < rows.count; row += together) {
    softmax_block(kind, dtype, true, out + (rows.row(row) - rows.data),
                  {rows.row(row), rows.stride, std::min(together, rows.count - row), rows.length});
  }
}

void softmax_across(SoftmaxKind kind, DType dtype, std::byte* out, const Rows& rows) {
  softmax_block(kind, dtype, false, out, rows);
}

}  // namespace tensorlane::kernels
