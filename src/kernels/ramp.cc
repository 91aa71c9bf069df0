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

void ramp(uint64_t* out, size_t count, uint64_t first, uint64_t step) {
  Vec<uint64_t> values = hn::Dup128VecFromValues(Tag<uint64_t>(), first, first + step);
  for (size_t i = 0; i < count; i += 4 * kLanes<uint64_t>) {
    for (size_t k = 0; k < 4 * kLanes<uint64_t>; k += kLanes<uint64_t>) {
      store(values + splat<uint64_t>(k * step), out + i + k);
    }
    values += splat<uint64_t>(4 * kLanes<uint64_t> * step);
  }
}

}  // namespace tensorlane::kernels
