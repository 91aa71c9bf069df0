#pragma once

#include <type_traits>

#include "kernels/op_table.h"

namespace tensorlane::kernels::functors {

struct Eq : Signless {
  template <class V>
  HWY_INLINE auto operator()(V a, V b) const {
    return hn::Eq(a, b);
  }
  template <class T>
  HWY_INLINE auto operator()(ComplexVec<T> a, ComplexVec<T> b) const {
    return hn::And(hn::Eq(a.re, b.re), hn::Eq(a.im, b.im));
  }
};

struct Ne : Signless {
  template <class V>
  HWY_INLINE auto operator()(V a, V b) const {
    return hn::Ne(a, b);
  }
  template <class T>
  HWY_INLINE auto operator()(ComplexVec<T> a, ComplexVec<T> b) const {
    return hn::Or(hn::Ne(a.re, b.re), hn::Ne(a.im, b.im));
  }
};

struct Lt {
  template <class V>
  HWY_INLINE auto operator()(V a, V b) const {
    return less(a, b);
  }
};

struct Le {
  template <class V>
  HWY_INLINE auto operator()(V a, V b) const {
    if constexpr (std::is_integral_v<hn::TFromV<V>> && sizeof(hn::TFromV<V>) == 8) {
      return hn::Not(less(b, a));
    } else {
      return hn::Le(a, b);
    }
  }
};

/// Runs the kernel of `Functor` with its operands exchanged, so that both ops share its code.
template <class Functor>
struct Mirrored {
  template <class T>
  static void run_steps(std::byte* out, const Source* sources, size_t steps) {
    const Source exchanged[] = {sources[1], sources[0]};
    Map<Functor, T, 2>::kKernel.run_steps(out, exchanged, steps);
  }

  template <class T>
    requires std::is_arithmetic_v<T>
  static constexpr Kernel kKernel = {run_steps<T>, Map<Functor, T, 2>::kKernel.step_log2, 2, 1};
};

using Gt = Mirrored<Lt>;
using Ge = Mirrored<Le>;

}  // namespace tensorlane::kernels::functors
