#include <cmath>
#include <numbers>

#include "kernels/math/atan.h"
#include "kernels/math/exp.h"
#include "kernels/math/hyperbolic.h"
#include "kernels/math/hypot.h"
#include "kernels/math/log.h"
#include "kernels/math/logaddexp.h"
#include "kernels/math/pow.h"
#include "kernels/math/trig.h"
#include "math_checks.h"

namespace tensorlane::kernels::math_checks {
namespace {

template <class T>
void check_unary(const Pairs<T>& pairs, double bound, Vec<T> (*function)(Vec<T>),
                 long double (*reference)(long double)) {
  check_ulps(
      pairs, bound, [&](Vec<T> x, Vec<T>) { return function(x); },
      [&](T x, T) { return reference(x); });
}

template <class T>
Pairs<T> inputs_between(double low, double high) {
  return inputs<T>([&](Random<T>& random) {
    return std::pair<T, T>{random.between(low, high), random.between(low, high)};
  });
}

/// Slightly beyond where e^x underflows to zero.
template <class T>
constexpr double kLogRange = 0.7 * (Limits<T>::digits - Limits<T>::min_exponent + 2);

template <class T>
T power(T x, T y) {
  return hn::GetLane(math::pow(splat(x), splat(y)));
}

TEMPLATE_TEST_CASE("exp and expm1 are accurate up to overflow", "[math]", float, double) {
  using T = TestType;
  const auto pairs = inputs_between<T>(-kLogRange<T>, kLogRange<T>);
  check_unary<T>(pairs, 3, MATH_FUNCTION(exp), expl);
  check_unary<T>(pairs, 3, MATH_FUNCTION(expm1), expm1l);
}

TEMPLATE_TEST_CASE("tanh is accurate, most of all where its two terms cancel", "[math]", float,
                   double) {
  using T = TestType;
  const auto tanh = [](Vec<T> x) { return math::all_stages<math::TanhStages>(x); };
  check_unary<T>(inputs_between<T>(0.17, 0.26), 3.5, tanh, tanhl);
  check_unary<T>(inputs_between<T>(-21, 21), 3.5, tanh, tanhl);
}

TEMPLATE_TEST_CASE("log and log1p are accurate", "[math]", float, double) {
  using T = TestType;
  const auto natural_log = [](Vec<T> x) { return math::log(x); };
  check_unary<T>(inputs_between<T>(0.5, 1.5), 2, natural_log, logl);
  check_unary<T>(inputs_between<T>(0, Limits<T>::min()), 2, natural_log, logl);
  check_unary<T>(inputs_between<T>(-1, 1), 2, MATH_FUNCTION(log1p), log1pl);
}

TEMPLATE_TEST_CASE("sin and cos are accurate next to their zeros", "[math]", float, double) {
  using T = TestType;
  const auto pairs = inputs<T>([](Random<T>& random) {
    const long double turns = std::round(random.magnitude(0, Limits<T>::digits / 2.0 + 2));
    return std::pair<T, T>{static_cast<T>(turns * std::numbers::pi_v<long double> / 2), 0};
  });
  check_unary<T>(pairs, 3, [](Vec<T> x) { return math::all_stages<math::SinStages>(x); }, sinl);
  check_unary<T>(pairs, 3, [](Vec<T> x) { return math::all_stages<math::CosStages>(x); }, cosl);
}

TEMPLATE_TEST_CASE("atan and atan2 are accurate", "[math]", float, double) {
  using T = TestType;
  const auto pairs = inputs_between<T>(0.7, 1.3);
  check_unary<T>(pairs, 3, [](Vec<T> x) { return math::all_stages<math::AtanStages>(x); }, atanl);
  check_ulps(pairs, 3, MATH_FUNCTION(atan2), atan2l);
}

TEMPLATE_TEST_CASE("hypot is accurate at every scale", "[math]", float, double) {
  using T = TestType;
  const auto pairs = inputs<T>([](Random<T>& random) {
    const T x = random.any_bits();
    return std::pair<T, T>{x, x * random.between(-1, 1)};
  });
  check_ulps(pairs, 1.5, MATH_FUNCTION(hypot), hypotl);
}

TEMPLATE_TEST_CASE("pow is accurate for results of every size", "[math]", float, double) {
  using T = TestType;
  const auto near_one = inputs<T>([](Random<T>& random) {
    const T x = 1 + random.magnitude(-12, 0);
    return std::pair<T, T>{x, random.between(-kLogRange<T>, kLogRange<T>) / std::log(x)};
  });
  check_ulps(near_one, 2, MATH_FUNCTION(pow), powl);
  const auto whole = inputs<T>([](Random<T>& random) {
    return std::pair<T, T>{random.magnitude(-8, 8), std::round(random.between(-150, 150))};
  });
  check_ulps(whole, 2, MATH_FUNCTION(pow), powl);
}

TEMPLATE_TEST_CASE("pow is exact where the power is representable", "[math]", float, double) {
  using T = TestType;
  int inexact = 0;
  for (T base = 2; base < 1000; ++base) {
    T exponent = 0;
    for (T exact = 1; exact < 2 / Limits<T>::epsilon(); exact *= base, ++exponent) {
      inexact += power(base, exponent) != exact;
    }
    inexact += power(base * base, T(0.5)) != base;
  }
  for (int n = Limits<T>::min_exponent - Limits<T>::digits; n < Limits<T>::max_exponent; ++n) {
    inexact += power(T(2), T(n)) != std::ldexp(T(1), n);
  }
  for (const auto& [x, y] : inputs_between<T>(0, Limits<T>::min())) {
    inexact += !identical(power(x, T(1)), x);
  }
  CHECK(inexact == 0);
}

TEMPLATE_TEST_CASE("logaddexp is accurate", "[math]", float, double) {
  using T = TestType;
  const auto error = [](T result, T x, T y) -> double {
    if (std::isnan(x) || std::isnan(y)) return ulp_error(result, Limits<T>::quiet_NaN());
    const long double larger = std::max(x, y);
    if (std::isinf(x) || std::isinf(y)) return result == larger ? 0 : Limits<double>::infinity();
    const long double exact = larger + std::log1p(std::exp(std::min(x, y) - larger));
    return std::abs(result - exact) / std::max(std::abs(exact), 1.0L) / Limits<T>::epsilon();
  };
  const auto logaddexp = [](Vec<T> x, Vec<T> y) {
    return math::all_stages<math::LogaddexpStages>(x, y);
  };
  check_error(inputs_between<T>(-100, 100), 2, logaddexp, error);
}

}  // namespace
}  // namespace tensorlane::kernels::math_checks
