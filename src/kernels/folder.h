// Turns a binary functor into a fold kernel.
#pragma once

#include <array>
#include <cstring>
#include <limits>

#include "kernels/convert.h"
#include "kernels/fold.h"
#include "kernels/functors/arithmetic.h"
#include "kernels/map.h"

namespace tensorlane::kernels {

/// Applies `function` to vectors, or to each part of complex ones.
template <class Function, class V, class... Rest>
HWY_INLINE V for_each_part(Function function, V first, Rest... rest) {
  if constexpr (requires { first.re; }) {
    return {function(first.re, rest.re...), function(first.im, rest.im...)};
  } else {
    return function(first, rest...);
  }
}

/// The value that leaves the other operand of `kMerge` as it is.
template <Op kMerge, class T>
constexpr T identity() {
  using Limits = std::numeric_limits<T>;
  if constexpr (kMerge == Op::kMaximum) {
    return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  } else if constexpr (kMerge == Op::kMinimum) {
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  } else {
    return kMerge == Op::kMul ? 1 : 0;
  }
}

/// What an element contributes to a fold.
enum class Term : uint8_t { kValue, kSquare, kDeviation, kProduct, kSquaredDifference };

struct SquaredDifference {
  template <class V>
  HWY_INLINE V operator()(V a, V b) const {
    return (a - b) * (a - b);
  }
};

/// What computes a term of two elements.
template <Term kTerm>
using PairOf = std::conditional_t<kTerm == Term::kProduct, functors::Mul, SquaredDifference>;

/// Reads `From`, turns it into a term of type `T`, and combines those with `Merge`.
template <Op kMerge, class Merge, class From, class T, Term kTerm = Term::kValue>
class Folder {
  using V = typename Group<T>::Type;
  static constexpr size_t kGroupBytes = Group<T>::kCount * sizeof(T);

  // A step has several vectors, whose chains of additions overlap in the processor.
  using Step = std::array<V, kStepBytes / kGroupBytes>;
  static constexpr size_t kStepLength = kStepBytes / sizeof(T);
  static constexpr size_t kSourceBytes = kStepLength * sizeof(From);
  static constexpr size_t kRun = 16;
  static constexpr bool kIsPaired = kTerm == Term::kProduct || kTerm == Term::kSquaredDifference;

  static HWY_INLINE V neutral() {
    if constexpr (ComplexNumber<T>) {
      using Part = typename T::value_type;
      return {constant<identity<kMerge, Part>()>(), hn::Zero(Tag<Part>())};
    } else {
      return constant<identity<kMerge, T>()>();
    }
  }

  /// `second` is the address of the centers, or how far on from `from` the other operand lies.
  static HWY_INLINE Step read(const std::byte* from, uintptr_t second) {
    Step step;
    if constexpr (kTerm == Term::kDeviation) {
      for (size_t i = 0; i < step.size(); ++i) {
        const Vec<From> deviation =
            load_bytes<From>(from + i * kVectorBytes) -
            load_bytes<From>(reinterpret_cast<const std::byte*>(second) + i * kVectorBytes);
        step[i] = {deviation, deviation * deviation};
      }
    } else if constexpr (kIsPaired) {
      const auto* const other =
          reinterpret_cast<const std::byte*>(reinterpret_cast<uintptr_t>(from) + second);
      for (size_t i = 0; i < step.size(); ++i) {
        const V a = load_bytes<T>(from + i * kVectorBytes);
        const V b = load_bytes<T>(other + i * kVectorBytes);
        step[i] = PairOf<kTerm>()(a, b);
      }
    } else if constexpr (std::is_same_v<From, T>) {
      for (size_t i = 0; i < step.size(); ++i) step[i] = Group<T>::read(from + i * kGroupBytes);
    } else if constexpr (std::is_same_v<From, int32_t>) {
      const auto* const values = reinterpret_cast<const From*>(from);
      for (size_t i = 0; i < step.size(); ++i) step[i] = load_widened(values + i * kLanes<T>);
    } else {
      constexpr size_t kPerOctet = kOctet / kLanes<T>;
      for (size_t first = 0; first < step.size(); first += kPerOctet) {
        const auto octet = convert<T, From>(read_octet<From>(from));
        for (size_t i = 0; i < kPerOctet; ++i) step[first + i] = octet[i];
        from += kOctet * sizeof(From);
      }
    }
    if constexpr (kTerm == Term::kSquare) {
      for (V& value : step) value = value * value;
    }
    return step;
  }

