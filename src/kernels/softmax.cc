#include "kernels/softmax.h"

#include <algorithm>

#include "kernels/kernel.h"
#include "kernels/map.h"
#include "kernels/math/exp.h"
#include "types/element.h"

namespace tensorlane::kernels {
namespace {

/// Softmax's powers are scaled by 2 to this, which keeps all that matter out of the subnormals.
constexpr int kHeadroom = 64;

/// e^(value - largest) 2^kHeadroom. It has no slow path, since masked scores are common.
struct ScaledExpStages {
  template <class T>
  struct Scaled {
    Vec<T> value;
    Vec<T> scale;
  };

  template <class T>
  static HWY_INLINE auto start(Vec<T> value, Vec<T> largest) {
    constexpr T kGivesZero = math::by_type<T>(-104.0F, -746.0);
    const Vec<T> difference = value - largest;
    const auto reduction = math::detail::reduce_exp<T, math::kExponentBias<T> + kHeadroom>(
        pseudo_max(difference, constant<kGivesZero>()));
    const Vec<T> scale =
        as<T>(hn::ShiftLeft<math::kMantissaBits<T>>(math::bits(reduction.rounded)));
    return Scaled<T>{reduction.head - reduction.tail,
                     hn::IfThenZeroElse(difference < constant<kGivesZero>(), scale)};
  }
  template <class T>
  static HWY_INLINE Vec<T> advance(const Scaled<T>& reduced, Vec<T> /*value*/, Vec<T> /*largest*/) {
    return math::detail::exp_near_zero(reduced.value) * reduced.scale;
  }
};

struct RemoveHeadroom : Costly {
  template <class V, class T = hn::TFromV<V>>
  HWY_INLINE V operator()(V sum) const {
    return sum * constant<T(0.5) / (uint64_t{1} << (kHeadroom - 1))>();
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
    // The next row then overwrites what went too far.
    const bool may_run_over = along_ && out != rows.data && rows.length * size >= kStepBytes;
    for (size_t row = 0; row < rows.count; ++row, out += rows.stride) {
      if (along_) repeat_element(repeated, values + row * size, size);
      const Source sources[] = {{rows.row(row), size},
                                along_ ? Source{repeated, 0} : Source{values, size}};
      if (may_run_over && row + 1 < rows.count) {
        kernel.run_padded(out, sources, rows.length);
      } else {
        kernel.run(out, sources, rows.length);
      }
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
  lines.combine(dtype == DType::kFloat32 ? math::kStagedBinaryKernel<ScaledExpStages, float>
                                         : math::kStagedBinaryKernel<ScaledExpStages, double>,
                out, rows, largest);
  lines.fold(Fold::kSum, sums, written);

  const Source sum = {sums, itemsize(dtype)};
  if (kind == SoftmaxKind::kPlain) {
    op_kernel(Op::kReciprocal, dtype).run_padded(sums, &sum, lines.count(rows));
    return lines.combine(op_kernel(Op::kMul, dtype), out, written, sums);
  }
  const Kernel& unscale = dtype == DType::kFloat32 ? Map<RemoveHeadroom, float, 1>::kKernel
                                                   : Map<RemoveHeadroom, double, 1>::kKernel;
  unscale.run_padded(sums, &sum, lines.count(rows));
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
