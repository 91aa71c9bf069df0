// The C++ API, called as a native program calls it.
#include <algorithm>
#include <complex>
#include <limits>

#include "ops/assign.h"
#include "ops/elementwise.h"
#include "ops/to.h"
#include "ops/views.h"
#include "tensor_checks.h"
#include "types/limits.h"

namespace tensorlane {
namespace {

using enum DType;

Tensor counting(const Dims& shape) { return reshape(arange(0, count_elements(shape), 1), shape); }

Conversion parse(std::initializer_list<Argument> positional,
                 std::initializer_list<NamedArgument> named = {},
                 CopySlot copy_slot = CopySlot::kAllowed) {
  return parse_to({{positional.begin(), positional.size()}, {named.begin(), named.size()}},
                  copy_slot);
}

TEST_CASE("dtypes parse from their names and NumPy codes", "[types]") {
  for (const DType dtype : all_dtypes()) {
    CHECK(parse_dtype(info(dtype).name) == dtype);
    if (dtype != kBfloat16) CHECK(parse_dtype(info(dtype).numpy_code) == dtype);
  }
  CHECK(parse_dtype("<f4") == kFloat32);
  CHECK(error_kind([] { parse_dtype(""); }).has_value());
}

TEST_CASE("strong dtypes promote along JAX's lattice", "[types]") {
  CHECK(promote_types(kUint8, kInt8) == kInt16);
  CHECK(promote_types(kUint32, kInt32) == kInt64);
  CHECK(promote_types(kUint64, kInt8) == kFloat64);
  CHECK(promote_types(kInt64, kFloat16) == kFloat16);
  CHECK(promote_types(kFloat16, kBfloat16) == kFloat32);
  CHECK(promote_types(kFloat64, kComplex64) == kComplex128);
  for (const DType a : all_dtypes()) {
    CHECK(promote_types(a, a) == a);
    CHECK(promote_types(a, kBool) == a);
    for (const DType b : all_dtypes()) CHECK(promote_types(a, b) == promote_types(b, a));
  }
}

TEST_CASE("scalars are weak, and must fit an integer dtype", "[types]") {
  const Tensor bytes = vector_of<uint8_t>({100, 200});
  CHECK(holds<uint8_t>(add(bytes, 100), {200, 44}));
  CHECK(mul(bytes, 0.5).type() == ValueType{kFloat32, true});
  CHECK(mul(cast(bytes, kFloat16), 0.5).type() == ValueType{kFloat16});
  CHECK(mul(cast(bytes, kFloat64), std::complex(0.0, 1.0)).type() == ValueType{kComplex128});
  CHECK(holds<bool>(gt(bytes, -1), {true, true}));
  CHECK(Scalar(int64_t{1} << 40).dtype() == kInt64);
  CHECK(Scalar::from_number(-0.0).kind() == Kind::kFloat);
  CHECK_REFUSED(kRange, add(bytes, 300));
  CHECK_REFUSED(kRange, add(bytes, Scalar::from_number(100)));
  CHECK_REFUSED(kRange, Scalar(128).with_dtype(kInt8));
}

TEST_CASE("the x64 mode widens only the defaults", "[types]") {
  set_x64(true);
  const Tensor by_default = zeros({1});
  const Tensor asked_for = add(zeros({1}, {.dtype = kFloat32}), 0.5);
  set_x64(false);
  CHECK(by_default.dtype() == kFloat64);
  CHECK(asked_for.dtype() == kFloat32);
  CHECK(add(by_default, 0.5).dtype() == kFloat64);
}

TEST_CASE("devices parse as in PyTorch", "[types]") {
  CHECK(Device::parse("cpu") == Device::cpu());
  CHECK(Device::parse("cuda:127").index() == 127);
  CHECK(text_of(Device::parse("mps:0")) == "mps:0");
  for (const char* text : {"", "gpu", "cuda:", "cuda:01", "cuda:-1", "cuda:128", "float16"}) {
    CAPTURE(text);
    CHECK_REFUSED(kRange, Device::parse(text));
  }
}

TEST_CASE("meta tensors have shapes and dtypes but no data", "[tensor]") {
  const Tensor column = empty({100'000, 1}, {.dtype = kInt8, .device = Device::meta()});
  const Tensor square = div(column, reverse_dims(column));
  CHECK(text_of(square.shape()) == "[100000, 100000]");
  CHECK(square.dtype() == kFloat32);
  CHECK_REFUSED(kState, square.data());
  CHECK_REFUSED(kState, to(square, {.device = Device::cpu()}));
  CHECK_REFUSED(kState, to(zeros({1}), {.device = Device::parse("cuda")}));
}

TEST_CASE("impossible shapes are refused", "[tensor]") {
  CHECK_REFUSED(kRange, empty({-1}));
  CHECK_REFUSED(kRange, empty({int64_t{1} << 31}));
  CHECK_REFUSED(kRange, empty({INT64_MAX, INT64_MAX}));
  CHECK_REFUSED(kRange, unsqueeze(empty(Dims(kMaxRank, 1)), 0));
  CHECK_REFUSED(kRange, reshape(counting({6}), {4, -1}));
  CHECK_REFUSED(kRange, add(counting({2, 3}), counting({2})));
}

TEST_CASE("views share their storage and keep it alive", "[tensor]") {
  const Tensor transposed = transpose(counting({2, 3}), 0, -1);
  CHECK(holds(transposed, {0, 3, 1, 4, 2, 5}));
  CHECK(holds(slice(transposed, "::-2"), {2, 5, 0, 3}));
  CHECK(text_of(permute(counting({2, 3, 4}), {2, 0, 1}).strides()) == "[1, 12, 4]");
  CHECK(text_of(squeeze(unsqueeze(transposed, 1)).shape()) == "[3, 2]");
  CHECK(shares_memory(reshape(transposed, {3, 1, 2}), transposed));
  CHECK_FALSE(shares_memory(reshape(transposed, {6}), transposed));
  CHECK_REFUSED(kRange, view(transposed, {6}));
  CHECK_REFUSED(kRange, permute(transposed, {0, 0}));

  const Index last_column[] = {Ellipsis(), int64_t{-1}};
  assign(get(transposed, last_column), 9);
  CHECK(holds(transposed, {0, 9, 1, 9, 2, 9}));

  const Tensor repeated = expand(counting({2}), {2, -1});
  CHECK(holds(repeated, {0, 1, 0, 1}));
  CHECK(error_kind([&] { assign(repeated, 0); }).has_value());
}

TEST_CASE("parse_to takes the first of its forms that fits", "[to]") {
  const Conversion by_device = parse({"cuda:1", kFloat16, true});
  CHECK(by_device.device == Device::parse("cuda:1"));
  CHECK(by_device.dtype == kFloat16);
  CHECK((by_device.non_blocking && !by_device.copy));

  const Conversion by_dtype = parse({kInt8, false, true});
  CHECK((!by_dtype.device && by_dtype.dtype == kInt8 && by_dtype.copy));

  const Tensor model = empty({1}, {.dtype = kInt16, .device = Device::meta()});
  const Conversion by_tensor = parse({model}, {{"memoryFormat", MemoryFormat::kChannelsLast}});
  CHECK((by_tensor.device == Device::meta() && by_tensor.dtype == kInt16));
  CHECK(by_tensor.memory_format == MemoryFormat::kChannelsLast);

  CHECK(parse({1.5}).dtype == kFloat64);
  CHECK(parse({nullptr}, {{"dtype", "float16"}}).dtype == kFloat16);
}

TEST_CASE("parse_to refuses what fits no form", "[to]") {
  CHECK_REFUSED(kType, parse({kFloat16}, {{"device", "cpu"}}));
  CHECK_REFUSED(kType, parse({"cpu"}, {{"device", "cpu"}}));
  CHECK_REFUSED(kType, parse({}, {{"layout", true}}));
  CHECK_REFUSED(kType, parse({kFloat16, 1}));
  CHECK_REFUSED(kType, parse({}, {{"copy", true}}, CopySlot::kRefused));
  CHECK_REFUSED(kRange, parse({"float16"}));
  CHECK_REFUSED(kState, parse({0}));
}

TEST_CASE("to copies only for a change, and delivers the memory format", "[to]") {
  const Tensor image = counting({1, 2, 1, 3});
  CHECK(to(image, {.device = Device::cpu(), .dtype = kInt32}).is_same(image));
  CHECK_FALSE(shares_memory(to(image, {.copy = true}), image));
  CHECK_FALSE(cast(scalar_tensor(0.5), kFloat32).is_weak());

  const Tensor packed = cast(contiguous(image, MemoryFormat::kChannelsLast), kFloat32);
  CHECK(text_of(packed.strides()) == "[6, 1, 6, 2]");
  CHECK(holds<float>(packed, {0, 1, 2, 3, 4, 5}));
  CHECK(contiguous(packed).is_contiguous());
  CHECK_REFUSED(kRange, contiguous(counting({2, 3}), MemoryFormat::kChannelsLast));
}

TEST_CASE("casts from floats to integers truncate and saturate", "[to]") {
  using Limits = std::numeric_limits<double>;
  const Tensor edges = vector_of({Limits::quiet_NaN(), -Limits::infinity(), 1e300, 7.75, -0.75});
  for (const DType from : {kFloat16, kBfloat16, kFloat32, kFloat64, kComplex64, kComplex128}) {
    for (const DType dtype : all_dtypes()) {
      if (kind(dtype) != Kind::kInteger) continue;
      CAPTURE(info(from).name, info(dtype).name);
      const auto lowest = static_cast<uint64_t>(integer_min(dtype));
      const Tensor widened = cast(cast(cast(edges, from), dtype), kUint64);
      CHECK(holds<uint64_t>(widened, {0, lowest, integer_max(dtype), 7, 0}));
    }
  }
}

TEST_CASE("integer ops are defined at the ends of their range", "[ops]") {
  const Tensor ends = vector_of<int64_t>({INT64_MIN, INT64_MAX});
  CHECK(holds<int64_t>(floor_divide(ends, -1), {INT64_MIN, -INT64_MAX}));
  CHECK(holds<int64_t>(remainder(ends, -1), {0, 0}));
  CHECK(holds<int64_t>(mul(ends, ends), {0, 1}));
  CHECK(holds<int64_t>(bitwise_right_shift(ends, 64), {-1, 0}));
  CHECK(holds<bool>(lt(ends, vector_of<uint64_t>({0, uint64_t{1} << 63})), {true, true}));
}

TEST_CASE("op options pick the result's dtype and destination", "[ops]") {
  const Tensor bytes = vector_of<uint8_t>({100, 200});
  CHECK(holds<float>(mul(bytes, bytes, {.dtype = kFloat32}), {10'000, 40'000}));
  CHECK(holds<uint8_t>(gt(bytes, 150, {.same_type = true}), {0, 1}));

  const Tensor total = ones({2});
  CHECK(sub(bytes, 1, {.destination = {.accumulate = &total}, .alpha = 3}).is_same(total));
  CHECK(holds<float>(total, {98, 198}));
  CHECK_REFUSED(kType, add(total, 1, {.destination = {.out = &bytes}}));
  CHECK_REFUSED(kType, add(total, 1, {.destination = {.out = &total, .accumulate = &total}}));
}

TEST_CASE("an op that throws at its last element has written nothing", "[ops]") {
  const Tensor target = full({20'000}, 6, {.dtype = kInt32});
  const Tensor divisors = arange(19'999, -1, -1);
  CHECK_REFUSED(kRange, floor_divide(target, divisors, {.destination = {.out = &target}}));
  const auto* elements = target.data_as<int32_t>();
  CHECK(std::count(elements, elements + 20'000, 6) == 20'000);
}

TEST_CASE("a target may overlap the operands", "[ops]") {
  constexpr int64_t kSide = 150;
  constexpr int64_t kCount = kSide * kSide;
  const Layout square = {{kSide, kSide}, {kSide, 1}, 1};
  const Layout others[] = {
      square,
      {{kSide, kSide}, {kSide, 1}, 0},
      {{kSide, kSide}, {kSide, 1}, 2},
      {{kSide, kSide}, {1, kSide}, 1},
      {{kSide, kSide}, {-kSide, -1}, kCount},
      {{kSide}, {1}, 1},
      {{kSide, 1}, {kSide, 1}, 1},
      {{}, {}, 5},
  };
  for (const Layout& other : others) {
    CAPTURE(text_of(other.strides), other.offset);
    // Each element starts as its own position.
    const std::vector<int64_t> before = positions(other, square.shape);
    const auto check_write = [&](auto write, int64_t target_share) {
      const Tensor flat = counting({kCount + 2});
      write(flat.with_layout(square), flat.with_layout(other));
      const auto* elements = flat.data_as<int32_t>() + 1;
      int64_t wrong = 0;
      for (int64_t i = 0; i < kCount; ++i) {
        if (elements[i] != target_share * (i + 1) + before[i]) ++wrong;
      }
      CHECK(wrong == 0);
    };
    check_write([](const Tensor& a, const Tensor& b) { assign(a, b); }, 0);
    check_write([](const Tensor& a, const Tensor& b) { add(a, b, {.destination = {&a}}); }, 1);
    check_write(
        [](const Tensor& a, const Tensor& b) { add(a, b, {.destination = {.accumulate = &a}}); },
        2);
  }
}

}  // namespace
}  // namespace tensorlane