  static HWY_INLINE Step fold_steps(const std::byte* from, ptrdiff_t stride, size_t count,
                                    uintptr_t second) {
    Step total;
    total.fill(neutral());
    HWY_UNROLL(1)
    for (; count != 0; --count, from += stride) {
      const Step step = read(from, second);
      for (size_t i = 0; i < step.size(); ++i) total[i] = Merge()(total[i], step[i]);
    }
    return total;
  }

  static HWY_INLINE V collapse(const Step& step) {
    if constexpr (std::tuple_size_v<Step> == 2) {
      return Merge()(step[0], step[1]);
    } else {
      return Merge()(Merge()(step[0], step[1]), Merge()(step[2], step[3]));
    }
  }

  static HWY_NOINLINE void fold_span(V& out, const std::byte* from, size_t steps,
                                     uintptr_t second) {
    V total = neutral();
    if (steps > kRun * kRun) {
      const size_t half = std::bit_floor(steps - 1);
      fold_span(total, from, half, second);
      fold_span(out, from + half * kSourceBytes, steps - half, second);
      out = Merge()(total, out);
      return;
    }
    HWY_UNROLL(1)
    for (size_t done = 0; done < steps; done += kRun, from += kRun * kSourceBytes) {
      total = Merge()(
          total, collapse(fold_steps(from, kSourceBytes, std::min(kRun, steps - done), second)));
    }
    out = total;
  }

  /// Folds the first `count` elements of a step.
  static HWY_INLINE V fold_tail(const std::byte* from, size_t count, uintptr_t second) {
    const std::byte* const masks = mask_of_first(count * sizeof(T));
    const auto select = [](auto mask, auto yes, auto no) {
      return hn::IfVecThenElse(mask, yes, no);
    };
    Step step = read(from, second);
    for (size_t i = 0; i < step.size(); ++i) {
      step[i] = for_each_part(select, Group<T>::read(masks + i * kGroupBytes), step[i], neutral());
    }
    return collapse(step);
  }

  template <int kShift = kVectorBytes / 2>
  static HWY_INLINE T fold_lanes(V value) {
    if constexpr (kShift >= kVectorBytes / Group<T>::kCount) {
      const auto rotate = [](auto v) {
        return hn::CombineShiftRightBytes<kShift>(hn::DFromV<decltype(v)>(), v, v);
      };
      return fold_lanes<kShift / 2>(Merge()(value, for_each_part(rotate, value)));
    } else if constexpr (ComplexNumber<T>) {
      return {hn::GetLane(value.re), hn::GetLane(value.im)};
    } else {
      return hn::GetLane(value);
    }
  }

  static void along(std::byte* out, const Rows& given) {
    const Rows rows = given;
    const size_t steps = rows.length / kStepLength;
    const size_t tail = rows.length % kStepLength;
    for (size_t i = 0; i < rows.count; ++i) {
      alignas(kVectorBytes) std::byte centers[kStepBytes];
      if constexpr (kTerm == Term::kDeviation) {
        const Bytes center = load_repeated<sizeof(From)>(rows.centers + i * sizeof(From));
        for (size_t at = 0; at < kSourceBytes; at += kVectorBytes)
          store_bytes(center, centers + at);
      }
      const std::byte* const other =
          Rows{rows.others, rows.other_stride, 0, 0}.row(kIsPaired ? i : 0);
      const uintptr_t second =
          kIsPaired ? reinterpret_cast<uintptr_t>(other) - reinterpret_cast<uintptr_t>(rows.row(i))
                    : reinterpret_cast<uintptr_t>(centers);
      V total = neutral();
      if (steps != 0) fold_span(total, rows.row(i), steps, second);
      if (tail != 0)
        total = Merge()(total, fold_tail(rows.row(i) + steps * kSourceBytes, tail, second));
      const T result = fold_lanes(total);
      std::memcpy(out + i * sizeof(T), &result, sizeof(T));
    }
  }

  static void across_few(std::byte* out, const Rows& given) {
    const Rows rows = given;
    for (size_t column = 0; column < rows.length; column += kStepLength, out += kStepBytes) {
      const size_t offset = column * sizeof(From);
      const uintptr_t second = reinterpret_cast<uintptr_t>(rows.centers) + offset;
      const Step total = fold_steps(rows.data + offset, rows.stride, rows.count, second);
      Output<V>::template write<std::tuple_size_v<Step>>(out, [&](size_t i) { return total[i]; });
    }
  }

 public:
  static constexpr FoldKernel kKernel = {along, kIsPaired ? nullptr : across_few, dtype_of<From>(),
                                         dtype_of<T>(), kMerge};
};

}  // namespace tensorlane::kernels
