// Runs every kernel on many layouts and lengths, for the sanitizers to see. Operands draw on a few
// values, so each element of a result must equal an entry in a small table.
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "ops/assign.h"
#include "ops/elementwise.h"
#include "ops/to.h"
#include "tensor_checks.h"

namespace tensorlane {
namespace {

using enum DType;

// Exact in every dtype. Only a first operand draws 0, since the others may be divisors.
constexpr size_t kChoices = 4;
constexpr std::array<int, kChoices + 1> kValues = {0, 1, 2, 3, 5};
constexpr std::array<uint16_t, kChoices + 1> kFloat16Bits = {0, 0x3c00, 0x4000, 0x4200, 0x4500};
constexpr int kUntouched = 0xa5;

/// The low bytes of a value. The rest of a complex128 is zero.
uint64_t bits_of(size_t value, DType dtype) {
  const auto as_float = std::bit_cast<uint32_t>(static_cast<float>(kValues[value]));
  switch (real_dtype(dtype)) {
    case kBool: return value != 0;
    case kFloat16: return kFloat16Bits[value];
    case kBfloat16: return as_float >> 16;
    case kFloat32: return as_float;
    case kFloat64: return std::bit_cast<uint64_t>(static_cast<double>(kValues[value]));
    default: return kValues[value];
  }
}

/// A flat tensor of `kValues[choices[i]]`, shifted past the zero unless `has_zero` is set.
Tensor encode(const std::vector<uint8_t>& choices, DType dtype, bool has_zero = true) {
  uint64_t words[kChoices][2] = {};
  for (size_t i = 0; i < kChoices; ++i) words[i][0] = bits_of(has_zero ? i : i + 1, dtype);
  Tensor flat = empty({static_cast<int64_t>(choices.size())}, {.dtype = dtype});
  const size_t size = itemsize(dtype);
  std::byte* next = flat.mutable_data();
  for (const uint8_t choice : choices)
    std::memcpy(std::exchange(next, next + size), words[choice], size);
  return flat;
}

Tensor encode_operand(const std::vector<uint8_t>& choices, DType dtype, size_t operand) {
  return encode(choices, dtype, operand == 0 || dtype == kBool);
}

/// Operands take the layouts in turn. The first one has the result's shape.
struct Arrangement {
  std::vector<Layout> operands;
  std::optional<Layout> target = std::nullopt;
};

/// An arrangement's storages, each ending with its last element, filled with scrambled choices.
class Case {
 public:
  explicit Case(Arrangement arrangement) : arrangement_(std::move(arrangement)) {
    uint32_t state = 1;
    for (size_t k = 0; k < kMaxArity; ++k) {
      stored_[k].resize(extent(layout(k)).last + 1);
      for (uint8_t& choice : stored_[k]) {
        state = state * 1664525 + 1013904223;
        choice = (state >> 24) % kChoices;
      }
      for (const int64_t at : positions(layout(k), shape())) seen_[k].push_back(stored_[k][at]);
    }
  }

  const Dims& shape() const { return layout(0).shape; }

  Tensor operand(size_t k, DType dtype) const {
    return encode_operand(stored_[k], dtype, k).with_layout(layout(k));
  }

  /// A view into marked bytes, or nothing if the op is to allocate its result.
  std::optional<Tensor> target(DType dtype) const {
    if (!arrangement_.target) return std::nullopt;
    const Tensor flat = empty({extent(*arrangement_.target).last + 65}, {.dtype = dtype});
    std::memset(flat.mutable_data(), kUntouched, flat.numel() * itemsize(dtype));
    return flat.with_layout(*arrangement_.target);
  }

