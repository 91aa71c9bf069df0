// log(e^x + e^y) without overflow.
#pragma once

#include "kernels/math/coefficients.h"
#include "kernels/math/exp.h"
#include "kernels/math/lanes.h"

namespace tensorlane::kernels::math {

/// The smaller term is dropped once its share would be subnormal.
template <class T>
HWY_INLINE Vec<T> logaddexp(Vec<T> x, Vec<T> y) {
  const Vec<T> larger = pseudo_max(x, y);
  const Vec<T> gap = pseudo_min(x, y) - larger;

  // The gap between equal infinities is NaN, which fails this test and leaves `larger`.
  const Mask<T> matters = gap > constant<-detail::kExpNormalLimit<T>>();
  const Vec<T> ratio = hn::IfThenElseZero(matters, detail::exp_normal(gap));

  // The ratio is in [0, 1], where log(1 + ratio) = 2 atanh(u/2) needs no reduction.
  const Vec<T> u = (ratio + ratio) / (ratio + constant<T(2)>());
  const Vec<T> result = larger + odd_series<kLogWide<T>>(u);

  // `larger` passes on only a NaN in x. A lane of set bits is a NaN.
  return hn::Or(result, hn::VecFromMask(Tag<T>(), hn::IsNaN(y)));
}

}  // namespace tensorlane::kernels::math
