// Turns a functor on vectors into a kernel.
#pragma once

#include <array>
#include <bit>
#include <complex>
#include <type_traits>
#include <utility>

#include "kernels/bytes.h"
#include "kernels/intrinsics.h"
#include "kernels/kernel.h"

namespace tensorlane::kernels {

/// A vector's worth of elements of type `T`, as functors take them.
template <class T>
struct Group {
  using Type = Vec<T>;
  static constexpr size_t kCount = kLanes<T>;
  static HWY_INLINE Type read(const std::byte* from) { return load_bytes<T>(from); }
};

template <class T>
struct Group<std::complex<T>> {
  using Type = ComplexVec<T>;
  static constexpr size_t kCount = kLanes<T>;
  static HWY_INLINE Type read(const std::byte* from) {
    const Vec<T> low = load_bytes<T>(from);
    const Vec<T> high = load_bytes<T>(from + kVectorBytes);
    return {hn::ConcatEven(Tag<T>(), high, low), hn::ConcatOdd(Tag<T>(), high, low)};
  }
};

/// Packs vectors of signed lanes into lanes of half the size. The values must fit.
template <class T, size_t N>
HWY_INLINE auto halve_lanes(const std::array<Vec<T>, N>& wide) {
  using Narrow = hwy::MakeNarrow<T>;
  std::array<Vec<Narrow>, (N + 1) / 2> narrow;
  for (size_t i = 0; i < narrow.size(); ++i) {
    const Vec<T> low = wide[2 * i];
    const Vec<T> high = wide[std::min(2 * i + 1, N - 1)];
    if constexpr (sizeof(T) == 8) {
      narrow[i] = hn::ConcatEven(Tag<Narrow>(), as<Narrow>(high), as<Narrow>(low));
    } else {
      narrow[i] = hn::OrderedDemote2To(Tag<Narrow>(), low, high);
    }
  }
  return narrow;
}

/// Stores the first `kCount` lanes, each all ones or all zeros, as bools.
template <size_t kCount, class T, size_t N>
HWY_INLINE void write_bools(const std::array<Vec<T>, N>& masks, std::byte* to) {
  if constexpr (sizeof(T) == 1) {
    for (size_t i = 0; i < N; ++i) {
      store_bytes<std::min(kCount, kVectorBytes)>(hn::Abs(masks[i]), to + i * kVectorBytes);
    }
  } else {
    write_bools<kCount, hwy::MakeNarrow<T>>(halve_lanes<T>(masks), to);
  }
}

/// How one step's results, of whichever type a functor returns, are stored.
template <class Result>
struct Output;

template <class T, size_t kCount>
struct Output<hn::Vec128<T, kCount>> {
  static constexpr size_t kItemsize = sizeof(T);

  template <size_t kGroups, class Compute>
  static HWY_INLINE void write(std::byte* to, Compute compute) {
    for (size_t i = 0; i < kGroups; ++i) store_bytes(compute(i), to + i * kVectorBytes);
  }
};

template <class T>
struct Output<ComplexVec<T>> {
  static constexpr size_t kItemsize = 2 * sizeof(T);

  template <size_t kGroups, class Compute>
  static HWY_INLINE void write(std::byte* to, Compute compute) {
    for (size_t i = 0; i < kGroups; ++i, to += 2 * kVectorBytes) {
      const ComplexVec<T> value = compute(i);
      store_bytes(hn::InterleaveLower(Tag<T>(), value.re, value.im), to);
      store_bytes(hn::InterleaveUpper(Tag<T>(), value.re, value.im), to + kVectorBytes);
    }
  }
};

template <class T, size_t kCount>
struct Output<hn::Mask128<T, kCount>> {
  static constexpr size_t kItemsize = 1;

  template <size_t kGroups, class Compute>
  static HWY_INLINE void write(std::byte* to, Compute compute) {
    using Signed = hwy::MakeSigned<T>;
    std::array<Vec<Signed>, kGroups> masks;
    for (size_t i = 0; i < kGroups; ++i) {
      masks[i] = as<Signed>(hn::VecFromMask(Tag<T>(), compute(i)));
    }
    write_bools<kGroups * kCount, Signed>(masks, to);
  }
};

/// A functor that derives from this is long enough that unrolling it would only add code.
struct Costly {};

/// A functor that derives from this is short, but waits for the divider.
struct Divides {};

/// A functor that derives from this gives the same bits for signed and unsigned integers.
struct Signless {};

/// A functor that derives from this is so short and common that it gets a second loop, which keeps
/// all operands after the first in registers when they are repeated values. With two operands of
/// float32, it also gets one over rows.
struct Hot {};

/// The kernel that applies `Functor` to `kArity` operands of type `T`.
template <class Functor, class T, size_t kArity>
class Map {
  using Input = Group<T>;
  static constexpr size_t kGroupBytes = Input::kCount * sizeof(T);

