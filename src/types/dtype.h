#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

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
};

inline constexpr size_t kDTypeCount = 15;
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

struct DTypeInfo {
  std::string_view name;
  std::string_view numpy_code;  // Empty where NumPy has no such dtype.
  uint8_t itemsize;
  Kind kind;
  bool is_signed;
};

inline constexpr std::array<DTypeInfo, kDTypeCount> kDTypes = {{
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
}};

constexpr size_t index_of(DType dtype) { return static_cast<size_t>(dtype); }
constexpr const DTypeInfo& info(DType dtype) { return kDTypes[index_of(dtype)]; }
constexpr size_t itemsize(DType dtype) { return info(dtype).itemsize; }
constexpr Kind kind(DType dtype) { return info(dtype).kind; }

constexpr bool is(DType dtype, TypeClass type_class) {
  const Kind own = kind(dtype);
  switch (type_class) {
    case TypeClass::kEq: return true;
    case TypeClass::kOrd:
    case TypeClass::kReal: return own == Kind::kInteger || own == Kind::kFloat;
    case TypeClass::kNumber:
    case TypeClass::kAddable: return own != Kind::kBool;
    case TypeClass::kInteger: return own == Kind::kInteger;
    case TypeClass::kUnsigned: return own == Kind::kInteger && !info(dtype).is_signed;
    case TypeClass::kFloat: return own == Kind::kFloat;
    case TypeClass::kComplex: return own == Kind::kComplex;
    case TypeClass::kSigned: return info(dtype).is_signed;
    case TypeClass::kInexact: return own >= Kind::kFloat;
  }
  return false;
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

/// Takes a name, an alias, or a NumPy code with or without a byte-order mark.
DType parse_dtype(std::string_view text);
bool names_a_dtype(std::string_view text);
TypeClass parse_type_class(std::string_view text);

void append_text(std::string& text, DType dtype);
void append_text(std::string& text, TypeClass type_class);

}  // namespace tensorlane
