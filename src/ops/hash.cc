#include "ops/hash.h"

#include <bit>
#include <cmath>
#include <vector>

#include "base/checked.h"
#include "base/error.h"
#include "base/hash.h"

namespace tensorlane {
namespace {

enum class Domain : uint8_t { kNone, kNumber, kText, kDType, kDevice, kFormat, kIdentity, kTuple };

Hasher start(Domain domain) { return Hasher().add(static_cast<uint64_t>(domain)); }

/// Hashes fit a safe integer, so that JavaScript can pass those of a tuple's items back.
uint64_t finish(const Hasher& hasher) { return hasher.result() & kMaxSize; }

/// Adding zero turns -0 into 0.
uint64_t canonical_bits(double value) { return std::bit_cast<uint64_t>(value + 0.0); }

/// What an integer has beyond its nearest float64.
uint64_t rounding_error(const Scalar& scalar) {
  if (scalar.kind() != Kind::kInteger) return 0;
  if (scalar.fits(DType::kUint64)) {
    return scalar.bits() - (scalar.real() < 0x1p64 ? static_cast<uint64_t>(scalar.real()) : 0);
  }
  return scalar.fits(DType::kInt64) ? scalar.bits() + static_cast<uint64_t>(-scalar.real()) : 0;
}

uint64_t hash_scalar(const Scalar& scalar) {
  Hasher hasher = start(Domain::kNumber);
  if (std::isnan(scalar.real()) || std::isnan(scalar.imag())) return finish(hasher);
  return finish(hasher.add(canonical_bits(scalar.real()))
                    .add(canonical_bits(scalar.imag()))
                    .add(rounding_error(scalar)));
}

uint64_t hash_view(const Tensor& tensor) {
  Hasher hasher = start(Domain::kIdentity).add(tensor.storage().id());
  for (const int64_t size : tensor.shape()) hasher.add(static_cast<uint64_t>(size));
  for (const int64_t stride : tensor.strides()) hasher.add(static_cast<uint64_t>(stride));
  return finish(hasher.add(static_cast<uint64_t>(tensor.layout().offset)));
}

}  // namespace

uint64_t hash(const Argument& value) {
  if (value.is_none()) return finish(start(Domain::kNone));
  if (const auto* scalar = value.as<Scalar>()) return hash_scalar(*scalar);
  if (const auto* text = value.as<std::string_view>())
    return finish(start(Domain::kText).add(*text));
  if (const auto* dtype = value.as<DType>())
    return finish(start(Domain::kDType).add(info(*dtype).name));
  if (const auto* device = value.as<Device>())
    return finish(start(Domain::kDevice).add(join({*device})));
  if (const auto* format = value.as<MemoryFormat>())
    return finish(start(Domain::kFormat).add(join({*format})));
  if (const Tensor* tensor = value.tensor()) return hash_view(*tensor);
  if (!value.is<Argument::List>()) type_error({value, " is unhashable"});

  std::vector<uint64_t> items;
  for (const Argument& item : *value.as<Argument::List>()) items.push_back(hash(item));
  return hash_tuple(items);
}

uint64_t hash_identity(uint64_t identity) { return finish(start(Domain::kIdentity).add(identity)); }

uint64_t hash_tuple(std::span<const uint64_t> items) {
  return finish(start(Domain::kTuple).add(items));
}

}  // namespace tensorlane
