#include "kernels/ramp.h"

#include "kernels/simd.h"

namespace tensorlane::kernels {

void ramp(double* out, size_t count, double origin, double step, double first_index) {
  Vec<double> indices = hn::Iota(Tag<double>(), first_index);
  // Several vectors a step, so that the additions to the indices do not set the pace.
  for (size_t i = 0; i < count; i += 4 * kLanes<double>) {
    for (size_t k = 0; k < 4 * kLanes<double>; k += kLanes<double>) {
      store(splat(origin) + (indices + splat(static_cast<double>(k))) * splat(step), out + i + k);
    }
    indices += splat<double>(4 * kLanes<double>);
  }
}

template <class Unsigned>
void integer_ramp(Unsigned* out, size_t count, Unsigned first, Unsigned step) {
  constexpr size_t kCount = kLanes<Unsigned>;
  Vec<Unsigned> values = splat(first) + hn::Iota(Tag<Unsigned>(), 0) * splat(step);
  for (size_t i = 0; i < count; i += 4 * kCount) {
    for (size_t k = 0; k < 4 * kCount; k += kCount)
      store(values + splat<Unsigned>(k * step), out + i + k);
    values += splat<Unsigned>(4 * kCount * step);
  }
}

template void integer_ramp(uint32_t*, size_t, uint32_t, uint32_t);
template void integer_ramp(uint64_t*, size_t, uint64_t, uint64_t);

}  // namespace tensorlane::kernels
