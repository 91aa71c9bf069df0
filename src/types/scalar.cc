#include "types/scalar.h"

#include <algorithm>
#include <cmath>

#include "base/checked.h"
#include "base/error.h"
#include "types/limits.h"

namespace tensorlane {
namespace {

bool rounds_to_infinity(double value, DType dtype) {
  const FloatLimits limits = float_limits(dtype);
  const double half_unit = limits.max / (2 - limits.eps) * limits.eps / 2;
  return std::isfinite(value) && std::abs(value) >= limits.max + half_unit;
}

}  // namespace

Scalar Scalar::from_number(double value) {
  const bool is_negative_zero = value == 0 && std::signbit(value);
  Scalar scalar(value);
  if (std::trunc(value) == value && std::abs(value) <= kMaxSize && !is_negative_zero) {
    scalar.bits_ = static_cast<uint64_t>(static_cast<int64_t>(value));
    scalar.dtype_ = value >= INT32_MIN && value <= INT32_MAX ? default_int() : DType::kInt64;
  }
  scalar.bare_number_ = true;
  return scalar;
}

Scalar Scalar::from_bigint(double nearest, uint64_t low_bits, bool exact) {
  Scalar scalar(nearest);
  scalar.bits_ = low_bits;
  scalar.beyond_64_bits_ = !exact;
  scalar.dtype_ = scalar.dtype_for_integer(DType::kInt64);
  return scalar;
}

DType Scalar::dtype_for_integer(DType preferred) const {
  if (fits(preferred)) return preferred;
  return !fits(DType::kInt64) && fits(DType::kUint64) ? DType::kUint64 : DType::kInt64;
}

Scalar Scalar::with_dtype(DType dtype) const {
  require_built_in(dtype);
  if (tensorlane::kind(dtype) != kind()) {
    type_error({"expected a dtype of the same kind as ", dtype_, ", got ", dtype});
  }
  require_in_range(dtype);
  if (is(dtype, TypeClass::kInexact) &&
      (rounds_to_infinity(real_, dtype) || rounds_to_infinity(imag_, dtype))) {
    range_error({*this, " does not fit ", dtype});
  }
  return tagged(dtype);
}

Scalar Scalar::tagged(DType dtype) const {
  Scalar typed = *this;
  typed.dtype_ = dtype;
  typed.bare_number_ = false;
  return typed;
}

bool Scalar::fits(DType dtype) const {
  if (beyond_64_bits_) return false;
  if (is_negative()) return static_cast<int64_t>(bits_) >= integer_min(dtype);
  return bits_ <= integer_max(dtype);
}

void Scalar::require_in_range(DType dtype) const {
  dtype = info(dtype).compute;
  if (!is(dtype, TypeClass::kInteger)) return;
  const double whole = std::trunc(real_);
  const bool in_range = kind() <= Kind::kInteger
                            ? fits(dtype)
                            : whole >= static_cast<double>(integer_min(dtype)) &&
                                  whole < static_cast<double>(integer_max(dtype)) + 1;
  if (!in_range) {
    range_error({*this, " does not fit ", dtype, ", which holds ", integer_min(dtype), " to ",
                 integer_max(dtype)});
  }
}

void append_text(std::string& text, const Scalar& scalar) {
  const bool is_integer = scalar.kind() == Kind::kInteger;
  if (scalar.kind() == Kind::kBool) {
    text += scalar.bits() != 0 ? "true" : "false";
  } else if (is_integer && scalar.fits(DType::kInt64)) {
    append_text(text, static_cast<int64_t>(scalar.bits()));
  } else if (is_integer && scalar.fits(DType::kUint64)) {
    append_text(text, scalar.bits());
  } else if (scalar.kind() == Kind::kComplex) {
    append_text(text, {"(", scalar.real(), scalar.imag() < 0 ? "" : "+", scalar.imag(), "j)"});
  } else {
    append_text(text, scalar.real());
  }
}

}  // namespace tensorlane
