// Random values as a function of a seed and a counter. This header does not include Highway.
#pragma once

#include <cstddef>
#include <cstdint>

#include "types/dtype.h"

namespace tensorlane::kernels {

/// A draw takes this many counters, and gives 64 random bytes.
inline constexpr size_t kCountersPerDraw = 8;
inline constexpr size_t kDrawBytes = 64;

/// Threefry-2x32 with 20 rounds. Each half of a draw has the first words of four counters' results,
/// and then their second words. It writes draws in pairs, so `out` needs room for an even number.
void random_bits(std::byte* out, size_t draws, uint64_t seed, uint64_t counter);

// These turn random bytes into values in place. The float dtype is float32 or float64.

/// Multiples of 2^-precision in [0, 1).
void bits_to_uniform(std::byte* values, size_t draws, DType dtype, int precision);

/// Standard normal values, times `scale`.
void bits_to_normal(std::byte* values, size_t draws, DType dtype, double scale);

/// How many random bytes make one integer below `span`, where 0 stands for 2^64. They are so many
/// that no integer is more likely than another by more than one part in 2^32.
constexpr size_t bytes_per_integer(uint64_t span) { return span - 1 < UINT32_MAX ? 8 : 16; }

/// Consecutive uint64 values from `lowest`, which wrap.
void bits_to_integers(std::byte* values, size_t draws, uint64_t lowest, uint64_t span);

/// The integers below `count` in a random order, from one word of `bits` each.
void bits_to_permutation(int32_t* order, const uint64_t* bits, size_t count);

}  // namespace tensorlane::kernels
