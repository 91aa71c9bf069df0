// Long functions, cut into three stages that a loop runs on three successive vectors at once.
//
// Each instruction of a polynomial waits for the one before it, and a processor has room for too
// few waiting instructions to reach the next vector's. Stages give it independent work. Unrolling
// does not, since the compilers put each vector's instructions back together.
//
// A class of stages has `start(x, others...)`, `advance(started, x)` and `finish(advanced, x)`.
#pragma once

#include <bit>

#include "kernels/bytes.h"
#include "kernels/kernel.h"

namespace tensorlane::kernels::math {

template <class Stages, class V>
HWY_INLINE V all_stages(V x) {
  return Stages::finish(Stages::advance(Stages::start(x), x), x);
}

/// The first two stages also run on zeros, and on two vectors of the padding after the span.
template <class Stages, class T, size_t kArity>
void run_in_stages(std::byte* out, const Source* given, size_t steps) {
  Source first = given[0];
  Source last = given[kArity - 1];
  const auto start = [&](Vec<T> x) TENSORLANE_INLINE_LAMBDA {
    if constexpr (kArity == 1) {
      return Stages::start(x);
    } else {
      return Stages::start(x, load_bytes<T>(last.data));
    }
  };
  Vec<T> newer = hn::Zero(Tag<T>());
  Vec<T> older = newer;
  decltype(start(newer)) started{};
  decltype(Stages::advance(started, newer)) advanced{};
  HWY_UNROLL(1)
  for (ptrdiff_t step = -2; step < static_cast<ptrdiff_t>(steps); ++step) {
    if (HWY_LIKELY(step >= 0)) {
      store_bytes(Stages::finish(advanced, older), out + step * kVectorBytes);
    }
    advanced = Stages::advance(started, newer);
    older = newer;
    newer = load_bytes<T>(first.data);
    started = start(newer);
    first.data += first.stride * kLanes<T>;
    last.data += last.stride * kLanes<T>;
  }
}

template <class Stages, class T, size_t kArity = 1>
inline constexpr Kernel kStagedKernel = {run_in_stages<Stages, T, kArity>,
                                         std::countr_zero(kLanes<T>), kArity, sizeof(T)};

}  // namespace tensorlane::kernels::math
