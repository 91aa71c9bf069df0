// Evenly spaced values. These write whole steps, so `out` must be padded.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

/// `out[i] = origin + (first_index + i) * step`, so that errors do not add up.
void ramp(double* out, size_t count, double origin, double step, double first_index);

/// `out[i] = first + i * step`, wrapping.
template <class Unsigned>
void integer_ramp(Unsigned* out, size_t count, Unsigned first, Unsigned step);

}  // namespace tensorlane::kernels
