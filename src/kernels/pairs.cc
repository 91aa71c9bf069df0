// Sums, differences and products of floats are bound by their stores, so two in one loop take
// about the time of one.
#include <algorithm>

#include "kernels/functors/arithmetic.h"

namespace tensorlane::kernels {
namespace {

using functors::Add;
using functors::Mul;
using functors::Sub;

struct SubtractedFrom {
  template <class V>
  HWY_INLINE V operator()(V a, V b) const {
    return Sub()(b, a);
  }
};

template <class Inner, class Outer>
struct Both : Hottest {
  template <class V>
  HWY_INLINE V operator()(V a, V b, V c) const {
    return Outer()(Inner()(a, b), c);
  }
};

constexpr std::array kPairedOps = {Op::kAdd, Op::kMul, Op::kSub};
constexpr size_t kSub = 2;

/// By the outer op, with the reversed subtraction last.
template <class T, class Inner>
constexpr std::array kWithInner = {
    Map<Both<Inner, Add>, T, 3>::kKernel, Map<Both<Inner, Mul>, T, 3>::kKernel,
    Map<Both<Inner, Sub>, T, 3>::kKernel, Map<Both<Inner, SubtractedFrom>, T, 3>::kKernel};

template <class T>
constexpr std::array kPairs = {kWithInner<T, Add>, kWithInner<T, Mul>, kWithInner<T, Sub>};

size_t position_of(const Kernel& kernel, DType dtype) {
  const auto is_it = [&](Op op) { return &op_kernel(op, dtype) == &kernel; };
  return static_cast<size_t>(std::ranges::find_if(kPairedOps, is_it) - kPairedOps.begin());
}

}  // namespace

Pair pair_kernel(const Kernel& inner, const Kernel& outer, bool feeds_second, bool repeats_first) {
  const bool is_single = inner.out_itemsize == sizeof(float);
  const DType dtype = is_single ? DType::kFloat32 : DType::kFloat64;
  const size_t first = position_of(inner, dtype);
  const size_t second = position_of(outer, dtype);
  if (first == kPairedOps.size() || second == kPairedOps.size()) return {};
  const auto& row = (is_single ? kPairs<float> : kPairs<double>)[first];
  return {&row[second == kSub && feeds_second ? second + 1 : second],
          repeats_first && first != kSub};
}

}  // namespace tensorlane::kernels
