#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <string>

#include "types/dtype.h"
#include "types/promotion.h"

namespace tensorlane {

/// One number, at full precision, with the type that it brings to promotion. Bools are strong.
/// Everything else is weak, and has the default dtype of its kind unless `with_dtype` names one.
class Scalar {
 public:
  Scalar(bool value) : real_(value), bits_(value), dtype_(DType::kBool) {}
  Scalar(double value) : real_(value), dtype_(default_float()) {}
  Scalar(std::complex<double> value)
      : real_(value.real()), imag_(value.imag()), dtype_(default_dtype(Kind::kComplex)) {}

  template <std::integral T>
  Scalar(T value) : real_(static_cast<double>(value)), bits_(static_cast<uint64_t>(value)) {
    dtype_ = dtype_for_integer(default_int());
  }

  /// A bare JavaScript number: an int if it is a safe integer other than -0, else a float.
  static Scalar from_number(double value);

  /// An integer of any size, given as its nearest float64 and its low 64 bits. `exact` tells
  /// whether it lies in [-2^63, 2^64), so that those bits and its sign determine it.
  static Scalar from_bigint(double nearest, uint64_t low_bits, bool exact);

  /// The same value as a typed scalar. Throws if the dtype has another kind or cannot hold it.
  Scalar with_dtype(DType dtype) const;

  /// The same value with a dtype that is already known to suit it.
  Scalar tagged(DType dtype) const;

  DType dtype() const { return dtype_; }
  Kind kind() const { return tensorlane::kind(dtype_); }
  ValueType type() const { return {dtype_, dtype_ != DType::kBool}; }

  /// Whether this is a JavaScript number, whose `2` may have been meant as `2.0`.
  bool is_bare_number() const { return bare_number_; }

  double real() const { return real_; }
  double imag() const { return imag_; }

  /// A bool or an integer in two's complement. Valid if `fits` some integer dtype.
  uint64_t bits() const { return bits_; }
  bool is_negative() const { return real_ < 0; }

  /// Whether this bool or integer lies in the range of a bool or integer dtype.
  bool fits(DType dtype) const;

  /// Throws a range error if the dtype is an integer one whose range does not hold this value.
  void require_in_range(DType dtype) const;

 private:
  DType dtype_for_integer(DType preferred) const;

  double real_;
  double imag_ = 0;
  uint64_t bits_ = 0;
  DType dtype_ = DType::kBool;
  bool bare_number_ = false;
  bool beyond_64_bits_ = false;
};

void append_text(std::string& text, const Scalar& scalar);

}  // namespace tensorlane
