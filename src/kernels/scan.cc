#include "kernels/scan.h"

#include <algorithm>
#include <complex>

#include "base/checked.h"
#include "kernels/bytes.h"
#include "kernels/functors/arithmetic.h"

namespace tensorlane::kernels {
namespace {

/// Sums four elements before it adds the total so far, so that only one addition in four waits for
/// another. Sums of values of one sign stay monotonic.
size_t sum_in_fours(double* values, size_t count) {
  const auto last_lane = [](Vec<double> v) { return hn::Broadcast<1>(v); };
  Vec<double> total = splat(values[-1]);
  size_t done = 0;
  for (; done + 4 <= count; done += 4) {
    const Vec<double> negative_zero = constant<-0.0>();
    const Vec<double> low = load(values + done);
    const Vec<double> high = load(values + done + 2);
    const Vec<double> first = low + hn::InterleaveLower(Tag<double>(), negative_zero, low);
    const Vec<double> second =
        last_lane(first) + (high + hn::InterleaveLower(Tag<double>(), negative_zero, high));
    store(total + first, values + done);
    store(total + second, values + done + 2);
    total += last_lane(second);
  }
  return done;
}

template <class Functor, class T>
void scan_with(T* values, size_t count, size_t lag) {
  using Lanes = Group<T>;
  size_t done = 0;
  if constexpr (std::is_same_v<Functor, functors::Add> && std::is_same_v<T, double>) {
    if (lag == 1) done = sum_in_fours(values, count);
  }
  const auto combine = [&](size_t i, std::byte* out) TENSORLANE_INLINE_LAMBDA {
    const auto read = [](const T* from) {
      return Lanes::read(reinterpret_cast<const std::byte*>(from));
    };
    Output<typename Lanes::Type>::template write<1>(
        out, [&](size_t /*group*/) { return Functor()(read(values + i - lag), read(values + i)); });
  };
  for (; lag >= Lanes::kCount && done + Lanes::kCount <= count; done += Lanes::kCount) {
    combine(done, reinterpret_cast<std::byte*>(values + done));
  }
  if constexpr (ComplexNumber<T>) {
    for (T group[Lanes::kCount]; done < count; ++done) {
      combine(done, reinterpret_cast<std::byte*>(group));
      values[done] = group[0];
    }
  } else {
    // Each element needs the one before it, which is kept in a register.
    T previous = *(values + done - lag);
    for (; done < count; ++done) {
      previous = values[done] = Functor()(previous, values[done]);
    }
  }
}

template <class Functor>
void scan_as(DType dtype, std::byte* values, size_t count, size_t lag) {
  if (dtype == DType::kUint64) {
    scan_with<Functor>(reinterpret_cast<uint64_t*>(values), count, lag);
  } else if (dtype == DType::kFloat64) {
    scan_with<Functor>(reinterpret_cast<double*>(values), count, lag);
  } else {
    scan_with<Functor>(reinterpret_cast<std::complex<double>*>(values), count, lag);
  }
}

/// A running total is `settled + recent`. The second part takes the next few rows, so that no
/// rounding of a large total carries over.
struct Total {
  Vec<float> settled;
  Vec<float> recent;
};

/// Leaves in `recent` only what the rounded total cannot hold.
HWY_INLINE Total settle(Total total) {
  // Knuth's two-sum, which an infinite total turns into NaN. An exact total gets the error -0,
  // which changes no sum.
  const Vec<float> after = total.settled + total.recent;
  const Vec<float> taken = after - total.settled;
  const Vec<float> excess = ((after - taken) - total.settled) + (taken - total.recent);
  return {after, constant<-0.0F>() - hn::IfThenZeroElse(hn::IsNaN(excess), excess)};
}

/// Takes each vector of totals down `kRows` rows.
template <size_t kRows, bool kSettles>
HWY_INLINE void add_rows(Total* totals, std::byte* out, const std::byte* from, ptrdiff_t stride,
                         size_t bytes) {
  const auto add = [&](ptrdiff_t offset) TENSORLANE_INLINE_LAMBDA {
    Total total = *totals;
    for (size_t row = 0; row < kRows; ++row, offset += stride) {
      total.recent += load_bytes<float>(from + offset);
      store_bytes(total.settled + total.recent, out + offset);
    }
    if constexpr (kSettles) {
      *totals++ = settle(total);
    } else {
      totals++->recent = total.recent;
    }
  };
  // The last vector steps back, so some columns are computed twice.
  const auto last = static_cast<ptrdiff_t>(bytes - kVectorBytes);
  for (ptrdiff_t offset = 0; offset < last; offset += kVectorBytes) add(offset);
  add(last);
}

}  // namespace

void sum_down_columns(std::byte* out, const Rows& rows) {
  constexpr size_t kTogether = 4;
  const size_t bytes = rows.length * sizeof(float);
  Total totals[kMaxRunningSums / kLanes<float>];
  std::fill_n(totals, divide_rounding_up(bytes, kVectorBytes), Total{splat(-0.0F), splat(-0.0F)});
  for (size_t row = 0; row < rows.count;) {
    std::byte* const target = out + (rows.row(row) - rows.data);
    if (row + kTogether > rows.count) {
      add_rows<1, false>(totals, target, rows.row(row++), rows.stride, bytes);
      continue;
    }
    row % (2 * kTogether) == 0
        ? add_rows<kTogether, false>(totals, target, rows.row(row), rows.stride, bytes)
        : add_rows<kTogether, true>(totals, target, rows.row(row), rows.stride, bytes);
    row += kTogether;
  }
}

void scan(Op op, DType dtype, std::byte* values, size_t count, size_t lag) {
  if (op == Op::kAdd) return scan_as<functors::Add>(dtype, values, count, lag);
  scan_as<functors::Mul>(dtype, values, count, lag);
}

}  // namespace tensorlane::kernels
