// Logarithms.
#pragma once

#include <bit>
#include <numbers>

#include "kernels/math/coefficients.h"
#include "kernels/math/lanes.h"
#include "kernels/math/stages.h"

namespace tensorlane::kernels::math {

enum class LogBase : uint8_t { kE, kTwo, kTen };

namespace detail {

/// x = mantissa * 2^exponent.
template <class T>
struct Decomposed {
  Vec<T> mantissa;
  Vec<T> exponent;
};

/// Splits a positive normal x so that the mantissa lies in [kLowest, 2 kLowest), around 1.
template <auto kLowest, class T>
HWY_INLINE Decomposed<T> decompose(Vec<T> x) {
  constexpr auto kLowestBits = std::bit_cast<Bits<T>>(T{kLowest});
  const auto moved = bits(x) + constant<std::bit_cast<Bits<T>>(T(1)) - kLowestBits>();
  const auto mantissa = (moved & constant<hwy::MantissaMask<T>()>()) + constant<kLowestBits>();
  const auto biased = hn::ShiftRight<kMantissaBits<T>>(moved) | bits(constant<kRounder<T>>());
  return {as<T>(mantissa), as<T>(biased) - constant<kRounder<T> + kExponentBias<T>>()};
}

template <class T>
inline constexpr T kSqrtHalf = std::numbers::sqrt2_v<T> / 2;

/// A positive value as normal * 2^exponent, where the exponent is zero unless it was subnormal.
template <class T>
HWY_INLINE Decomposed<T> normalize(Vec<T> x) {
  const Mask<T> subnormal = x < constant<kMinNormal<T>>();
  return {hn::IfThenElse(subnormal, x * constant<T(0x1p54)>(), x),
          hn::IfThenElseZero(subnormal, constant<T(-54)>())};
}

/// The value (1 + f) * 2^exponent, for 1 + f in [sqrt(1/2), sqrt(2)].
template <class T>
struct LogReduction {
  Vec<T> f;
  Vec<T> exponent;
  Vec<T> u;  // log(1 + f) = 2 atanh(u/2)
};

template <class T>
HWY_INLINE LogReduction<T> reduce_log(Vec<T> f, Vec<T> exponent) {
  return {f, exponent, f / (f * constant<T(0.5)>() + one<T>())};
}

template <LogBase kBase = LogBase::kE, class T>
HWY_INLINE Vec<T> log_reduced(const LogReduction<T>& reduction) {
  // Writing the first term as u = f - u f/2 leaves the rounding error of the division in a small
  // correction.
  const auto [f, exponent, u] = reduction;
  const Vec<T> half = f * constant<T(0.5)>();
  const Vec<T> square = u * u;
  const Vec<T> correction = u * (half - square * polynomial<kLog<T>>(square));
  const Vec<T> natural = f - correction;
  if constexpr (kBase == LogBase::kTwo) {
    return natural * constant<std::numbers::log2e_v<T>>() + exponent;
  } else if constexpr (kBase == LogBase::kTen) {
    const Vec<T> small = natural * constant<std::numbers::log10e_v<T>>() +
                         exponent * constant<kLog10Of2Parts<T>[1]>();
    return small + exponent * constant<kLog10Of2Parts<T>[0]>();
  } else {
    return natural + exponent * constant<std::numbers::ln2_v<T>>();
  }
}

template <LogBase kBase = LogBase::kE, class T>
HWY_NOINLINE Vec<T> log_general(Vec<T> x) {
  const auto [normal, shift] = normalize(x);
  const auto [mantissa, exponent] = decompose<kSqrtHalf<T>>(normal);
  Vec<T> result = log_reduced<kBase>(reduce_log(mantissa - one<T>(), exponent + shift));
  result = hn::IfThenElse(x < constant<kInfinity<T>>(), result, x);
  result = hn::IfThenElse(x == zero<T>(), constant<-kInfinity<T>>(), result);
  return hn::IfThenElse(x < zero<T>(), not_a_number<T>(), result);
}

}  // namespace detail

template <LogBase kBase = LogBase::kE>
struct LogStages {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    const auto [mantissa, exponent] = detail::decompose<detail::kSqrtHalf<T>>(x);
    return detail::reduce_log(mantissa - one<T>(), exponent);
  }
  template <class T>
  static HWY_INLINE Vec<T> advance(const detail::LogReduction<T>& reduction, Vec<T> /*x*/) {
    return detail::log_reduced<kBase>(reduction);
  }
  template <class T>
  static HWY_INLINE Mask<int32_t> unusual(const detail::LogReduction<T>& /*reduction*/, Vec<T> x) {
    return outside<kMinNormal<T>, kInfinity<T>>(x);
  }
  template <class T>
  static HWY_INLINE Vec<T> repair(Vec<T> /*result*/, const detail::LogReduction<T>& /*reduction*/,
                                  Vec<T> x) {
    return detail::log_general<kBase>(x);
  }
};

template <LogBase kBase = LogBase::kE, class T>
HWY_INLINE Vec<T> log(Vec<T> x) {
  return all_stages<LogStages<kBase>>(x);
}

/// log(1 + x), accurate near zero.
struct Log1pStages {
  template <class T>
  static HWY_INLINE auto start(Vec<T> x) {
    // The rounded sum only picks the exponent. The reduced argument comes from x itself.
    const Vec<T> sum = x + one<T>();
    const auto [mantissa, exponent] = detail::decompose<detail::kSqrtHalf<T>>(sum);
    const Vec<T> scale = as<T>(bits(mantissa) - bits(sum) + bits(one<T>()));
    return detail::reduce_log(x * scale + (scale - one<T>()), exponent);
  }
  template <class T>
  static HWY_INLINE Vec<T> advance(const detail::LogReduction<T>& reduction, Vec<T> x) {
    return hn::Or(detail::log_reduced(reduction), sign_bit(x));
  }
  template <class Started, class T>
  static HWY_INLINE Mask<int32_t> unusual(const Started& /*started*/, Vec<T> x) {
    return outside<kMinNormal<T>, T(kLimit)>(x + one<T>());
  }
  template <class Started, class T>
  static HWY_INLINE Vec<T> repair(Vec<T> result, const Started& /*started*/, Vec<T> x) {
    return hn::IfThenElse(is_ordinary(x), result, detail::log_general(x + one<T>()));
  }

  static constexpr double kLimit = 0x1p100;

  template <class T>
  static HWY_INLINE Mask<T> is_ordinary(Vec<T> x) {
    return within<kMinNormal<T>, T(kLimit)>(x + one<T>());
  }
};

template <class T>
HWY_INLINE Vec<T> log1p(Vec<T> x) {
  return all_stages<Log1pStages>(x);
}

}  // namespace tensorlane::kernels::math
