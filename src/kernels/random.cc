#include "kernels/random.h"

#include <array>
#include <cmath>
#include <numbers>

#include "kernels/bytes.h"
#include "kernels/math/log.h"
#include "kernels/math/trig.h"

namespace tensorlane::kernels {
namespace {

using Words = Vec<uint32_t>;

/// Independent states, whose instructions overlap in the processor. Two make a draw.
struct State {
  static constexpr size_t kCount = 4;

  std::array<Words, kCount> first;
  std::array<Words, kCount> second;

  template <int... kRotations>
  HWY_INLINE void mix() {
    (mix_once<kRotations>(), ...);
  }

  template <int kRotation>
  HWY_INLINE void mix_once() {
    for (size_t i = 0; i < kCount; ++i) {
      first[i] += second[i];
      second[i] = hn::Xor(hn::RotateLeft<kRotation>(second[i]), first[i]);
    }
  }

  HWY_INLINE void add_key(uint32_t to_first, uint32_t to_second) {
    for (size_t i = 0; i < kCount; ++i) {
      first[i] += splat(to_first);
      second[i] += splat(to_second);
    }
  }
};

/// A multiple of 2^-precision in [0, 1), from the highest bits.
template <class T>
HWY_INLINE Vec<T> uniform_of(const std::byte* from, int precision) {
  using Bits = math::Bits<T>;
  const Vec<Bits> whole = hn::ShiftRightSame(load_bytes<Bits>(from), 8 * sizeof(T) - precision);
  const auto unit = std::bit_cast<T>(static_cast<Bits>(math::kExponentBias<T> - precision)
                                     << math::kMantissaBits<T>);
  return hn::ConvertTo(Tag<T>(), as<hwy::MakeSigned<T>>(whole)) * splat(unit);
}

template <class T>
void to_uniform(std::byte* values, size_t bytes, int precision) {
  for (size_t i = 0; i < bytes; i += kVectorBytes)
    store_bytes(uniform_of<T>(values + i, precision), values + i);
}

/// Box and Muller's method. The radius uses all but one bit, which carries float32 out to 6.6.
template <class T>
void to_normal(std::byte* values, size_t bytes, T scale) {
  constexpr int kPrecision = 8 * sizeof(T) - 1;
  const Vec<T> half_step = splat(std::ldexp(T(1), -kPrecision - 1));
  HWY_UNROLL(1)
  for (size_t i = 0; i < bytes; i += 2 * kVectorBytes) {
    const Vec<T> positive = uniform_of<T>(values + i, kPrecision) + half_step;
    const Vec<T> radius = splat(scale) * hn::Sqrt(constant<T(-2)>() * math::log(positive));
    const Vec<T> turns = uniform_of<T>(values + i + kVectorBytes, kPrecision);
    const auto [sine, cosine] =
        math::detail::sincos_moderate(turns * constant<2 * std::numbers::pi_v<T>>());
    store_bytes(radius * cosine, values + i);
    store_bytes(radius * sine, values + i + kVectorBytes);
  }
}

}  // namespace

void random_bits(std::byte* out, size_t draws, uint64_t seed, uint64_t counter) {
  constexpr uint32_t kParity = 0x1BD11BDA;
  const auto high = static_cast<uint32_t>(seed >> 32);
  const auto low = static_cast<uint32_t>(seed);
  const uint32_t keys[] = {high, low, high ^ low ^ kParity, high, low, high ^ low ^ kParity, high};
  // The counter is a multiple of the step, so adding a lane's number never carries.
  for (size_t done = 0; done < draws; done += 2, out += 2 * kDrawBytes) {
    State state;
    for (size_t i = 0; i < State::kCount; ++i, counter += kLanes<uint32_t>) {
      state.first[i] = splat(static_cast<uint32_t>(counter >> 32));
      state.second[i] = splat(static_cast<uint32_t>(counter)) + hn::Iota(Tag<uint32_t>(), 0);
    }
    state.add_key(keys[0], keys[1]);
    HWY_UNROLL(1)
    for (uint32_t group = 1; group <= 5; ++group) {
      group % 2 == 1 ? state.mix<13, 15, 26, 6>() : state.mix<17, 29, 16, 24>();
      state.add_key(keys[group], keys[group + 1] + group);
    }
    for (size_t i = 0; i < State::kCount; ++i) {
      store_bytes(state.first[i], out + 2 * i * kVectorBytes);
      store_bytes(state.second[i], out + (2 * i + 1) * kVectorBytes);
    }
  }
}

void bits_to_uniform(std::byte* values, size_t draws, DType dtype, int precision) {
  (dtype == DType::kFloat32 ? to_uniform<float> : to_uniform<double>)(values, draws * kDrawBytes,
                                                                      precision);
}

void bits_to_normal(std::byte* values, size_t draws, DType dtype, double scale) {
  if (dtype == DType::kFloat32)
    return to_normal(values, draws * kDrawBytes, static_cast<float>(scale));
  to_normal(values, draws * kDrawBytes, scale);
}

// The random bits are a fraction, and the integer is the whole part of that times the span.
void bits_to_integers(std::byte* values, size_t draws, uint64_t lowest, uint64_t span) {
  const size_t bytes = draws * kDrawBytes;
  if (bytes_per_integer(span) == 8) {
    const Vec<uint64_t> spans = splat(span);
    for (size_t i = 0; i < bytes; i += kVectorBytes) {
      const Vec<uint64_t> bits = load_bytes<uint64_t>(values + i);
      const Vec<uint64_t> carry =
          hn::ShiftRight<32>(multiply64(hn::And(bits, constant<uint64_t{UINT32_MAX}>()), spans));
      store_bytes(
          hn::ShiftRight<32>(multiply64(hn::ShiftRight<32>(bits), spans) + carry) + splat(lowest),
          values + i);
    }
    return;
  }
  // No SIMD instruction gives the high half of a 64-bit product.
  auto* const words = reinterpret_cast<uint64_t*>(values);
  for (size_t i = 0; i < bytes / 16; ++i) {
    const __uint128_t scaled =
        __uint128_t{words[2 * i]} * span + (__uint128_t{words[2 * i + 1]} * span >> 64);
    words[i] = lowest + (span == 0 ? words[2 * i] : static_cast<uint64_t>(scaled >> 64));
  }
}

void bits_to_permutation(int32_t* order, const uint64_t* bits, size_t count) {
  // Fisher and Yates's shuffle, inside out. Each place is drawn as in `bits_to_integers`.
  for (size_t next = 0; next < count; ++next) {
    const uint64_t span = next + 1;
    const uint64_t carry = (bits[next] & UINT32_MAX) * span >> 32;
    const auto place = static_cast<size_t>(((bits[next] >> 32) * span + carry) >> 32);
    order[next] = order[place];
    order[place] = static_cast<int32_t>(next);
  }
}

}  // namespace tensorlane::kernels
