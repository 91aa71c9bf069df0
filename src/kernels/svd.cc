// Reflections make the matrix bidiagonal, and bisection then finds each singular value of that.
#include "kernels/svd.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

#include "kernels/fold.h"
#include "kernels/math/lanes.h"

namespace tensorlane::kernels {
namespace {

/// Adds a multiple of `from`. With `kDots`, returns the dot product of the sum with `other`.
template <bool kDots = false>
HWY_NOINLINE double add_multiple(double* to, const double* from, double factor, size_t count,
                                 const double* other = nullptr) {
  std::array<Vec<double>, 2> products = {math::zero<double>(), math::zero<double>()};
  size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    for (size_t half = 0; half < 2; ++half) {
      const size_t at = i + 2 * half;
      const Vec<double> sum = load(to + at) + splat(factor) * load(from + at);
      store(sum, to + at);
      if constexpr (kDots) products[half] += sum * load(other + at);
    }
  }
  double product = hn::ReduceSum(Tag<double>(), products[0] + products[1]);
  for (; i < count; ++i) {
    to[i] += factor * from[i];
    if constexpr (kDots) product += to[i] * other[i];
  }
  return product;
}

/// The reflection `I - scale v v^T` that turns a vector into (±length, 0, ..., 0).
struct Reflection {
  double length;
  double scale;
};

/// Overwrites the vector with v, whose first element is 1.
Reflection reflect(double* vector, size_t count, size_t stride) {
  double largest = 0;
  for (size_t i = 0; i < count; ++i) largest = std::max(largest, std::abs(vector[i * stride]));
  if (largest == 0) return {0, 0};
  double squares = 0;
  for (size_t i = 0; i < count; ++i)
    squares += (vector[i * stride] / largest) * (vector[i * stride] / largest);
  const double length = largest * std::sqrt(squares);
  const double head = vector[0] + std::copysign(length, vector[0]);
  for (size_t i = 1; i < count; ++i) vector[i * stride] /= head;
  vector[0] = 1;
  return {length, std::abs(head) / length};
}

/// Writes the diagonal and the superdiagonal in turn, without their signs.
void bidiagonalize(double* entries, double* matrix, size_t rows, size_t columns, double* sums) {
  for (size_t step = 0; step < columns; ++step) {
    double* const corner = matrix + step * columns + step;
    const size_t height = rows - step;
    const size_t width = columns - step - 1;
    const Reflection left = reflect(corner, height, columns);
    entries[2 * step] = left.length;
    if (width == 0) return;

    std::fill_n(sums, width, 0.0);
    for (size_t row = 0; row < height; ++row)
      add_multiple(sums, corner + row * columns + 1, corner[row * columns], width);
    add_multiple(corner + 1, sums, -left.scale, width);
    const Reflection right = reflect(corner + 1, width, 1);
    entries[2 * step + 1] = right.length;
    for (size_t row = 1; row < height; ++row) {
      double* const values = corner + row * columns + 1;
      const double dot =
          add_multiple<true>(values, sums, -left.scale * values[-1], width, corner + 1);
      add_multiple(values, corner + 1, -right.scale * dot, width);
    }
  }
}

/// Counts the singular values above a bound by the signs of the pivots of bound^2 - B^T B, which
/// the stationary qd transform finds from the squares of the entries of B. Taking one bit of a
/// bound's representation at a time resolves small values as finely as large ones.
void bisect(double* values, const double* squares, size_t count, int lowest_bit) {
  constexpr size_t kChains = 6;
  for (size_t first = 0; first < count; first += 2 * kChains) {
    std::array<Vec<uint64_t>, kChains> found;
    found.fill(hn::Zero(Tag<uint64_t>()));
    for (int bit = 62; bit >= lowest_bit; --bit) {
      std::array<Vec<double>, kChains> bound;
      std::array<Vec<double>, kChains> shift;
      std::array<Vec<double>, kChains> carry;
      std::array<Vec<int64_t>, kChains> above;
      for (size_t i = 0; i < kChains; ++i) {
        bound[i] = as<double>(hn::Or(found[i], splat(uint64_t{1} << bit)));
        carry[i] = shift[i] = bound[i] * bound[i];
        above[i] = hn::Zero(Tag<int64_t>());
      }
      for (size_t k = 0; k < count; ++k) {
        const Vec<double> diagonal = splat(squares[2 * k]);
        const Vec<double> beside = splat(squares[2 * k + 1]);
        const Mask<double> is_coupled = beside > math::zero<double>();
        for (size_t i = 0; i < kChains; ++i) {
          const Vec<double> pivot = carry[i] - diagonal;
          above[i] -= as<int64_t>(hn::VecFromMask(Tag<double>(), pivot < math::zero<double>()));
          // Two infinities, or two zeros, are the same value.
          const Vec<double> quotient = carry[i] / pivot;
          const Vec<double> ratio =
              hn::IfThenElse(hn::IsNaN(quotient), math::one<double>(), quotient);
          carry[i] = shift[i] - hn::IfThenElseZero(is_coupled, ratio * beside);
        }
      }
      for (size_t i = 0; i < kChains; ++i) {
        const Vec<int64_t> rank = hn::Iota(Tag<int64_t>(), static_cast<int64_t>(first + 2 * i));
        found[i] = hn::IfThenElse(hn::RebindMask(Tag<uint64_t>(), less(rank, above[i])),
                                  as<uint64_t>(bound[i]), found[i]);
      }
    }
    // Each value lies above the bound that was found, and no further than the next one.
    uint64_t bits[2 * kChains];
    for (size_t i = 0; i < kChains; ++i) store(found[i], bits + 2 * i);
    for (size_t i = 0; i < std::min(2 * kChains, count - first); ++i) {
      values[first + i] =
          bits[i] == 0 ? 0 : std::bit_cast<double>(bits[i] + (uint64_t{1} << lowest_bit));
    }
  }
}

}  // namespace

void singular_values(double* values, double* matrix, size_t rows, size_t columns, int precision,
                     double* scratch) {
  const size_t count = rows * columns;
  const Rows all = {reinterpret_cast<const std::byte*>(matrix), 0, 1, count};
  double highest = 0;
  double lowest = 0;
  fold_kernel(Fold::kMax, DType::kFloat64).along(reinterpret_cast<std::byte*>(&highest), all);
  fold_kernel(Fold::kMin, DType::kFloat64).along(reinterpret_cast<std::byte*>(&lowest), all);
  const double largest = std::max(highest, -lowest);
  if (!std::isfinite(largest)) {
    std::fill_n(values, columns, std::numeric_limits<double>::quiet_NaN());
    return;
  }
  // Sums of huge elements could overflow, and products of tiny ones lose bits.
  const double scale = largest > 0x1p900 ? 0x1p-100 : largest < 0x1p-900 ? 0x1p200 : 1;
  if (scale != 1)
    std::transform(matrix, matrix + count, matrix, [&](double x) { return x * scale; });
  bidiagonalize(scratch, matrix, rows, columns, scratch + 2 * columns);
  scratch[2 * columns - 1] = 0;

  // The squares get the whole range of the doubles.
  const int shift = largest == 0 ? 0 : 480 - std::ilogb(largest * scale);
  for (double& entry : std::span(scratch, 2 * columns)) {
    entry = std::ldexp(entry, shift);
    entry *= entry;
  }
  bisect(values, scratch, columns, std::numeric_limits<double>::digits - precision);
  for (double& value : std::span(values, columns)) value = std::ldexp(value, -shift) / scale;
}

}  // namespace tensorlane::kernels
