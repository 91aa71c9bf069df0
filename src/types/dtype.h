#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace tensorlane {

enum class DType : uint8_t {
  kBool,
  kUint8,
  kInt8,
  kUint16,
  kInt16,
  kUint32,
  kInt32,
  kUint64,
  kInt64,
  kFloat16,
  kBfloat16,
  kFloat32,
  kFloat64,
  kComplex64,
  kComplex128,
  // The kernels know only those above. The rest are in the registry, which numbers on from here.
  kString,  // Codes into a dictionary that the host keeps for each storage.
  kFloat8E4m3fn,
  kFloat8E5m2,
};

/// The built-in dtypes, those that exist from the start, and all that can be registered.
inline constexpr size_t kDTypeCount = 15;
inline constexpr size_t kShippedDTypeCount = 18;
inline constexpr size_t kMaxDTypes = 256;
inline constexpr size_t kMaxItemsize = 16;

/// Ordered: a value can be stored in a dtype of its own or a higher kind.
enum class Kind : uint8_t { kBool, kInteger, kFloat, kComplex };

enum class TypeClass : uint8_t {
  kEq,
  kOrd,
  kNumber,
  kAddable,
  kReal,
  kInteger,
  kUnsigned,
  kFloat,
  kComplex,
  kSigned,
  kInexact,
};

/// One bit for each class.
using ClassSet = uint16_t;

template <class... Classes>
constexpr ClassSet class_set(Classes... classes) {
  return static_cast<ClassSet>((0 | ... | (1 << static_cast<int>(classes))));
}

struct DTypeInfo {
  std::string_view name;
  std::string_view numpy_code;  // Empty where NumPy has no such dtype.
  uint8_t itemsize;
  Kind kind;
  bool is_signed;
  // A built-in dtype is both of these itself.
  DType storage = DType::kBool;
  DType compute = DType::kBool;
  ClassSet classes = 0;
};

/// Fills in what follows from the kind and the position of each built-in dtype.
constexpr auto completed(std::array<DTypeInfo, kDTypeCount> rows) {
  using enum TypeClass;
  constexpr ClassSet kOfNumbers = class_set(kEq, kNumber, kAddable);
  constexpr ClassSet kOfKinds[] = {
      class_set(kEq),
      kOfNumbers | class_set(kOrd, kReal, kInteger),
      kOfNumbers | class_set(kOrd, kReal, kFloat, kInexact),
      kOfNumbers | class_set(kComplex, kInexact),
  };
  for (size_t i = 0; i < kDTypeCount; ++i) {
    DTypeInfo& row = rows[i];
    row.storage = row.compute = static_cast<DType>(i);
    row.classes = kOfKinds[static_cast<size_t>(row.kind)];
    if (row.kind != Kind::kBool) row.classes |= class_set(row.is_signed ? kSigned : kUnsigned);
  }
  return rows;
}

inline constexpr std::array<DTypeInfo, kDTypeCount> kDTypes = completed({{
    {"bool", "b1", 1, Kind::kBool, false},
    {"uint8", "u1", 1, Kind::kInteger, false},
    {"int8", "i1", 1, Kind::kInteger, true},
    {"uint16", "u2", 2, Kind::kInteger, false},
    {"int16", "i2", 2, Kind::kInteger, true},
    {"uint32", "u4", 4, Kind::kInteger, false},
    {"int32", "i4", 4, Kind::kInteger, true},
    {"uint64", "u8", 8, Kind::kInteger, false},
    {"int64", "i8", 8, Kind::kInteger, true},
    {"float16", "f2", 2, Kind::kFloat, true},
    {"bfloat16", "", 2, Kind::kFloat, true},
    {"float32", "f4", 4, Kind::kFloat, true},
    {"float64", "f8", 8, Kind::kFloat, true},
    {"complex64", "c8", 8, Kind::kComplex, true},
    {"complex128", "c16", 16, Kind::kComplex, true},
}});

/// The built-in dtypes and then the registered ones. Only the registry writes to it.
extern constinit std::array<DTypeInfo, kMaxDTypes> dtype_table;

constexpr size_t index_of(DType dtype) { return static_cast<size_t>(dtype); }
constexpr bool is_built_in(DType dtype) { return index_of(dtype) < kDTypeCount; }
constexpr const DTypeInfo& info(DType dtype) {
  return std::is_constant_evaluated() ? kDTypes[index_of(dtype)] : dtype_table[index_of(dtype)];
}
constexpr size_t itemsize(DType dtype) { return info(dtype).itemsize; }
constexpr Kind kind(DType dtype) { return info(dtype).kind; }

constexpr bool is(DType dtype, TypeClass type_class) {
  return (info(dtype).classes & class_set(type_class)) != 0;
}

constexpr bool is_half(DType dtype) {
  return dtype == DType::kFloat16 || dtype == DType::kBfloat16;
}

/// The dtype of a complex dtype's parts; any other dtype itself.
constexpr DType real_dtype(DType dtype) {
  if (dtype == DType::kComplex64) return DType::kFloat32;
  return dtype == DType::kComplex128 ? DType::kFloat64 : dtype;
}

/// The dtype in which arithmetic on this one is done: float32 for the half floats.
constexpr DType compute_dtype(DType dtype) { return is_half(dtype) ? DType::kFloat32 : dtype; }

[[noreturn]] void refuse_registered(DType dtype);

inline void require_built_in(DType dtype) {
  if (!is_built_in(dtype)) refuse_registered(dtype);
}

/// Takes a name, an alias, or a NumPy code with or without a byte-order mark.
DType parse_dtype(std::string_view text);
bool names_a_dtype(std::string_view text);
bool names_a_registered_dtype(std::string_view text);
TypeClass parse_type_class(std::string_view text);

void append_text(std::string& text, DType dtype);
void append_text(std::string& text, TypeClass type_class);

}  // namespace tensorlane