  /// Requires the table's entry in each element, and a target's other bytes to be untouched.
  void check(const Tensor& result, const Tensor& table, size_t arity) const {
    const size_t size = itemsize(table.dtype());
    if (result.dtype() != table.dtype() || result.shape() != shape()) FAIL(describe());
    const std::byte* const actual = result.storage().data();
    const std::byte* const entries = table.data();
    const size_t count = extent(result.layout()).last + (arrangement_.target ? 65 : 1);
    std::string expected(count * size, static_cast<char>(kUntouched));
    size_t i = 0;
    for (const int64_t at : positions(result.layout(), shape())) {
      size_t entry = 0;
      for (size_t k = arity; k-- > 0;) entry = entry * kChoices + seen_[k][i];
      std::memcpy(&expected[at * size], entries + entry * size, size);
      ++i;
    }
    if (std::memcmp(actual, expected.data(), expected.size()) != 0) FAIL(describe());
  }

 private:
  const Layout& layout(size_t k) const {
    return arrangement_.operands[k % arrangement_.operands.size()];
  }

  std::string describe() const {
    std::string text = "wrong result of shape " + text_of(shape()) + " for the strides";
    for (const Layout& operand : arrangement_.operands) text += " " + text_of(operand.strides);
    return arrangement_.target ? text + " into " + text_of(arrangement_.target->strides) : text;
  }

  Arrangement arrangement_;
  std::array<std::vector<uint8_t>, kMaxArity> stored_;
  std::array<std::vector<uint8_t>, kMaxArity> seen_;  // In the row-major order of the result.
};

void add_matrices(std::vector<Case>& cases, int64_t rows, int64_t columns) {
  const Dims shape = {rows, columns};
  const Layout dense = {shape, {columns, 1}};
  const Layout transposed = {shape, {1, rows}};
  const Layout padded = {shape, {columns + 1, 1}, 1};
  const Layout row = {{columns}, {1}};
  const Layout column = {{rows, 1}, {1, 1}};
  cases.emplace_back(Arrangement{{dense, transposed, row}});
  cases.emplace_back(Arrangement{{transposed, row, column}, padded});
  cases.emplace_back(Arrangement{{padded, column, row}, transposed});
  cases.emplace_back(Arrangement{{{shape, {1, 0}}, row, dense}});
}

/// Lengths on both sides of a step, which has 4 to 64 elements.
std::vector<Case> small_cases() {
  std::vector<Case> cases;
  for (const int64_t length : {1, 3, 4, 7, 8, 15, 16, 17, 33, 63, 64, 65}) {
    const Layout unaligned = {{length}, {1}, 1};
    cases.emplace_back(Arrangement{{unaligned}, unaligned});
  }
  const Layout span = {{67}, {1}};
  const Layout single = {};
  cases.emplace_back(Arrangement{{span, single, single}});
  cases.emplace_back(Arrangement{{{{67}, {0}}, span, span}});
  cases.emplace_back(Arrangement{{{{19}, {2}}, {{19}, {-1}, 18}}, Layout{{19}, {-3}, 54}});
  add_matrices(cases, 7, 3);
  return cases;
}

/// Several tiles and blocks, with partial ones at the edges.
std::vector<Case> large_cases() {
  std::vector<Case> cases;
  add_matrices(cases, 203, 261);
  for (const int64_t channels : {2, 3, 4}) {
    add_matrices(cases, 2003, channels);
    add_matrices(cases, channels, 2003);
  }
  const Dims cube = {5, 37, 41};
  cases.emplace_back(Arrangement{{{cube, {1, 205, 5}}, {cube, {37, 1, 185}}, {{37, 1}, {1, 1}}}});
  return cases;
}

/// An op on operands of given dtypes, and its result for every combination of choices.
struct Subject {
  Subject(Op op, DType first, DType rest) : op(op), dtypes(info(op).arity, rest) {
    dtypes[0] = info(op).operating == OperatingRule::kSelected ? kBool : first;
    size_t combinations = 1;
    for (size_t k = 0; k < dtypes.size(); ++k) combinations *= kChoices;
    std::vector<Tensor> operands;
    for (size_t k = 0, period = 1; k < dtypes.size(); ++k, period *= kChoices) {
      std::vector<uint8_t> choices(combinations);
      for (size_t i = 0; i < combinations; ++i) choices[i] = i / period % kChoices;
      operands.push_back(encode_operand(choices, dtypes[k], k));
    }
    table = apply(operands, std::nullopt);
  }