  template <size_t... kIndex>
  static HWY_INLINE auto apply(const std::array<Source, kArity>& sources, size_t group,
                               std::index_sequence<kIndex...> /*operands*/) {
    return Functor()(Input::read(sources[kIndex].data + group * kGroupBytes)...);
  }

  using Operands = std::make_index_sequence<kArity>;
  using Out = Output<decltype(apply({}, 0, Operands()))>;

  static constexpr size_t kWidestGroup = Input::kCount * std::max(sizeof(T), Out::kItemsize);
  static constexpr size_t kGroups =
      std::is_base_of_v<Costly, Functor> ? 1 : kStepBytes / kWidestGroup;
  static constexpr size_t kStep = kGroups * Input::kCount;
  static constexpr uint8_t kCost = std::is_base_of_v<Costly, Functor>    ? kTranscendentalCost
                                   : std::is_base_of_v<Divides, Functor> ? kDivisionCost
                                                                         : 1;

  template <class... Fixed>
  static HWY_INLINE void run_with_fixed(std::byte* out, const std::byte* first, size_t steps,
                                        Fixed... fixed) {
    for (; steps != 0; --steps, first += kStep * sizeof(T), out += kStep * Out::kItemsize) {
      Out::template write<kGroups>(out, [&](size_t group) TENSORLANE_INLINE_LAMBDA {
        return Functor()(Input::read(first + group * kGroupBytes), fixed...);
      });
    }
  }

  static void run_steps(std::byte* out, const Source* given, size_t steps) {
    if constexpr (std::is_base_of_v<Hot, Functor> && std::is_arithmetic_v<T>) {
      if (given[0].stride != 0 && given[1].stride == 0 && given[kArity - 1].stride == 0) {
        const auto second = Input::read(given[1].data);
        if constexpr (kArity == 2) {
          return run_with_fixed(out, given[0].data, steps, second);
        } else {
          return run_with_fixed(out, given[0].data, steps, second, Input::read(given[2].data));
        }
      }
    }
    std::array<Source, kArity> sources;
    for (size_t i = 0; i < kArity; ++i) sources[i] = given[i];
    for (; steps != 0; --steps, out += kStep * Out::kItemsize) {
      const auto compute = [&](size_t group) TENSORLANE_INLINE_LAMBDA {
        return apply(sources, group, Operands());
      };
      Out::template write<kGroups>(out, compute);
      for (Source& source : sources) source.data += source.stride * kStep;
    }
  }

  static void run_rows(const RowsWithValues& given) {
    RowsWithValues work = given;
    const size_t last = work.length * sizeof(T) - kStepBytes;
    for (; work.count != 0; --work.count) {
      const Vec<T> value = as<T>(load_repeated<sizeof(T)>(work.values));
      // The last step may overlap the one before it, so it is read before that is written.
      std::array<Vec<T>, kGroups> tail;
      for (size_t i = 0; i < kGroups; ++i) {
        tail[i] = Functor()(Input::read(work.rows + last + i * kGroupBytes), value);
      }
      run_with_fixed(work.out, work.rows, (last + kStepBytes - 1) / kStepBytes, value);
      Out::template write<kGroups>(work.out + last, [&](size_t i) { return tail[i]; });
      work.out += work.out_stride;
      work.rows += work.row_stride;
      work.values += work.value_stride;
    }
  }

 public:
  static constexpr Kernel kKernel = [] {
    Kernel kernel = {run_steps, std::countr_zero(kStep), kArity, Out::kItemsize, kCost};
    if constexpr (std::is_base_of_v<Hot, Functor> && std::is_same_v<T, float> && kArity == 2) {
      kernel.run_rows = run_rows;
    }
    return kernel;
  }();
};

}  // namespace tensorlane::kernels
