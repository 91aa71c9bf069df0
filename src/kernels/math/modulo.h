// Division with a whole quotient: C's fmod, and NumPy's remainder and floor_divide.
//
// Each of the three has `general(x, y)` for any operands, and a short way for quotients of at most
// half a mantissa. That divides its `dividend(x, y)` by |y|, and gives the result to `finish`.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "kernels/bytes.h"
#include "kernels/math/lanes.h"

namespace tensorlane::kernels::math {

namespace detail {

/// Below this, the rounded quotient is off by at most one.
template <class T>
inline constexpr T kQuotientLimit = by_type<T>(0x1p21f, 0x1p50);

/// |fmod(x, y)| for any lanes.
template <class T>
HWY_NOINLINE Vec<T> rest_of_magnitudes(Vec<T> x, Vec<T> y) {
  const Vec<T> dividend = magnitude(x);
  const Vec<T> divisor = magnitude(y);
  const Vec<T> quotient = hn::Floor(dividend / divisor);

  // Products of halves are exact, and in this order each difference fits in the mantissa.
  const Vec<T> divisor_head = leading_half(divisor);
  const Vec<T> divisor_tail = divisor - divisor_head;
  const Vec<T> quotient_head = leading_half(quotient);
  const Vec<T> quotient_tail = quotient - quotient_head;
  Vec<T> rest = dividend - quotient_head * divisor_head - quotient_head * divisor_tail;
  rest = rest - quotient_tail * divisor_head - quotient_tail * divisor_tail;
  // The division may have rounded up to a whole number.
  rest = rest + hn::IfThenElseZero(rest < zero<T>(), divisor);

  // An infinite divisor makes the rest NaN. The C function is exact, so it serves float too.
  const Mask<T> is_exact = hn::AndNot(hn::IsNaN(rest), quotient < constant<kQuotientLimit<T>>());
  if (HWY_LIKELY(hn::AllTrue(Tag<T>(), is_exact))) return rest;
  const auto exact = [](double a, double b) { return static_cast<T>(std::fmod(a, b)); };
  return hn::Abs(recompute_lanes(rest, is_exact, exact, x, y));
}

/// Where flooring the quotient differs from truncating it.
template <class T>
HWY_INLINE Mask<T> floors_away_from_zero(Vec<T> x, Vec<T> y, Vec<T> rest) {
  return hn::And(hn::Xor(x < zero<T>(), y < zero<T>()), rest > zero<T>());
}

/// Rounds at the same steps as NumPy, which decides the last bit of a large quotient.
template <class T>
HWY_INLINE Vec<T> floor_divide(Vec<T> x, Vec<T> y, Vec<T> rest) {
  const Vec<T> truncated = (x - hn::Or(rest, sign_bit(x))) / y;
  const Vec<T> estimate =
      truncated - hn::IfThenElseZero(floors_away_from_zero(x, y, rest), one<T>());
  const Vec<T> below = hn::Floor(estimate);
  const Vec<T> nearest = below + hn::IfThenElseZero(estimate - below > splat(T(0.5)), one<T>());
  return hn::IfThenElse(y == zero<T>(), x / y, hn::CopySign(nearest, hn::Xor(x, y)));
}

/// dividend = quotient * divisor + rest, exactly, where |rest| < divisor.
template <class T>
struct ShortDivision {
  Vec<T> dividend;
  Vec<T> divisor;
  Vec<T> quotient;
  Vec<T> rest;

  HWY_INLINE Vec<T> rest_of_floor() const {
    if constexpr (sizeof(T) == sizeof(uint32_t)) {
      // As an unsigned integer, a negative float is larger than any other.
      return as<T>(hn::Min(bits(rest), bits(rest + divisor)));
    } else {
      return rest + hn::IfThenElseZero(rest < zero<T>(), divisor);
    }
  }
};

}  // namespace detail

/// x - trunc(x / y) * y, exactly. It has the sign of x.
struct Fmod {
  template <class T>
  static HWY_INLINE Vec<T> dividend(Vec<T> x, Vec<T> /*y*/) {
    return magnitude(x);
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(const detail::ShortDivision<T>& division, Vec<T> x,
                                  Vec<T> /*y*/) {
    return hn::Or(division.rest_of_floor(), hn::Xor(x, division.dividend));
  }
  template <class T>
  static HWY_INLINE Vec<T> general(Vec<T> x, Vec<T> y) {
    return hn::Or(detail::rest_of_magnitudes(x, y), sign_bit(x));
  }
};

/// x - floor(x / y) * y, rounded once. It has the sign of y.
struct Remainder {
  template <class T>
  static HWY_INLINE Vec<T> dividend(Vec<T> x, Vec<T> y) {
    return hn::Xor(x, hn::Xor(y, magnitude(y)));
  }
  template <class T>
  static HWY_INLINE Vec<T> finish(const detail::ShortDivision<T>& division, Vec<T> /*x*/,
                                  Vec<T> y) {
    return hn::Or(division.rest_of_floor(), hn::Xor(y, division.divisor));
  }
  template <class T>
  static HWY_INLINE Vec<T> general(Vec<T> x, Vec<T> y) {
    const Vec<T> rest = detail::rest_of_magnitudes(x, y);
    const Vec<T> whole =
        hn::IfThenElseZero(detail::floors_away_from_zero(x, y, rest), magnitude(y));
    return hn::Or(hn::Abs(whole - rest), sign_bit(y));
  }
};

/// The floor of the exact quotient, so 1 // 0.1 is 9. Division by zero gives x / y.
struct FloorDivide : Remainder {
  template <class T>
  static HWY_INLINE Vec<T> finish(const detail::ShortDivision<T>& division, Vec<T> /*x*/,
                                  Vec<T> /*y*/) {
    return division.quotient - hn::IfThenElseZero(division.rest < zero<T>(), one<T>());
  }
  template <class T>
  static HWY_INLINE Vec<T> general(Vec<T> x, Vec<T> y) {
    return detail::floor_divide(x, y, detail::rest_of_magnitudes(x, y));
  }
};

/// Runs each block in the quickest way that turns out to be right for it.
template <class Function, class T>
class WholeDivision {
  using V = Vec<T>;

