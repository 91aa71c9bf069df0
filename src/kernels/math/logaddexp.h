// log(e^x + e^y) without overflow.
#pragma once

#include "kernels/math/coefficients.h"
#include "kernels/math/exp.h"
#include "kernels/math/lanes.h"

namespace tensorlane::kernels::math {

/// The smaller term is dropped once its share would be subnormal.
struct LogaddexpStages {
  template <class T>
  static HWY_INLINE Vec<T> gap(Vec<T> x, Vec<T> y) {
    return pseudo_min(x, y) - pseudo_max(x, y);
  }
  template <class T>
  static HWY_INLINE auto start(Vec<T> x, Vec<T> y) {
    return ExpStages::start(gap(x, y));
  }
  template <class T>
  static HWY_INLINE Vec<T> advance(const ExpStages::Reduced<T>& reduced, Vec<T> x, Vec<T> y) {
    // The gap between equal infinities is NaN, which fails this test and leaves the larger.
    const Mask<T> matters = gap(x, y) > constant<-detail::kExpNormalLimit<T>>();
    const Vec<T> ratio = hn::IfThenElseZero(matters, ExpStages::advance(reduced, x));

    // The ratio is in [0, 1], where log(1 + ratio) = 2 atanh(u/2) needs no reduction.
    return (ratio + ratio) / (ratio + constant<T(2)>());
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(Vec<T> u, Vec<T> x, Vec<T> y) {
    // The larger passes on only a NaN in x. A lane of set bits is a NaN.
    return hn::Or(pseudo_max(x, y) + odd_series<kLogWide<T>>(u),
                  hn::VecFromMask(Tag<T>(), hn::IsNaN(y)));
  }
};

}  // namespace tensorlane::kernels::math
