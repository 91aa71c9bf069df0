// Default dtypes, and JAX's promotion lattice.
#pragma once

#include <cstdint>

#include "types/dtype.h"

namespace tensorlane {

/// The x64 mode makes the default dtypes 64-bit. It never narrows anything.
bool x64_enabled();
void set_x64(bool enabled);

DType default_dtype(Kind kind);
inline DType default_int() { return default_dtype(Kind::kInteger); }
inline DType default_float() { return default_dtype(Kind::kFloat); }

/// A dtype, and whether it yields to a strong one of the same or a higher kind.
struct ValueType {
  DType dtype;
  bool weak = false;

  bool operator==(const ValueType&) const = default;
};

/// Finds the common type of any number of operands, whatever their order. It takes only
/// built-in dtypes; types/registry.h has the rule for the others.
class Promotion {
 public:
  void add(ValueType operand);
  ValueType result() const;

 private:
  // Sets of lattice nodes that lie above every operand so far.
  uint32_t bounds_ = UINT32_MAX;
  uint32_t bounds_if_strong_ = UINT32_MAX;
  bool all_weak_ = true;
  bool any_64_bit_ = false;
};

DType promote_types(DType a, DType b);

/// The dtype in which `div`, `sqrt`, `mean` and the other float-valued ops take this one.
constexpr DType float_valued(DType dtype) {
  if (kind(dtype) >= Kind::kFloat) return dtype;
  return itemsize(dtype) == 8 ? DType::kFloat64 : DType::kFloat32;
}

}  // namespace tensorlane