  static constexpr size_t kBlock = 256;
  static constexpr T kShortQuotient = by_type<T>(0x1p12f, 0x1p25);
  static constexpr bool kTruncates = std::is_same_v<Function, Fmod>;

  struct Block {
    std::byte* out;
    const Source* sources;
    size_t first;
    size_t count;  // Of vectors.

    template <class Compute>
    HWY_INLINE void map(Compute compute) const {
      const size_t x_step = sources[0].stride * kLanes<T>;
      const size_t y_step = sources[1].stride * kLanes<T>;
      const std::byte* x = sources[0].data + first * x_step;
      const std::byte* y = sources[1].data + first * y_step;
      const std::byte* const end = out + count * kVectorBytes;
      HWY_UNROLL(1)
      for (std::byte* next = out; next != end; next += kVectorBytes, x += x_step, y += y_step)
        store_bytes(compute(load_bytes<T>(x), load_bytes<T>(y)), next);
    }
  };

  /// For a quotient of half a mantissa, both products are exact, and so is each difference.
  static HWY_INLINE V rest_of(V dividend, V divisor, V quotient) {
    const V head = leading_half(divisor);
    return dividend - quotient * head - quotient * (divisor - head);
  }

  /// A ratio that is not whole has not been rounded up to the next quotient, and leaves no zero.
  static bool try_fractional(const Block& block) {
    Mask<T> whole = hn::MaskFalse(Tag<T>());
    V quotient_bits = zero<T>();
    block.map([&](V x, V y) TENSORLANE_INLINE_LAMBDA {
      const V ratio = x / y;
      const V quotient = hn::Trunc(ratio);
      whole = hn::Or(whole, ratio == quotient);
      quotient_bits = hn::Or(quotient_bits, quotient);
      return rest_of(x, y, quotient);
    });
    return !any<T>(whole) && !any_bit_set(hn::Xor(quotient_bits, leading_half(quotient_bits)));
  }

  static bool try_short(const Block& block) {
    Vec<uint32_t> longest = zero<uint32_t>();
    Vec<uint32_t> largest = zero<uint32_t>();
    block.map([&](V x, V y) TENSORLANE_INLINE_LAMBDA {
      const V dividend = Function::dividend(x, y);
      const V divisor = magnitude(y);
      const V quotient = hn::Trunc(dividend / divisor);
      longest = hn::Max(longest, as<uint32_t>(magnitude(quotient)));
      largest = hn::Max(largest, as<uint32_t>(divisor));
      const V rest = rest_of(dividend, divisor, quotient);
      return Function::finish(detail::ShortDivision<T>{dividend, divisor, quotient, rest}, x, y);
    });
    return !any_outside<T(0), kShortQuotient>(as<T>(longest)) &&
           !any_outside<T(0), kInfinity<T>>(as<T>(largest));
  }

  static void run_steps(std::byte* out, const Source* sources, size_t steps) {
    // A further try needs the operands, which `out` may overwrite.
    const bool in_place = out == sources[0].data || out == sources[1].data;
    alignas(kVectorBytes) std::byte draft[kBlock * kVectorBytes];
    // One whole ratio suggests more, as among whole numbers.
    bool expects_fractions = kTruncates;
    for (size_t first = 0; first < steps; first += kBlock, out += sizeof draft) {
      const Block block = {in_place ? draft : out, sources, first, std::min(steps - first, kBlock)};
      expects_fractions = expects_fractions && try_fractional(block);
      if (!expects_fractions && !try_short(block)) block.map(Function::template general<T>);
      if (in_place) copy_short(out, draft, block.count * kVectorBytes);
    }
  }

 public:
  static constexpr Kernel kKernel = {run_steps, std::countr_zero(kLanes<T>), 2, sizeof(T),
                                     kTranscendentalCost};
};

}  // namespace tensorlane::kernels::math
