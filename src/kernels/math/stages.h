// Long functions, cut into stages that each run over a block of vectors before the next starts.
//
// Each instruction of a polynomial waits for the one before it, and a processor has room for too
// few waiting instructions to reach the next vector's. A short loop gives it independent work, and
// keeps its constants in registers.
//
// A class of stages has these, each of which takes the function's operands last:
// - `start()`, `advance(started)` and perhaps `finish(advanced)`, which do not branch;
// - if those are right only for ordinary operands, `unusual(started)`, a mask of the others, and
//   `repair(result, started)`, which leaves the bits of ordinary lanes as they are.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/bytes.h"
#include "kernels/kernel.h"
#include "kernels/math/lanes.h"

namespace tensorlane::kernels::math {

template <class Stages, class V, class... Others>
HWY_INLINE V all_stages(V x, Others... others) {
  const auto started = Stages::start(x, others...);
  const auto advanced = Stages::advance(started, x, others...);
  V result;
  if constexpr (requires { Stages::finish(advanced, x, others...); }) {
    result = Stages::finish(advanced, x, others...);
  } else {
    result = advanced;
  }
  if constexpr (requires { Stages::unusual(started, x, others...); }) {
    if (HWY_UNLIKELY(any<int32_t>(Stages::unusual(started, x, others...)))) {
      return Stages::repair(result, started, x, others...);
    }
  }
  return result;
}

template <class Stages, class T, class... Others>
class StagedMap {
  using V = Vec<T>;
  using Started = decltype(Stages::start(V(), Others()...));
  using Advanced = decltype(Stages::advance(Started(), V(), Others()...));

  // A block of only a few vectors would be slow, so the last takes those in.
  static constexpr size_t kBlock = 32;
  static constexpr size_t kLongestBlock = 40;
  static constexpr size_t kLast = sizeof...(Others);
  static constexpr bool kFinishes = requires { Stages::finish(Advanced(), V(), Others()...); };
  static constexpr bool kRepairs = requires { Stages::unusual(Started(), V(), Others()...); };

  /// Calls `visit(item, operands...)` for the first `count` items, and vectors of the sources.
  template <class Item, class Visit>
  static HWY_INLINE void for_each(Item* item, size_t count, Source first, Source last,
                                  Visit visit) {
    const Item* const end = item + count;
    HWY_UNROLL(1)
    do {
      visit(*item, load_bytes<T>(first.data), Others(load_bytes<T>(last.data))...);
      first.data += first.stride * kLanes<T>;
      last.data += last.stride * kLanes<T>;
    } while (++item != end);
  }

  static HWY_INLINE void run_block(std::byte* out, Source first, Source last, size_t count) {
    Started started[kLongestBlock];
    Vec<int32_t> unusual = zero<int32_t>();
    for_each(started, count, first, last, [&](Started& item, auto... x) TENSORLANE_INLINE_LAMBDA {
      const Started value = item = Stages::start(x...);
      if constexpr (kRepairs) {
        unusual = hn::Or(unusual, hn::VecFromMask(Tag<int32_t>(), Stages::unusual(value, x...)));
      }
    });

    // A repair needs the operands, which `out` may overwrite.
    const bool repairs = kRepairs && any_bit_set(unusual);
    V drafts[kLongestBlock];
    std::byte* next = repairs ? reinterpret_cast<std::byte*>(drafts) : out;
    const auto write = [&](V result) TENSORLANE_INLINE_LAMBDA {
      store_bytes(result, next);
      next += kVectorBytes;
    };
    Advanced advanced[kLongestBlock];
    Advanced* place = advanced;
    for_each(started, count, first, last, [&](Started item, auto... x) TENSORLANE_INLINE_LAMBDA {
      if constexpr (kFinishes) {
        *place++ = Stages::advance(item, x...);
      } else {
        write(Stages::advance(item, x...));
      }
    });
    if constexpr (kFinishes) {
      for_each(advanced, count, first, last,
               [&](Advanced item, auto... x)
                   TENSORLANE_INLINE_LAMBDA { write(Stages::finish(item, x...)); });
    }

    if constexpr (kRepairs) {
      if (HWY_LIKELY(!repairs)) return;
      next = out;
      const V* draft = drafts;
      for_each(started, count, first, last, [&](Started item, auto... x) TENSORLANE_INLINE_LAMBDA {
        const V result = *draft++;
        write(any<int32_t>(Stages::unusual(item, x...)) ? Stages::repair(result, item, x...)
                                                        : result);
      });
    }
  }

  static void run_steps(std::byte* out, const Source* given, size_t steps) {
    Source first = given[0];
    Source last = given[kLast];
    for (size_t count = 0; steps != 0; steps -= count, out += kBlock * kVectorBytes) {
      count = steps <= kLongestBlock ? steps : kBlock;
      run_block(out, first, last, count);
      first.data += first.stride * kLanes<T> * kBlock;
      last.data += last.stride * kLanes<T> * kBlock;
    }
  }

 public:
  static constexpr Kernel kKernel = {run_steps, std::countr_zero(kLanes<T>), kLast + 1, sizeof(T),
                                     kTranscendentalCost};
};

template <class Stages, class T>
inline constexpr Kernel kStagedKernel = StagedMap<Stages, T>::kKernel;

template <class Stages, class T>
inline constexpr Kernel kStagedBinaryKernel = StagedMap<Stages, T, Vec<T>>::kKernel;

}  // namespace tensorlane::kernels::math
