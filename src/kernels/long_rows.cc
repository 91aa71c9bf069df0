#include "kernels/long_rows.h"

#include <array>
#include <cstring>

#include "kernels/bytes.h"
#include "kernels/intrinsics.h"
#include "kernels/kernel.h"

namespace tensorlane::kernels {
namespace {

template <class T>
using Step = std::array<Vec<T>, kStepBytes / kVectorBytes>;

template <class T>
HWY_INLINE Step<T> load_step(const std::byte* from) {
  Step<T> step;
  for (size_t i = 0; i < step.size(); ++i) step[i] = load_bytes<T>(from + i * kVectorBytes);
  return step;
}

/// Calls `add(step)` for the steps of a row. The last is filled up with zeros.
template <class T, class Add>
HWY_INLINE void for_each_step(const std::byte* row, size_t bytes, Add add) {
  const std::byte* const end = row + bytes;
  const std::byte* const tail = end - bytes % kStepBytes;
  HWY_UNROLL(1)
  for (; row != tail; row += kStepBytes) add(load_step<T>(row));
  Step<T> last = load_step<T>(row);
  const Step<T> masks = load_step<T>(mask_of_first(static_cast<size_t>(end - row)));
  for (size_t i = 0; i < last.size(); ++i) last[i] = hn::And(last[i], masks[i]);
  add(last);
}

template <class T>
HWY_INLINE void write(std::byte* out, size_t index, T value) {
  std::memcpy(out + index * sizeof value, &value, sizeof value);
}

}  // namespace

// A sum finds NaN with one instruction, on units of the processor that the comparisons leave idle.
template <class T, bool kLargest>
bool try_extremes_along(std::byte* out, const Rows& given) {
  const auto better = [](Vec<T> a, Vec<T> b) {
    return kLargest ? pseudo_max(a, b) : pseudo_min(a, b);
  };
  const Rows rows = given;
  for (size_t row = 0; row < rows.count; ++row) {
    const std::byte* const last = rows.row(row) + rows.length * sizeof(T) - kStepBytes;
    Step<T> best = load_step<T>(last);
    Step<T> sums = best;
    HWY_UNROLL(1)
    for (const std::byte* next = rows.row(row); next < last; next += kStepBytes) {
      const Step<T> step = load_step<T>(next);
      for (size_t i = 0; i < step.size(); ++i) {
        best[i] = better(best[i], step[i]);
        sums[i] += step[i];
      }
    }
    const Vec<T> sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    if (!hn::AllFalse(Tag<T>(), hn::IsNaN(sum))) return false;
    Vec<T> lanes = better(better(best[0], best[1]), better(best[2], best[3]));
    if constexpr (sizeof(T) == 4) lanes = better(lanes, hn::Reverse2(Tag<T>(), lanes));
    write(out, row, hn::GetLane(better(lanes, hn::Reverse(Tag<T>(), lanes))));
  }
  return true;
}

template bool try_extremes_along<float, true>(std::byte*, const Rows&);
template bool try_extremes_along<float, false>(std::byte*, const Rows&);
template bool try_extremes_along<double, true>(std::byte*, const Rows&);
template bool try_extremes_along<double, false>(std::byte*, const Rows&);

template <bool kWanted>
void find_bool_along(std::byte* out, const Rows& given) {
  const auto holds = [](const std::byte* from) {
    const Step<uint8_t> step = load_step<uint8_t>(from);
    if constexpr (kWanted) {
      return any_bit_set(hn::Or(hn::Or3(step[0], step[1], step[2]), step[3]));
    } else {
      const Bytes all = hn::And(hn::And(step[0], step[1]), hn::And(step[2], step[3]));
      return any_bit_set(hn::Xor(all, constant<uint8_t{1}>()));
    }
  };
  const Rows rows = given;
  for (size_t row = 0; row < rows.count; ++row) {
    const std::byte* next = rows.row(row);
    const std::byte* const last = next + rows.length - kStepBytes;
    while (next < last && !holds(next)) next += kStepBytes;
    write<uint8_t>(out, row, (next < last || holds(last)) == kWanted);
  }
}

template void find_bool_along<true>(std::byte*, const Rows&);
template void find_bool_along<false>(std::byte*, const Rows&);

// The sum of the upper halves is exact. So is that of the lower ones, which is what a wrapping sum
// of the whole elements holds beyond it.
void sum_int32_along(std::byte* out, const Rows& given) {
  const Rows rows = given;
  for (size_t row = 0; row < rows.count; ++row) {
    Step<int32_t> wrapped;
    wrapped.fill(hn::Zero(Tag<int32_t>()));
    Step<int32_t> upper = wrapped;
    for_each_step<int32_t>(rows.row(row), rows.length * sizeof(int32_t), [&](const auto& step) {
      for (size_t i = 0; i < step.size(); ++i) {
        wrapped[i] += step[i];
        upper[i] += hn::ShiftRight<16>(step[i]);
      }
    });
    const auto total = [](const Step<int32_t>& sums) {
      return hn::ReduceSum(Tag<uint32_t>(), as<uint32_t>(sums[0] + sums[1] + sums[2] + sums[3]));
    };
    const int64_t uppers = int64_t{static_cast<int32_t>(total(upper))} * 65536;
    const uint32_t whole = total(wrapped);
    write<int64_t>(out, row, uppers + (whole - static_cast<uint32_t>(uppers)));
  }
}

void sum_uint8_along(std::byte* out, const Rows& given) {
  const Rows rows = given;
  for (size_t row = 0; row < rows.count; ++row) {
    Vec<int32_t> total = hn::Zero(Tag<int32_t>());
    for_each_step<uint16_t>(rows.row(row), rows.length, [&](const auto& step) {
      // As above, with bytes as the halves. Their sums are too small to have a sign.
      const auto half = [&](size_t i) { return hn::ShiftRight<8>(step[i]); };
      const Vec<uint16_t> upper = (half(0) + half(1)) + (half(2) + half(3));
      const Vec<uint16_t> lower =
          (step[0] + step[1]) + (step[2] + step[3]) - hn::ShiftLeft<8>(upper);
      total += hn::SumsOf2(as<int16_t>(upper + lower));
    });
    write(out, row, hn::ReduceSum(Tag<int32_t>(), total));
  }
}

}  // namespace tensorlane::kernels
