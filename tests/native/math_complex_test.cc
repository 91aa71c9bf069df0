#include <cmath>
#include <complex>
#include <functional>
#include <numbers>

#include "kernels/math/complex.h"
#include "kernels/math/complex_exp.h"
#include "kernels/math/complex_pow.h"
#include "math_checks.h"

namespace tensorlane::kernels::math_checks {
namespace {

using Exact = std::complex<long double>;

template <class T>
using Binary = ComplexVec<T> (*)(ComplexVec<T>, ComplexVec<T>);

/// Also checks that the result does not depend on the other lanes.
template <class T>
std::complex<T> evaluate(Binary<T> function, std::complex<T> a, std::complex<T> b,
                         Random<T>& random) {
  const auto alone =
      function({splat(a.real()), splat(a.imag())}, {splat(b.real()), splat(b.imag())});
  const auto crowd = [&](std::complex<T> z) {
    return ComplexVec<T>{among_garbage(z.real(), 0, random), among_garbage(z.imag(), 0, random)};
  };
  const auto mixed = function(crowd(a), crowd(b));
  const std::complex<T> result(hn::GetLane(alone.re), hn::GetLane(alone.im));
  if (!identical(result.real(), hn::GetLane(mixed.re)) ||
      !identical(result.imag(), hn::GetLane(mixed.im))) {
    FAIL("Other lanes changed the result for " << a << " and " << b);
  }
  return result;
}

template <class T>
bool gives(Binary<T> function, std::complex<T> a, std::complex<T> b, std::complex<T> expected) {
  Random<T> random;
  const std::complex<T> result = evaluate(function, a, b, random);
  return identical(result.real(), expected.real()) && identical(result.imag(), expected.imag());
}

/// Bounds the error in epsilons of the exact modulus, or of `floor` if that is larger.
template <class T, class Reference, class Draw>
void check_modulus_error(double bound, T floor, Binary<T> function, Reference reference,
                         Draw draw) {
  Random<T> random;
  double worst = 0;
  int compared = 0;
  for (int i = 0; i < kSamples; ++i) {
    const std::complex<T> a = draw(random);
    const std::complex<T> b = draw(random);
    const Exact exact = reference(Exact(a), Exact(b));
    const Exact result = evaluate(function, a, b, random);
    if (!(std::abs(exact) < Limits<T>::max())) continue;
    const long double size = std::max<long double>(std::abs(exact), floor);
    const double error = std::abs(result - exact) / size / Limits<T>::epsilon();
    if (error > worst || std::isnan(error)) worst = error;
    ++compared;
  }
  CHECK(compared > kSamples / 4);
  CHECK(worst <= bound);
}

template <class T>
std::complex<T> ordinary(Random<T>& random) {
  return {random.between(-3, 3), random.between(-3, 3)};
}

/// Subnormal, ordinary or close to overflow.
template <class T>
std::complex<T> extreme(Random<T>& random) {
  const T sizes[] = {Limits<T>::denorm_min() * 100, Limits<T>::min(), 1, Limits<T>::max()};
  const T size = sizes[static_cast<int>(random.between(0, 3.99))];
  return {size * random.between(-1, 1), size * random.between(-1, 1)};
}

/// Checks each part of a unary function on its own.
template <class T, class Reference>
void check_parts(const Pairs<T>& pairs, double bound, ComplexVec<T> (*function)(ComplexVec<T>),
                 Reference reference) {
  check_ulps(
      pairs, bound, [&](Vec<T> re, Vec<T> im) { return function({re, im}).re; },
      [&](T re, T im) { return reference(Exact(re, im)).real(); });
  check_ulps(
      pairs, bound, [&](Vec<T> re, Vec<T> im) { return function({re, im}).im; },
      [&](T re, T im) { return reference(Exact(re, im)).imag(); });
}

TEMPLATE_TEST_CASE("complex multiply and divide are accurate", "[math]", float, double) {
  using T = TestType;
  constexpr T kInfinity = Limits<T>::infinity();
  check_modulus_error<T>(2, Limits<T>::min(), MATH_FUNCTION(multiply), std::multiplies(),
                         ordinary<T>);
  check_modulus_error<T>(2, Limits<T>::min(), MATH_FUNCTION(divide), std::divides(), ordinary<T>);
  check_modulus_error<T>(2, Limits<T>::min(), MATH_FUNCTION(divide), std::divides(), extreme<T>);
  CHECK(gives<T>(MATH_FUNCTION(divide), {1, -2}, {-0.0, 0}, {kInfinity, -kInfinity}));
  CHECK(gives<T>(MATH_FUNCTION(divide), {1, 0}, {0, 0}, {kInfinity, Limits<T>::quiet_NaN()}));
  CHECK(gives<T>(MATH_FUNCTION(divide), {1, 2}, {kInfinity, 1}, {0, 0}));
  CHECK(hn::GetLane(math::abs(ComplexVec<T>{splat(T(3)), splat(T(-4))})) == 5);
}

TEMPLATE_TEST_CASE("complex exp is accurate in each part", "[math]", float, double) {
  using T = TestType;
  const auto pairs = inputs<T>([](Random<T>& random) {
    return std::pair<T, T>{random.between(0, 1.6) * Limits<T>::max_exponent, random.any_bits()};
  });
  check_parts<T>(pairs, 4, MATH_FUNCTION(exp), [](Exact z) {
    // C leaves the signs of these zeros open.
    return z.real() == -Limits<T>::infinity() && !std::isfinite(z.imag()) ? 0 : std::exp(z);
  });
}

TEMPLATE_TEST_CASE("complex log is accurate", "[math]", float, double) {
  using T = TestType;
  constexpr T kInfinity = Limits<T>::infinity();
  const Binary<T> log = [](ComplexVec<T> z, ComplexVec<T>) { return math::log(z); };
  const auto reference = [](Exact z, Exact) { return std::log(z); };
  const auto near_one = [](Random<T>& random) {
    return std::complex<T>{1 + random.magnitude(-20, 0), random.magnitude(-20, 0)};
  };
  check_modulus_error<T>(3, Limits<T>::min(), log, reference, ordinary<T>);
  check_modulus_error<T>(3, Limits<T>::min(), log, reference, extreme<T>);
  check_modulus_error<T>(3, Limits<T>::min(), log, reference, near_one);
  CHECK(gives<T>(log, {0, 0}, {}, {-kInfinity, 0}));
  CHECK(gives<T>(log, {-1, -0.0}, {}, {0, -std::numbers::pi_v<T>}));
  CHECK(
      gives<T>(log, {Limits<T>::quiet_NaN(), kInfinity}, {}, {kInfinity, Limits<T>::quiet_NaN()}));
}

TEMPLATE_TEST_CASE("complex pow follows NumPy", "[math]", float, double) {
  using T = TestType;
  constexpr T kNaN = Limits<T>::quiet_NaN();
  const auto reference = [](Exact x, Exact y) { return std::pow(x, y); };
  const auto whole = [](Random<T>& random) {
    return std::complex<T>{std::round(random.magnitude(0, 4)), 0};
  };
  // In double, the error grows with |y log x|.
  check_modulus_error<T>(sizeof(T) == 4 ? 1 : 16, Limits<T>::min(), MATH_FUNCTION(pow), reference,
                         ordinary<T>);
  check_modulus_error<T>(8, Limits<T>::min(), MATH_FUNCTION(pow), reference, whole);
  CHECK(gives<T>(MATH_FUNCTION(pow), {1, 2}, {2, 0}, {-3, 4}));
  CHECK(gives<T>(MATH_FUNCTION(pow), {1, 2}, {7, 0}, {29, 278}));
  CHECK(gives<T>(MATH_FUNCTION(pow), {1, 1}, {-2, 0}, {0, -0.5}));
  CHECK(
      gives<T>(MATH_FUNCTION(pow), {Limits<T>::infinity(), 1}, {1, 0}, {Limits<T>::infinity(), 1}));
  CHECK(gives<T>(MATH_FUNCTION(pow), {0, 0}, {0, 0}, {1, 0}));
  CHECK(gives<T>(MATH_FUNCTION(pow), {kNaN, 0}, {0, 0}, {1, 0}));
  CHECK(gives<T>(MATH_FUNCTION(pow), {0, 0}, {0.5, 1}, {0, 0}));
  CHECK(gives<T>(MATH_FUNCTION(pow), {0, 0}, {-1, 0}, {kNaN, kNaN}));
}

TEMPLATE_TEST_CASE("complex logaddexp follows PyTorch", "[math]", float, double) {
  using T = TestType;
  constexpr T kInfinity = Limits<T>::infinity();
  constexpr T kNaN = Limits<T>::quiet_NaN();
  const auto reference = [](Exact x, Exact y) {
    if (x.real() < y.real()) std::swap(x, y);
    return x + std::log(1.0L + std::exp(y - x));
  };
  // Angles this close keep the terms from cancelling, which would magnify any rounding.
  const auto aligned = [](Random<T>& random) {
    return std::complex<T>{random.magnitude(-3, 10), random.between(9, 11)};
  };
  check_modulus_error<T>(3, 1, MATH_FUNCTION(logaddexp), reference, aligned);
  CHECK(gives<T>(MATH_FUNCTION(logaddexp), {-kInfinity, 0}, {1, 2}, {1, 2}));
  CHECK(gives<T>(MATH_FUNCTION(logaddexp), {-kInfinity, 1}, {-kInfinity, 2}, {-kInfinity, 2}));
  CHECK(gives<T>(MATH_FUNCTION(logaddexp), {kInfinity, 0}, {kInfinity, 0}, {kInfinity, 0}));
  CHECK(gives<T>(MATH_FUNCTION(logaddexp), {1, kNaN}, {kInfinity, 0}, {kNaN, kNaN}));
}

}  // namespace
}  // namespace tensorlane::kernels::math_checks
