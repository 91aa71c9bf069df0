#include "kernels/ramp.h"

#include "kernels/simd.h"

namespace tensorlane::kernels {

void ramp(double* out, size_t count, double origin, double step, double first_index) {
  Vec<double> indices = hn::Iota(Tag<double>(), first_index);
  for (size_t i = 0; i < count; i += kLanes<double>) {
    store(splat(origin) + indices * splat(step), out + i);
    indices += splat<double>(kLanes<double>);
  }
}

void ramp(uint64_t* out, size_t count, uint64_t first, uint64_t step) {
  Vec<uint64_t> values = hn::Dup128VecFromValues(Tag<uint64_t>(), first, first + step);
  for (size_t i = 0; i < count; i += kLanes<uint64_t>) {
    store(values, out + i);
    values += splat<uint64_t>(kLanes<uint64_t> * step);
  }
}

}  // namespace tensorlane::kernels
