// Registered dtypes through the C++ API.
#include "types/registry.h"

#include <cmath>

#include "exec/codec.h"
#include "ops/assign.h"
#include "ops/elementwise.h"
#include "ops/to.h"
#include "tensor_checks.h"

namespace tensorlane {
namespace {

void decode_tenths(DType /*dtype*/, std::byte* out, const std::byte* in, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    reinterpret_cast<double*>(out)[i] = reinterpret_cast<const int16_t*>(in)[i] / 10.0;
  }
}

void encode_tenths(DType /*dtype*/, std::byte* out, const std::byte* in, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const double value = reinterpret_cast<const double*>(in)[i];
    if (std::abs(value) > 3000) range_error({value, " is too large"});
    reinterpret_cast<int16_t*>(out)[i] = static_cast<int16_t>(std::lround(value * 10));
  }
}

TEST_CASE("a registered dtype converts, and a failed write changes nothing") {
  DTypeDefinition definition = {"tenths",        DType::kInt16,
                                DType::kFloat64, class_set(TypeClass::kReal),
                                decode_tenths,   encode_tenths};
  const DType tenths = register_dtype(definition);
  CHECK(register_dtype(definition) == tenths);
  CHECK(is(tenths, TypeClass::kOrd));
  definition.classes = 0;
  CHECK_REFUSED(kRange, register_dtype(definition));

  const Tensor x = cast(vector_of<double>({0.26, -7, 2999}), tenths);
  assign(slice(x, "1:2"), 1.5);
  CHECK_REFUSED(kRange, assign(x, vector_of<float>({1, 2, 4000})));
  CHECK(holds<double>(cast(slice(x, "::-1"), DType::kFloat64), {2999, 1.5, 0.3}));
  CHECK_REFUSED(kType, add(x, x));
}

TEST_CASE("every float8 number survives a round trip") {
  for (const DType float8 : {DType::kFloat8E4m3fn, DType::kFloat8E5m2}) {
    for (const DType wide : {DType::kFloat32, DType::kFloat64}) {
      const Tensor bits = arange(0, 255, 1, {.dtype = DType::kUint8});
      const Tensor values = cast(reinterpret(bits, float8), wide);
      const Tensor back = cast(values, float8);
      const Tensor is_nan = isnan(values);
      for (int i = 0; i < 255; ++i)
        CHECK((is_nan.data_as<bool>()[i] || back.data_as<uint8_t>()[i] == i));
    }
  }
}

}  // namespace
}  // namespace tensorlane
