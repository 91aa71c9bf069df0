#include <cmath>

#include "kernels/math/modulo.h"
#include "math_checks.h"

namespace tensorlane::kernels::math_checks {
namespace {

/// Dividends at and beside whole multiples of the divisor, where a rounded quotient misleads.
template <class T>
Pairs<T> near_multiples() {
  return inputs<T>([](Random<T>& random) {
    const T y = random.between(0, 1) < 0.5 ? random.any_bits() : random.magnitude(-5, 5);
    const T x = y * std::round(random.magnitude(0, Limits<T>::digits + 2));
    return std::pair<T, T>{random.between(0, 1) < 0.5 ? x : std::nextafter(x, T(0)), y};
  });
}

template <class T>
bool wraps(T rest, T y) {
  return rest != 0 && (rest < 0) != (y < 0);
}

template <class Function, class T>
Vec<T> run_one_step(Vec<T> x, Vec<T> y) {
  Vec<T> result;
  const Source sources[] = {{reinterpret_cast<const std::byte*>(&x), sizeof(T)},
                            {reinterpret_cast<const std::byte*>(&y), sizeof(T)}};
  math::WholeDivision<Function, T>::kKernel.run_steps(reinterpret_cast<std::byte*>(&result),
                                                      sources, 1);
  return result;
}

TEMPLATE_TEST_CASE("fmod is exact", "[math]", float, double) {
  using T = TestType;
  check_ulps(near_multiples<T>(), 0, run_one_step<math::Fmod, T>,
             [](T x, T y) { return std::fmod(x, y); });
}

TEMPLATE_TEST_CASE("remainder takes the sign of the divisor", "[math]", float, double) {
  using T = TestType;
  check_ulps(near_multiples<T>(), 0, run_one_step<math::Remainder, T>, [](T x, T y) {
    const T rest = std::fmod(x, y);
    return wraps(rest, y) ? rest + y : std::copysign(rest, y);
  });
}

TEMPLATE_TEST_CASE("floor_divide rounds as NumPy does", "[math]", float, double) {
  using T = TestType;
  check_ulps(near_multiples<T>(), 0, run_one_step<math::FloorDivide, T>, [](T x, T y) {
    if (y == 0) return x / y;
    const T rest = std::fmod(x, y);
    const T estimate = (x - rest) / y - (wraps(rest, y) ? 1 : 0);
    const T below = std::floor(estimate);
    return std::copysign(estimate - below > T(0.5) ? below + 1 : below, x / y);
  });
  CHECK(hn::GetLane(run_one_step<math::FloorDivide, T>(splat(T(1)), splat(T(0.1)))) == 9);
}

}  // namespace
}  // namespace tensorlane::kernels::math_checks
