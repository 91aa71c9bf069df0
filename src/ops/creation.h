// Ops that make tensors.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "tensor/tensor.h"
#include "types/element.h"
#include "types/scalar.h"

namespace tensorlane {

struct CreationOptions {
  std::optional<DType> dtype = std::nullopt;
  std::optional<Device> device = std::nullopt;
  std::optional<MemoryFormat> memory_format = std::nullopt;
};

/// The elements are arbitrary values of the dtype.
Tensor empty(const Dims& shape, const CreationOptions& options = {});
Tensor full(const Dims& shape, const Scalar& value, const CreationOptions& options = {});
Tensor zeros(const Dims& shape, const CreationOptions& options = {});
Tensor ones(const Dims& shape, const CreationOptions& options = {});

/// These take what the options leave open from `input`.
Tensor empty_like(const Tensor& input, const CreationOptions& options = {});
Tensor full_like(const Tensor& input, const Scalar& value, const CreationOptions& options = {});

/// A 0-d tensor with the scalar's dtype and weakness.
Tensor scalar_tensor(const Scalar& value);

/// A 0-d tensor of this type, which must be able to hold the value.
Tensor scalar_as(const Scalar& value, ValueType type);

Tensor eye(int64_t rows, int64_t columns, const CreationOptions& options = {});
Tensor arange(const Scalar& start, const Scalar& end, const Scalar& step,
              const CreationOptions& options = {});
Tensor linspace(double start, double end, int64_t steps, const CreationOptions& options = {});

/// Copies row-major, little-endian elements.
Tensor from_bytes(std::span<const std::byte> bytes, const Dims& shape, DType dtype);

template <class T>
Tensor from_values(std::span<const T> values, const Dims& shape) {
  return from_bytes(std::as_bytes(values), shape, dtype_of<T>());
}

/// Makes every nonzero byte of a contiguous bool tensor 1, as kernels expect. Call it after
/// writing bytes from elsewhere into a tensor; it does nothing to other dtypes.
void normalize_bools(const Tensor& tensor);

}  // namespace tensorlane
