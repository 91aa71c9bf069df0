// The table of casts between every pair of dtypes.
#include <array>
#include <complex>
#include <type_traits>
#include <utility>

#include "kernels/convert.h"
#include "kernels/kernel.h"
#include "kernels/map.h"
#include "types/element.h"

namespace tensorlane::kernels {
namespace {

template <class From, class To>
struct RealCast {
  static constexpr size_t kStep = kStepBytes / std::max(sizeof(LaneOf<From>), sizeof(LaneOf<To>));

  static void run_steps(std::byte* out, const Source* sources, size_t steps) {
    Source source = sources[0];
    for (; steps != 0; --steps, source.data += source.stride * kStep, out += kStep * sizeof(To)) {
      for (size_t i = 0; i < kStep; i += kOctet) {
        const auto octet = read_octet<From>(source.data + i * sizeof(From));
        write_octet<To>(convert<To, From>(octet), out + i * sizeof(To));
      }
    }
  }

  static constexpr Kernel kKernel = {run_steps, std::countr_zero(kStep), 1, sizeof(To)};
};

/// Between the complex dtypes: the cast of their parts, twice as long.
template <class From, class To>
struct ComplexCast {
  using Parts = RealCast<From, To>;

  static void run_steps(std::byte* out, const Source* sources, size_t steps) {
    const Source parts = {sources[0].data, sources[0].stride / 2};
    Parts::run_steps(out, &parts, steps);
  }

  static constexpr Kernel kKernel = {run_steps, Parts::kKernel.step_log2 - 1, 1, 2 * sizeof(To)};
};

template <size_t kSize>
void copy_steps(std::byte* out, const Source* sources, size_t steps) {
  Source source = sources[0];
  for (; steps != 0; --steps, out += kStepBytes) {
    copy_step(out, source.data);
    source.data += source.stride * (kStepBytes / kSize);
  }
}

struct IsNonzero {
  template <class V>
  HWY_INLINE auto operator()(V value) const {
    return hn::Ne(value, hn::Zero(hn::DFromV<V>()));
  }
  template <class T>
  HWY_INLINE auto operator()(ComplexVec<T> value) const {
    return hn::Or((*this)(value.re), (*this)(value.im));
  }
};

struct IsNonzeroHalf {
  HWY_INLINE auto operator()(Vec<uint16_t> bits) const {
    return IsNonzero()(hn::ShiftLeft<1>(bits));
  }
};

struct RealPart {
  template <class T>
  HWY_INLINE Vec<T> operator()(ComplexVec<T> value) const {
    return value.re;
  }
};

struct WithZeroImaginary {
  template <class V, class T = hn::TFromV<V>>
  HWY_INLINE ComplexVec<T> operator()(V value) const {
    return {value, hn::Zero(Tag<T>())};
  }
};

template <class From, class To>
constexpr Kernel make_cast() {
  constexpr bool kBetweenIntegers = std::is_integral_v<From> && std::is_integral_v<To>;
  constexpr bool kToBool = std::is_same_v<To, bool>;

  if constexpr (std::is_same_v<From, bool>) {
    // Bools are bytes of 0 and 1.
    return kToBool ? make_cast<uint8_t, uint8_t>() : make_cast<uint8_t, To>();
  } else if constexpr (kToBool && HalfFloat<From>) {
    return Map<IsNonzeroHalf, uint16_t, 1>::kKernel;
  } else if constexpr (kToBool && kBetweenIntegers) {
    return Map<IsNonzero, std::make_unsigned_t<From>, 1>::kKernel;
  } else if constexpr (kToBool) {
    return Map<IsNonzero, From, 1>::kKernel;
  } else if constexpr (std::is_same_v<From, To> ||
                       (kBetweenIntegers && sizeof(From) == sizeof(To))) {
    return {copy_steps<sizeof(To)>, std::countr_zero(kStepBytes / sizeof(To)), 1, sizeof(To)};
  } else if constexpr (ComplexNumber<From> && ComplexNumber<To>) {
    return ComplexCast<typename From::value_type, typename To::value_type>::kKernel;
  } else if constexpr (ComplexNumber<From> || ComplexNumber<To>) {
    if constexpr (real_dtype(dtype_of<From>()) != real_dtype(dtype_of<To>())) {
      return {};
    } else {
      return Map<std::conditional_t<ComplexNumber<To>, WithZeroImaginary, RealPart>, From,
                 1>::kKernel;
    }
  } else if constexpr (kBetweenIntegers) {
    // Only the sign of a source that is widened affects the bits.
    using Source =
        std::conditional_t<(sizeof(From) < sizeof(To)), From, std::make_unsigned_t<From>>;
    return RealCast<Source, std::make_unsigned_t<To>>::kKernel;
  } else {
    return RealCast<From, To>::kKernel;
  }
}

constexpr auto kCasts = []<size_t... kPair>(std::index_sequence<kPair...>) {
  return std::array{make_cast<ElementOf<static_cast<DType>(kPair / kDTypeCount)>,
                              ElementOf<static_cast<DType>(kPair % kDTypeCount)>>()...};
}(std::make_index_sequence<kDTypeCount * kDTypeCount>());

}  // namespace

const Kernel& cast_kernel(DType from, DType to) {
  return kCasts[index_of(from) * kDTypeCount + index_of(to)];
}

}  // namespace tensorlane::kernels
