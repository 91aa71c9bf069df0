// How a C++ result is written into a reply, and what TypeScript calls its type.
#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "bindings/wire.h"
#include "ops/values_and_indices.h"
#include "shape/symbols.h"

namespace tensorlane::bindings {

template <class T>
struct Result;

template <>
struct Result<Tensor> {
  static constexpr const char* kTypeScript = "Tensor";
  static void write(Reply& reply, Tensor&& tensor) { reply.write_tensor(std::move(tensor)); }
};

/// What `to()` and `contiguous()` return: the input itself, with one more owner, if it is
/// unchanged.
struct Converted {
  const Tensor& input;
  Tensor result;
};

template <>
struct Result<Converted> {
  static constexpr const char* kTypeScript = "Tensor";
  static void write(Reply& reply, Converted&& converted) {
    if (converted.result.is_same(converted.input))
      return reply.write_argument(converted.input, true);
    reply.write_tensor(std::move(converted.result));
  }
};

template <>
struct Result<std::vector<Tensor>> {
  static constexpr const char* kTypeScript = "Tensor[]";
  static void write(Reply& reply, std::vector<Tensor>&& tensors) {
    reply.write(Tag::kList, static_cast<double>(tensors.size()));
    for (Tensor& tensor : tensors) reply.write_tensor(std::move(tensor));
  }
};

template <>
struct Result<bool> {
  static constexpr const char* kTypeScript = "boolean";
  static void write(Reply& reply, bool value) { reply.write(Tag::kBoolean, value ? 1 : 0); }
};

template <>
struct Result<double> {
  static constexpr const char* kTypeScript = "number";
  static void write(Reply& reply, double value) { reply.write(Tag::kNumber, value); }
};

template <>
struct Result<Scalar> {
  static constexpr const char* kTypeScript = "Element";
  static void write(Reply& reply, const Scalar& value) { reply.write_scalar(value); }
};

template <>
struct Result<std::string> {
  static constexpr const char* kTypeScript = "string";
  static void write(Reply& reply, std::string_view text) { reply.write_text(text); }
};

template <>
struct Result<Dims> {
  static constexpr const char* kTypeScript = "number[]";
  static void write(Reply& reply, const Dims& dims) {
    reply.write(Tag::kList, static_cast<double>(dims.size()));
    for (const int64_t size : dims) {
      if (!is_symbol(size)) {
        reply.write(Tag::kNumber, static_cast<double>(size));
      } else if (const std::optional<std::string_view> name = name_of_symbol(size)) {
        reply.write_text(*name);
      } else {
        reply.write(Tag::kNull);
      }
    }
  }
};

template <>
struct Result<DType> {
  static constexpr const char* kTypeScript = "DType";
  static void write(Reply& reply, DType dtype) {
    reply.write(Tag::kDType, static_cast<double>(dtype));
  }
};

template <>
struct Result<Device> {
  static constexpr const char* kTypeScript = "Device";
  static void write(Reply& reply, Device device) {
    reply.write(Tag::kDevice, device.index().value_or(-1));
    reply.write_text(device.type());
  }
};

template <>
struct Result<MemoryFormat> {
  static void write(Reply& reply, MemoryFormat format) {
    reply.write(Tag::kMemoryFormat, static_cast<double>(format));
  }
};

template <class T>
struct Result<std::optional<T>> {
  static void write(Reply& reply, std::optional<T> value) {
    if (!value) return reply.write(Tag::kNull);
    Result<T>::write(reply, std::move(*value));
  }
};

/// Writes a plain object from alternating keys and values.
template <class Value, class... Rest>
void write_fields(Reply& reply, std::string_view key, Value&& value, Rest&&... rest) {
  reply.write_text(key);
  Result<std::remove_cvref_t<Value>>::write(reply, std::forward<Value>(value));
  if constexpr (sizeof...(rest) != 0) write_fields(reply, std::forward<Rest>(rest)...);
}

template <class... KeysAndValues>
void write_record(Reply& reply, KeysAndValues... fields) {
  constexpr size_t kFields = sizeof...(fields) / 2;
  reply.write(Tag::kRecord, kFields);
  write_fields(reply, std::move(fields)...);
}

template <>
struct Result<ValuesAndIndices> {
  static constexpr const char* kTypeScript = "ValuesAndIndices";
  static void write(Reply& reply, ValuesAndIndices&& pair) {
    reply.write(Tag::kPair);
    reply.write_tensor(std::move(pair.values));
    reply.write_tensor(std::move(pair.indices));
  }
};

}  // namespace tensorlane::bindings
