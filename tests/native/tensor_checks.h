// Reads and writes elements without the kernels, so that tests can judge the kernels.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "ops/creation.h"
#include "ops/index.h"

/// Checks that an expression throws an `Error` of this kind.
#define CHECK_REFUSED(kind, ...) \
  CHECK(::tensorlane::error_kind([&] { __VA_ARGS__; }) == ::tensorlane::ErrorKind::kind)

namespace tensorlane {

template <class Call>
std::optional<ErrorKind> error_kind(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error.kind();
  }
  return std::nullopt;
}

template <class T>
std::string text_of(const T& value) {
  std::string text;
  append_text(text, value);
  return text;
}

inline std::vector<DType> all_dtypes() {
  std::vector<DType> dtypes;
  for (size_t i = 0; i < kDTypeCount; ++i) dtypes.push_back(static_cast<DType>(i));
  return dtypes;
}

/// Where each element lies in the storage, in row-major order, once broadcast to `shape`.
inline std::vector<int64_t> positions(const Layout& layout, const Dims& shape) {
  std::vector<int64_t> result = {layout.offset};
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    const int64_t stride = layout.broadcast_stride(dim, shape.size());
    const int64_t size = shape[dim];
    std::vector<int64_t> expanded(result.size() * size);
    int64_t* next = expanded.data();
    for (const int64_t start : result) {
      for (int64_t i = 0; i < size; ++i) *next++ = start + i * stride;
    }
    result = std::move(expanded);
  }
  return result;
}

template <class T>
Tensor vector_of(std::initializer_list<T> values) {
  return from_values<T>({values.begin(), values.size()}, {static_cast<int64_t>(values.size())});
}

/// Whether the tensor has the dtype of `T` and these elements, in row-major order.
template <class T>
bool holds(const Tensor& tensor, std::initializer_list<T> expected) {
  if (tensor.dtype() != dtype_of<T>()) return false;
  const auto* elements = reinterpret_cast<const T*>(tensor.storage().data());
  std::vector<T> actual;
  for (const int64_t at : positions(tensor.layout(), tensor.shape())) {
    actual.push_back(elements[at]);
  }
  return actual == std::vector<T>(expected);
}

/// Slices the first dim as Python would, as in `slice(x, "::-1")`.
inline Tensor slice(const Tensor& input, const char* text) {
  const Index index = parse_index(text);
  return get(input, {&index, 1});
}

}  // namespace tensorlane
