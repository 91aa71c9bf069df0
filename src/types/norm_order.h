#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tensorlane {

/// Which norm to take. Its meaning depends on whether it is applied to vectors or to matrices.
class NormOrder {
 public:
  enum class Kind : uint8_t {
    kUnordered,
    kFrobenius,
    kNuclear,
    kInfinity,
    kNegativeInfinity,
    kPower
  };

  /// The 2-norm of a vector, and the Frobenius norm of a matrix.
  constexpr NormOrder() = default;

  /// Any number but NaN, the infinities included.
  NormOrder(double power);

  static constexpr NormOrder frobenius() { return NormOrder(Kind::kFrobenius); }
  static constexpr NormOrder nuclear() { return NormOrder(Kind::kNuclear); }

  /// Takes "fro" or "nuc".
  static NormOrder parse(std::string_view text);

  Kind kind() const { return kind_; }

  /// The order as a number, which is 2 for those that have none.
  double power() const { return power_; }

  bool fits_vectors() const { return kind_ != Kind::kFrobenius && kind_ != Kind::kNuclear; }
  bool fits_matrices() const;

  bool operator==(const NormOrder&) const = default;

 private:
  explicit constexpr NormOrder(Kind kind) : kind_(kind) {}

  Kind kind_ = Kind::kUnordered;
  double power_ = 2;
};

void append_text(std::string& text, const NormOrder& order);

}  // namespace tensorlane
