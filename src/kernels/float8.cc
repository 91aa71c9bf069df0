#include "kernels/float8.h"

#include <cmath>
#include <limits>

#include "kernels/simd.h"

namespace tensorlane::kernels {
namespace {

template <class T>
void round_lanes(uint8_t* out, const T* values, size_t count, Float8Format format) {
  using Bits = hwy::MakeUnsigned<T>;
  constexpr int kMantissaBits = std::numeric_limits<T>::digits - 1;
  constexpr int kBias = std::numeric_limits<T>::max_exponent - 1;
  const auto power_of_two = [](int exponent) {
    return as<T>(splat(static_cast<Bits>(kBias + exponent) << kMantissaBits));
  };
  const int dropped = kMantissaBits - format.mantissa_bits;
  const Vec<T> smallest_normal = power_of_two(1 - format.bias);
  // Its last place is worth the smallest subnormal, so adding it rounds a subnormal.
  const Vec<T> aligner = power_of_two(1 - format.bias + dropped);
  const Vec<Bits> one = splat(Bits{1});
  const Vec<Bits> below_half = splat((Bits{1} << (dropped - 1)) - 1);
  const Vec<Bits> rebias = splat(static_cast<Bits>(kBias - format.bias) << format.mantissa_bits);
  const Vec<Bits> overflow = splat(Bits{format.overflow});
  const Vec<Bits> nan = splat(Bits{format.nan});
  const hn::Rebind<uint8_t, Tag<Bits>> bytes;

  for (size_t i = 0; i < count; i += kLanes<T>) {
    const Vec<T> value = load(values + i);
    const Vec<T> magnitude = hn::Abs(value);
    const Vec<Bits> bits = as<Bits>(magnitude);
    const Vec<Bits> odd = hn::And(hn::ShiftRightSame(bits, dropped), one);
    const Vec<Bits> normal = hn::ShiftRightSame(bits + below_half + odd, dropped) - rebias;
    const Vec<Bits> subnormal = as<Bits>(magnitude + aligner) - as<Bits>(aligner);
    const auto is_subnormal = hn::RebindMask(Tag<Bits>(), hn::Lt(magnitude, smallest_normal));
    Vec<Bits> code = hn::IfThenElse(is_subnormal, subnormal, hn::Min(normal, overflow));
    code = hn::IfThenElse(hn::RebindMask(Tag<Bits>(), hn::IsNaN(value)), nan, code);
    const Vec<Bits> sign = hn::ShiftRight<8 * sizeof(T) - 8>(hn::Xor(as<Bits>(value), bits));
    hn::StoreU(hn::TruncateTo(bytes, hn::Or(code, sign)), bytes, out + i);
  }
}

}  // namespace

float float8_value(uint8_t bits, Float8Format format) {
  const int code = bits & 0x7F;
  const int exponent = code >> format.mantissa_bits;
  const int unit = 1 << format.mantissa_bits;
  const int significand = code % unit + (exponent != 0 ? unit : 0);
  float magnitude = std::ldexp(static_cast<float>(significand),
                               (exponent != 0 ? exponent : 1) - format.bias - format.mantissa_bits);
  if (code == format.overflow) magnitude = std::numeric_limits<float>::infinity();
  if (code > format.overflow || code == format.nan) {
    magnitude = std::numeric_limits<float>::quiet_NaN();
  }
  return code == bits ? magnitude : -magnitude;
}

void round_to_float8(uint8_t* out, const float* values, size_t count, Float8Format format) {
  round_lanes(out, values, count, format);
}

void round_to_float8(uint8_t* out, const double* values, size_t count, Float8Format format) {
  round_lanes(out, values, count, format);
}

}  // namespace tensorlane::kernels
