#include "types/registry.h"

#include <algorithm>
#include <forward_list>
#include <utility>

#include "base/error.h"

namespace tensorlane {
namespace {

using enum TypeClass;

constexpr size_t kMaxNameBytes = 64;

/// Each class comes before the rows of those that it implies, so that one pass closes a set.
constexpr std::pair<TypeClass, ClassSet> kImplications[] = {
    {kUnsigned, class_set(kInteger)},
    {kInteger, class_set(kReal)},
    {kFloat, class_set(kReal, kSigned, kInexact)},
    {kComplex, class_set(kSigned, kInexact)},
    {kReal, class_set(kNumber, kOrd)},
    {kSigned, class_set(kNumber)},
    {kInexact, class_set(kNumber)},
    {kNumber, class_set(kAddable)},
    {kAddable, class_set(kEq)},
    {kOrd, class_set(kEq)},
};

constexpr ClassSet closed(ClassSet classes) {
  for (const auto& [premise, implied] : kImplications) {
    if ((classes & class_set(premise)) != 0) classes |= implied;
  }
  return classes;
}

constexpr DTypeInfo describe(std::string_view name, DType storage, DType compute,
                             ClassSet classes) {
  const ClassSet all = closed(classes);
  const bool is_signed = (all & class_set(kSigned)) != 0;
  return {name, "", info(storage).itemsize, kind(compute), is_signed, storage, compute, all};
}

size_t count = kShippedDTypeCount;

void require_valid_name(std::string_view name) {
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  const auto is_allowed = [&](char c) {
    return is_letter(c) || c == '_' || (c >= '0' && c <= '9');
  };
  if (name.empty() || name.size() > kMaxNameBytes || !std::ranges::all_of(name, is_allowed)) {
    range_error({"a name has 1 to ", kMaxNameBytes, " letters, digits and underscores, got \"",
                 name.substr(0, kMaxNameBytes), "\""});
  }
  if (names_a_dtype(name)) range_error({"the name \"", name, "\" is taken by another dtype"});
}

}  // namespace

constinit std::array<DTypeInfo, kMaxDTypes> dtype_table = [] {
  std::array<DTypeInfo, kMaxDTypes> table{};
  std::ranges::copy(kDTypes, table.begin());
  table[index_of(DType::kString)] =
      describe("string", DType::kInt32, DType::kInt32, class_set(kOrd, kAddable));
  table[index_of(DType::kFloat8E4m3fn)] =
      describe("float8_e4m3fn", DType::kUint8, DType::kFloat32, class_set(kFloat));
  table[index_of(DType::kFloat8E5m2)] =
      describe("float8_e5m2", DType::kUint8, DType::kFloat32, class_set(kFloat));
  return table;
}();

size_t dtype_count() { return count; }

ClassSet closure(ClassSet classes) { return closed(classes); }

DType add_dtype(std::string_view name, DType storage, DType compute, ClassSet classes) {
  require_valid_name(name);
  require_built_in(storage);
  require_built_in(compute);
  // The ops of these classes exist only for some compute dtypes.
  for (const TypeClass needed : {kComplex, kFloat, kInteger, kInexact, kReal, kNumber}) {
    if ((closed(classes) & class_set(needed)) != 0 && !is(compute, needed)) {
      type_error({"a dtype of the class \"", needed, "\" cannot be computed in ", compute});
    }
  }
  if (count == kMaxDTypes) range_error({"there can be at most ", kMaxDTypes, " dtypes"});
  static auto& names = *new std::forward_list<std::string>();
  dtype_table[count] = describe(names.emplace_front(name), storage, compute, classes);
  return static_cast<DType>(count++);
}

ValueType common_type(std::span<const ValueType> operands) {
  Promotion promotion;
  const ValueType* registered = nullptr;
  for (const ValueType& operand : operands) {
    promotion.add({info(operand.dtype).compute, operand.weak});
    if (!is_built_in(operand.dtype) && (registered == nullptr || operand.dtype == DType::kString)) {
      registered = &operand;
    }
  }
  if (registered == nullptr) return promotion.result();
  for (const ValueType& operand : operands) {
    if (operand.dtype == registered->dtype) continue;
    if (registered->dtype == DType::kString) refuse_mixing_strings(operand.dtype);
    if (!operand.weak || kind(operand.dtype) > kind(registered->dtype)) return promotion.result();
  }
  return *registered;
}

void refuse_mixing_strings(DType other) {
  type_error({"strings never mix with numbers, got string and ", other});
}

}  // namespace tensorlane
