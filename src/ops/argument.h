// Arguments whose types are known only at run time, as JavaScript passes them.
#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "tensor/tensor.h"
#include "types/scalar.h"

namespace tensorlane {

/// Borrows any tensor, text or list that it is made from.
class Argument {
 public:
  struct Absent {};
  struct Null {};
  struct List {
    const Argument* items;
    size_t size;

    const Argument* begin() const { return items; }
    const Argument* end() const { return items + size; }
  };
  /// A value that no op takes, with words for it such as "a function".
  struct Foreign {
    std::string_view description;
  };

  constexpr Argument() = default;
  Argument(std::nullptr_t /*none*/) : value_(Null()) {}
  Argument(const char* text) : value_(std::string_view(text)) {}
  Argument(std::string_view text) : value_(text) {}
  Argument(const Tensor& tensor) : value_(&tensor) {}
  Argument(DType dtype) : value_(dtype) {}
  Argument(Device device) : value_(device) {}
  Argument(MemoryFormat format) : value_(format) {}
  Argument(List list) : value_(list) {}
  Argument(Foreign foreign) : value_(foreign) {}

  template <std::convertible_to<Scalar> T>
    requires(!std::is_pointer_v<std::decay_t<T>>)
  Argument(const T& scalar) : value_(Scalar(scalar)) {}

  template <class T>
  bool is() const {
    return std::holds_alternative<T>(value_);
  }

  /// Null unless the argument is a `T`.
  template <class T>
  const T* as() const {
    return std::get_if<T>(&value_);
  }

  const Tensor* tensor() const { return is<const Tensor*>() ? *as<const Tensor*>() : nullptr; }
  bool is_none() const { return is<Absent>() || is<Null>(); }
  bool is_scalar_of(Kind kind) const { return is<Scalar>() && as<Scalar>()->kind() == kind; }

 private:
  std::variant<Absent, Null, Scalar, std::string_view, DType, Device, MemoryFormat, const Tensor*,
               List, Foreign>
      value_;
};

struct NamedArgument {
  std::string_view name;
  Argument value;
};

struct Arguments {
  std::span<const Argument> positional;
  std::span<const NamedArgument> named = {};
};

void append_text(std::string& text, const Argument& argument);

}  // namespace tensorlane
