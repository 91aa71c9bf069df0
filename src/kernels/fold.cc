#include "kernels/fold.h"

#include <bit>
#include <cstring>

#include "kernels/copy.h"
#include "kernels/dots.h"
#include "kernels/folder.h"
#include "kernels/functors/arithmetic.h"
#include "kernels/functors/selection.h"
#include "kernels/long_rows.h"

namespace tensorlane::kernels {
namespace {

using Complex64 = std::complex<float>;
using Complex128 = std::complex<double>;

template <class From, class T = From>
constexpr const FoldKernel& kSum = Folder<Op::kAdd, functors::Add, From, T>::kKernel;

template <class T>
constexpr const FoldKernel& kSumOfSquares =
    Folder<Op::kAdd, functors::Add, T, T, Term::kSquare>::kKernel;

template <class T>
constexpr const FoldKernel& kDeviations =
    Folder<Op::kAdd, functors::Add, T, std::complex<T>, Term::kDeviation>::kKernel;

template <class T>
constexpr const FoldKernel& kProduct = Folder<Op::kMul, functors::Mul, T, T>::kKernel;

/// A kernel that gives long rows to `kQuick`, which may return false to hand them back.
template <const FoldKernel& kGeneral, auto kQuick>
constexpr FoldKernel kWithLongRows = [] {
  FoldKernel kernel = kGeneral;
  kernel.along = [](std::byte* out, const Rows& rows) {
    if (rows.length * itemsize(kGeneral.source) >= kLongRowBytes) {
      if constexpr (std::is_void_v<decltype(kQuick(out, rows))>) {
        return kQuick(out, rows);
      } else if (kQuick(out, rows)) {
        return;
      }
    }
    kGeneral.along(out, rows);
  };
  return kernel;
}();

/// For rows that all pair with the same one, as in the distances of embeddings to a query.
template <Term kTerm, class T>
bool try_against_one_row(std::byte* out, const Rows& rows) {
  const bool is_first_fixed = rows.stride == 0;
  if ((!is_first_fixed && rows.other_stride != 0) || rows.count <= kSpareDots ||
      rows.length % kOctet != 0 || rows.length > kMaxDotLength) {
    return false;
  }
  const Rows others = {rows.others, rows.other_stride, rows.count, rows.length};
  alignas(kStepBytes) std::byte sums[kMaxAcrossBytes + kStepBytes];
  std::memset(sums, 0, (rows.count + kSpareDots) * sizeof(T));
  add_dots<PairOf<kTerm>, T, T>(sums, is_first_fixed ? others : rows,
                                is_first_fixed ? rows.data : rows.others);
  copy_short(out, sums, rows.count * sizeof(T));
  return true;
}

template <Term kTerm, class T>
constexpr const FoldKernel& kPaired =
    kWithLongRows<Folder<Op::kAdd, functors::Add, T, T, kTerm>::kKernel,
                  try_against_one_row<kTerm, T>>;

template <Term kTerm>
const FoldKernel& paired_kernel(DType dtype) {
  return dtype == DType::kFloat64 ? kPaired<kTerm, double> : kPaired<kTerm, float>;
}

const FoldKernel& sum_kernel(DType dtype) {
  switch (dtype) {
    case DType::kBool:
    case DType::kUint8: return kWithLongRows<kSum<uint8_t, int32_t>, sum_uint8_along>;
    case DType::kInt8:
    case DType::kInt16: return kSum<int16_t, int32_t>;
    case DType::kUint16:
    case DType::kInt32: return kWithLongRows<kSum<int32_t, int64_t>, sum_int32_along>;
    case DType::kUint32:
    case DType::kUint64:
    case DType::kInt64: return kSum<int64_t>;
    case DType::kFloat16: return kSum<Float16, float>;
    case DType::kBfloat16: return kSum<Bfloat16, float>;
    case DType::kFloat32: return kSum<float>;
    case DType::kFloat64: return kSum<double>;
    case DType::kComplex64: return kSum<Complex64>;
    default: return kSum<Complex128>;
  }
}

const FoldKernel& product_kernel(DType dtype) {
  switch (compute_dtype(dtype)) {
    case DType::kFloat32: return kProduct<float>;
    case DType::kFloat64: return kProduct<double>;
    case DType::kComplex64: return kProduct<Complex64>;
    case DType::kComplex128: return kProduct<Complex128>;
    default: return kProduct<uint64_t>;
  }
}

template <Op kMerge, class Merge>
const FoldKernel& extreme_kernel(DType dtype) {
  constexpr bool kLargest = kMerge == Op::kMaximum;
  switch (dtype) {
    case DType::kBool:
      return kWithLongRows<Folder<kMerge, Merge, uint8_t, uint8_t>::kKernel,
                           find_bool_along<kLargest>>;
    case DType::kUint8: return Folder<kMerge, Merge, uint8_t, uint8_t>::kKernel;
    case DType::kInt8:
    case DType::kInt16: return Folder<kMerge, Merge, int16_t, int16_t>::kKernel;
    case DType::kUint16: return Folder<kMerge, Merge, uint16_t, uint16_t>::kKernel;
    case DType::kInt32: return Folder<kMerge, Merge, int32_t, int32_t>::kKernel;
    case DType::kUint32:
    case DType::kInt64: return Folder<kMerge, Merge, int64_t, int64_t>::kKernel;
    case DType::kUint64: return Folder<kMerge, Merge, uint64_t, uint64_t>::kKernel;
    case DType::kFloat64:
      return kWithLongRows<Folder<kMerge, Merge, double, double>::kKernel,
                           try_extremes_along<double, kLargest>>;
    default:
      return kWithLongRows<Folder<kMerge, Merge, float, float>::kKernel,
                           try_extremes_along<float, kLargest>>;
  }
}

/// `results[i] = merge(results[i], others[i])`.
void merge_into(const FoldKernel& kernel, std::byte* results, const std::byte* others,
                size_t count) {
  const Source sources[] = {{results, itemsize(kernel.result)}, {others, itemsize(kernel.result)}};
  op_kernel(kernel.merge, kernel.result).run(results, sources, count);
}

void across_pairwise(const FoldKernel& kernel, std::byte* out, const Rows& rows) {
  const size_t few_rows = shares_cache_sets(rows.stride) ? kCacheWays : 16;
  if (rows.count <= few_rows) return kernel.across_few(out, rows);
  const size_t half = std::bit_floor(rows.count - 1);
  alignas(kStepBytes) std::byte rest[kMaxAcrossBytes + kStepBytes];
  across_pairwise(kernel, out, {rows.data, rows.stride, half, rows.length, rows.centers});
  across_pairwise(kernel, rest,
                  {rows.row(half), rows.stride, rows.count - half, rows.length, rows.centers});
  merge_into(kernel, out, rest, rows.length);
}

}  // namespace

void FoldKernel::across(std::byte* out, const Rows& rows) const {
  // Short rows without gaps are taken `group` at a time as one long row, which is then halved.
  const size_t row_bytes = rows.length * itemsize(result);
  const size_t group = std::bit_floor(std::min(kMaxAcrossBytes / row_bytes, rows.count / 8));
  const bool is_dense = rows.stride == static_cast<ptrdiff_t>(rows.length * itemsize(source));
  if (!is_dense || group < 4) return across_pairwise(*this, out, rows);

  alignas(kStepBytes) std::byte centers[kMaxAcrossBytes / 2 + kStepBytes];
  if (rows.centers != nullptr) {
    const auto size = static_cast<ptrdiff_t>(itemsize(source));
    copy_plane({centers, rows.stride, size}, {rows.centers, 0, size}, group, rows.length,
               itemsize(source));
  }
  alignas(kStepBytes) std::byte joined[kMaxAcrossBytes + kStepBytes];
  const auto stride = rows.stride * static_cast<ptrdiff_t>(group);
  across_pairwise(*this, joined,
                  {rows.data, stride, rows.count / group, rows.length * group, centers});
  if (const size_t left = rows.count % group; left != 0) {
    alignas(kStepBytes) std::byte rest[kMaxAcrossBytes + kStepBytes];
    across_few(rest, {rows.row(rows.count - left), 0, 1, rows.length * left, centers});
    merge_into(*this, joined, rest, rows.length * left);
  }
  for (size_t half = group / 2; half != 0; half /= 2) {
    merge_into(*this, joined, joined + half * row_bytes, half * rows.length);
  }
  copy_short(out, joined, row_bytes);
}

const FoldKernel& fold_kernel(Fold fold, DType dtype) {
  switch (fold) {
    case Fold::kSum: return sum_kernel(dtype);
    case Fold::kDeviations:
      return dtype == DType::kFloat64 ? kDeviations<double> : kDeviations<float>;
    case Fold::kSumOfSquares:
      return dtype == DType::kFloat64 ? kSumOfSquares<double> : kSumOfSquares<float>;
    case Fold::kSumOfProducts: return paired_kernel<Term::kProduct>(dtype);
    case Fold::kSquaredDistance: return paired_kernel<Term::kSquaredDifference>(dtype);
    case Fold::kProduct: return product_kernel(dtype);
    case Fold::kMax: return extreme_kernel<Op::kMaximum, functors::Maximum>(dtype);
    default: return extreme_kernel<Op::kMinimum, functors::Minimum>(dtype);
  }
}

}  // namespace tensorlane::kernels
