// Inputs and comparisons for the tests of the vector math functions.
#pragma once

#include <algorithm>
#include <bit>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <limits>
#include <random>
#include <utility>
#include <vector>

#include "kernels/simd.h"

/// A math function as a value. GCC cannot take the address of one that must be inlined.
#define MATH_FUNCTION(name) [](auto... arguments) { return math::name<T>(arguments...); }

namespace tensorlane::kernels::math_checks {

template <class T>
using Limits = std::numeric_limits<T>;

template <class T>
using Pairs = std::vector<std::pair<T, T>>;

inline constexpr int kSamples = 4000;

template <class T>
class Random {
 public:
  T between(double low, double high) {
    const long double unit = std::ldexp(static_cast<long double>(engine_()), -64);
    return static_cast<T>(low + (high - low) * unit);
  }

  T any_bits() { return std::bit_cast<T>(static_cast<hwy::MakeUnsigned<T>>(engine_())); }

  /// Either sign, with a binary exponent spread evenly over the range.
  T magnitude(double low, double high) {
    const T size = std::ldexp(between(1, 2), static_cast<int>(std::floor(between(low, high))));
    return engine_() % 2 == 0 ? size : -size;
  }

 private:
  std::mt19937_64 engine_{1};
};

template <class T>
std::vector<T> special_values() {
  std::vector<T> values;
  for (const T value :
       {T(0), T(0.1), T(0.5), T(1), T(2), T(2.5), T(3), 1 - Limits<T>::epsilon() / 2,
        1 + Limits<T>::epsilon(), 1 / Limits<T>::epsilon() + 1, Limits<T>::denorm_min(),
        Limits<T>::min(), Limits<T>::max(), Limits<T>::infinity(), Limits<T>::quiet_NaN()}) {
    values.insert(values.end(), {value, -value});
  }
  return values;
}

/// Every pair of special values, random bits, values of ordinary size, and what `draw` adds.
template <class T, class Draw>
Pairs<T> inputs(Draw draw) {
  Pairs<T> pairs;
  for (const T x : special_values<T>()) {
    for (const T y : special_values<T>()) pairs.emplace_back(x, y);
  }
  Random<T> random;
  for (int i = 0; i < kSamples; ++i) {
    pairs.push_back({random.any_bits(), random.any_bits()});
    pairs.push_back({random.magnitude(-30, 10), random.magnitude(-30, 10)});
    pairs.push_back({random.between(-4, 4), random.between(-4, 4)});
    pairs.push_back(draw(random));
  }
  // Quiet any signalling NaN, which the C library treats differently.
  for (auto& [x, y] : pairs) {
    if (std::isnan(x)) x = Limits<T>::quiet_NaN();
    if (std::isnan(y)) y = Limits<T>::quiet_NaN();
  }
  return pairs;
}

template <class T>
bool identical(T a, T b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

/// The error in units in the last place. A wrong NaN, infinity or sign counts as infinite.
template <class T>
double ulp_error(T actual, long double exact) {
  const T rounded = static_cast<T>(exact);
  if (!std::isfinite(actual) || !std::isfinite(rounded) || exact == 0 ||
      std::signbit(actual) != std::signbit(rounded)) {
    return identical(actual, rounded) ? 0 : Limits<double>::infinity();
  }
  const int exponent = std::max(std::ilogb(exact), Limits<T>::min_exponent - 1);
  return static_cast<double>(
      std::ldexp(std::abs(actual - exact), Limits<T>::digits - 1 - exponent));
}

/// A vector with `value` in the given lane and arbitrary bits in the others.
template <class T>
Vec<T> among_garbage(T value, size_t lane, Random<T>& random) {
  T lanes[kLanes<T>];
  for (T& other : lanes) other = random.any_bits();
  lanes[lane] = value;
  return load(lanes);
}

/// Checks that `error(result, x, y)` stays within the bound, and that no result depends on the
/// lanes beside it.
template <class T, class Function, class Error>
void check_error(const Pairs<T>& pairs, double bound, Function function, Error error) {
  Random<T> random;
  double worst = 0;
  std::pair<T, T> worst_input;
  size_t disturbed = 0;
  size_t lane = 0;
  for (const auto& [x, y] : pairs) {
    const T alone = hn::GetLane(function(splat(x), splat(y)));
    const Vec<T> mixed = function(among_garbage(x, lane, random), among_garbage(y, lane, random));
    disturbed += !identical(alone, hn::ExtractLane(mixed, lane));
    lane = static_cast<size_t>(random.between(0, 1000)) % kLanes<T>;
    const double found = error(alone, x, y);
    if (found > worst || std::isnan(found)) {
      worst = found;
      worst_input = {x, y};
    }
  }
  CAPTURE(worst_input.first, worst_input.second);
  CHECK(worst <= bound);
  CHECK(disturbed == 0);
}

template <class T, class Function, class Reference>
void check_ulps(const Pairs<T>& pairs, double bound, Function function, Reference reference) {
  check_error(pairs, bound, function,
              [&](T result, T x, T y) { return ulp_error(result, reference(x, y)); });
}

}  // namespace tensorlane::kernels::math_checks
