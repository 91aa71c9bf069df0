#include "types/promotion.h"

#include <array>
#include <bit>
#include <utility>

namespace tensorlane {
namespace {

bool x64_mode = false;

// The lattice's nodes, each after all that promote to it. The least upper bound of a set is
// therefore the first node that lies above all of its members.
enum Node : uint8_t {
  kB1,
  kWeakInt,
  kU1,
  kI1,
  kU2,
  kI2,
  kU4,
  kI4,
  kU8,
  kI8,  // Bool and integers.
  kWeakFloat,
  kF2,
  kBf2,
  kF4,
  kF8,  // Floats.
  kWeakComplex,
  kC8,
  kC16,
  kNodeCount,  // Complex numbers.
};

constexpr std::pair<Node, Node> kEdges[] = {
    {kB1, kWeakInt},
    {kWeakInt, kU1},
    {kWeakInt, kI1},
    {kU1, kU2},
    {kU1, kI2},
    {kI1, kI2},
    {kU2, kU4},
    {kU2, kI4},
    {kI2, kI4},
    {kU4, kU8},
    {kU4, kI8},
    {kI4, kI8},
    {kU8, kWeakFloat},
    {kI8, kWeakFloat},
    {kWeakFloat, kF2},
    {kWeakFloat, kBf2},
    {kWeakFloat, kWeakComplex},
    {kF2, kF4},
    {kBf2, kF4},
    {kF4, kF8},
    {kF4, kC8},
    {kF8, kC16},
    {kWeakComplex, kC8},
    {kC8, kC16},
};

constexpr auto kUpperBounds = [] {
  std::array<uint32_t, kNodeCount> bounds{};
  for (int node = kNodeCount - 1; node >= 0; --node) {
    bounds[node] = uint32_t{1} << node;
    for (const auto& [from, to] : kEdges) {
      if (from == node) bounds[node] |= bounds[to];
    }
  }
  return bounds;
}();

constexpr std::array<Node, kDTypeCount> kStrongNodes = {
    kB1, kU1, kI1, kU2, kI2, kU4, kI4, kU8, kI8, kF2, kBf2, kF4, kF8, kC8, kC16,
};
constexpr std::array<Node, 4> kWeakNodes = {kB1, kWeakInt, kWeakFloat, kWeakComplex};

/// The type at each node, with the weak ones as 32-bit.
constexpr auto kNodeTypes = [] {
  std::array<ValueType, kNodeCount> types{};
  for (size_t i = 0; i < kDTypeCount; ++i) types[kStrongNodes[i]] = {static_cast<DType>(i), false};
  types[kWeakInt] = {DType::kInt32, true};
  types[kWeakFloat] = {DType::kFloat32, true};
  types[kWeakComplex] = {DType::kComplex64, true};
  return types;
}();

DType standard_dtype(Kind kind, bool wide) {
  switch (kind) {
    case Kind::kBool: return DType::kBool;
    case Kind::kInteger: return wide ? DType::kInt64 : DType::kInt32;
    case Kind::kFloat: return wide ? DType::kFloat64 : DType::kFloat32;
    default: return wide ? DType::kComplex128 : DType::kComplex64;
  }
}

}  // namespace

bool x64_enabled() { return x64_mode; }

void set_x64(bool enabled) { x64_mode = enabled; }

DType default_dtype(Kind kind) { return standard_dtype(kind, x64_mode); }

void Promotion::add(ValueType operand) {
  require_built_in(operand.dtype);
  const Node strong = kStrongNodes[index_of(operand.dtype)];
  const Node weak = kWeakNodes[static_cast<size_t>(kind(operand.dtype))];
  bounds_ &= kUpperBounds[operand.weak ? weak : strong];
  bounds_if_strong_ &= kUpperBounds[strong];
  all_weak_ &= operand.weak;
  any_64_bit_ |= itemsize(real_dtype(operand.dtype)) == 8;
}

ValueType Promotion::result() const {
  const ValueType least = kNodeTypes[std::countr_zero(all_weak_ ? bounds_if_strong_ : bounds_)];
  if (!least.weak) return {least.dtype, all_weak_};
  return {standard_dtype(kind(least.dtype), x64_mode || any_64_bit_), true};
}

DType promote_types(DType a, DType b) {
  Promotion promotion;
  promotion.add({a});
  promotion.add({b});
  return promotion.result().dtype;
}

}  // namespace tensorlane