  Tensor apply(const std::vector<Tensor>& tensors, const std::optional<Tensor>& target) const {
    const std::vector<Operand> operands(tensors.begin(), tensors.end());
    return elementwise(op, operands, {.destination = {.out = target ? &*target : nullptr}});
  }

  void check(const std::vector<Case>& cases) const {
    CAPTURE(info(op).name, info(dtypes.front()).name, info(dtypes.back()).name);
    for (const Case& one : cases) {
      std::vector<Tensor> operands;
      for (size_t k = 0; k < dtypes.size(); ++k) operands.push_back(one.operand(k, dtypes[k]));
      one.check(apply(operands, one.target(table.dtype())), table, dtypes.size());
    }
    SUCCEED();
  }

  Op op;
  std::vector<DType> dtypes;
  Tensor table;
};

/// Whether the op table lets the op have operands of this dtype.
bool accepts(const OpInfo& op, DType dtype) {
  if (op.operating == OperatingRule::kFloatValued) return op.takes(float_valued(dtype));
  return op.takes(op.operating == OperatingRule::kCounted && dtype == kBool ? kInt32 : dtype);
}

void check_cast(const std::vector<Case>& cases, DType from, DType dtype) {
  CAPTURE(info(from).name, info(dtype).name);
  // A bool holds every nonzero value as 1.
  const Tensor table = from == kBool ? encode({0, 1, 1, 1}, dtype) : encode({0, 1, 2, 3}, dtype);
  const Conversion conversion = {.dtype = dtype, .copy = true};
  for (const Case& one : cases) {
    const Tensor source = one.operand(0, from);
    const std::optional<Tensor> target = one.target(dtype);
    if (target) assign(*target, source);
    one.check(target ? *target : to(source, conversion), table, 1);
  }
  SUCCEED();
}

TEST_CASE("no op's result depends on layout or length", "[sweep]") {
  const std::vector<Case> cases = small_cases();
  for (size_t index = 0; index < kOpCount; ++index) {
    const auto op = static_cast<Op>(index);
    for (const DType dtype : all_dtypes()) {
      CAPTURE(info(op).name, info(dtype).name);
      if (accepts(info(op), dtype)) {
        Subject(op, dtype, dtype).check(cases);
      } else {
        CHECK_REFUSED(kType, Subject(op, dtype, dtype));
      }
    }
  }
}

TEST_CASE("ops are right across tiles, for every itemsize and mixed dtypes", "[sweep]") {
  const std::vector<Case> cases = large_cases();
  for (const DType dtype : {kUint8, kFloat16, kFloat32, kInt64, kComplex128}) {
    Subject(Op::kSub, dtype, dtype).check(cases);
  }
  Subject(Op::kLt, kFloat64, kUint8).check(cases);
  Subject(Op::kWhere, kBool, kFloat32).check(cases);
}

TEST_CASE("casts between all dtypes keep small whole numbers", "[sweep]") {
  const std::vector<Case> cases = small_cases();
  for (const DType from : all_dtypes()) {
    for (const DType dtype : all_dtypes()) check_cast(cases, from, dtype);
  }
}

TEST_CASE("copies and casts are right across tiles", "[sweep]") {
  const std::vector<Case> cases = large_cases();
  for (const DType dtype : {kUint8, kFloat16, kFloat32, kInt64, kComplex128}) {
    check_cast(cases, dtype, dtype);
  }
  check_cast(cases, kUint8, kFloat32);
  check_cast(cases, kComplex128, kInt16);
}

}  // namespace
}  // namespace tensorlane
