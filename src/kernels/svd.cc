// Reflections make the matrix bidiagonal, and bisection then finds each singular value of that.
#include "kernels/svd.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "kernels/fold.h"
#include "kernels/math/lanes.h"

namespace tensorlane::kernels {
namespace {

double dot(const double* a, const double* b, size_t count) {
  Vec<double> even = math::zero<double>();
  Vec<double> odd = even;
  size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    even += load(a + i) * load(b + i);
    odd += load(a + i + 2) * load(b + i + 2);
  }
  double sum = hn::ReduceSum(Tag<double>(), even + odd);
  for (; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

HWY_NOINLINE void add_multiple(double* to, const double* from, double factor, size_t count) {
  size_t i = 0;
  for (; i + 2 <= count; i += 2) store(load(to + i) + splat(factor) * load(from + i), to + i);
  if (i < count) to[i] += factor * from[i];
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
      add_multiple(values, sums, -left.scale * values[-1], width);
      add_multiple(values, corner + 1, -right.scale * dot(values, corner + 1, width), width);
    }
  }
}

/// The singular values are the positive eigenvalues of the tridiagonal matrix that has a zero
/// diagonal and these entries beside it. The signs of its pivots count those below a bound. Taking
/// one bit of a bound's representation at a time resolves small values as finely as large ones.
void bisect(double* values, const double* entries, size_t count) {
  constexpr size_t kChains = 4;
  for (size_t first = 0; first < count; first += 2 * kChains) {
    std::array<Vec<uint64_t>, kChains> found;
    found.fill(hn::Zero(Tag<uint64_t>()));
    for (int bit = 62; bit >= 0; --bit) {
      std::array<Vec<double>, kChains> bound;
      std::array<Vec<double>, kChains> pivot;
      std::array<Vec<int64_t>, kChains> above;
      for (size_t i = 0; i < kChains; ++i) {
        pivot[i] = bound[i] = as<double>(hn::Or(found[i], splat(uint64_t{1} << bit)));
        above[i] = hn::Zero(Tag<int64_t>());
      }
      for (size_t k = 0; k + 1 < 2 * count; ++k) {
        const Vec<double> entry = splat(entries[k]);
        for (size_t i = 0; i < kChains; ++i) {
          pivot[i] = entries[k] == 0 ? bound[i] : bound[i] - entry * (entry / pivot[i]);
          above[i] -= as<int64_t>(hn::VecFromMask(Tag<double>(), pivot[i] < math::zero<double>()));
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
      values[first + i] = bits[i] == 0 ? 0 : std::bit_cast<double>(bits[i] + 1);
    }
  }
}

}  // namespace

void singular_values(double* values, double* matrix, size_t rows, size_t columns, double* scratch) {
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
  bisect(values, scratch, columns);
  std::transform(values, values + columns, values, [&](double x) { return x / scale; });
}

}  // namespace tensorlane::kernels
