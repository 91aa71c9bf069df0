// The table of functions that JavaScript can call. One `define` yields the `tl` function, the
// method, their TypeScript types and, from the `///` comment above it, their documentation.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "bindings/parameter.h"
#include "bindings/result.h"

namespace tensorlane::bindings {

/// A parameter's name, and perhaps its default.
/// - One named "input" is the receiver of a method; a function without one has no method.
/// - "...name" takes the remaining arguments, or one array of them.
/// - Those after "*" go by name only.
/// - One with an empty name is hidden, and always gets its default.
struct Name {
  constexpr Name(const char* name) : text(name) {}
  constexpr Name(const char* name, bool value) : text(name), fallback(value), has_default(true) {}
  constexpr Name(const char* name, int value) : text(name), fallback(value), has_default(true) {}
  constexpr Name(const char* name, double value) : text(name), fallback(value), has_default(true) {}
  constexpr Name(const char* name, const char* value)
      : text(name), word(value), has_default(true) {}
  constexpr Name(Op op) : Name("", static_cast<int>(op)) {}

  const char* text;
  const char* word = nullptr;
  std::variant<bool, int, double> fallback = false;
  bool has_default = false;
};

class Api {
 public:
  static constexpr size_t kMaxParameters = 14;

  /// Functions of one name are overloads, of which the first that fits is called. A dot in a name
  /// puts it in a namespace. A leading "#" keeps it for the TypeScript layer to wrap.
  template <class Function>
  void define(std::string_view name, std::initializer_list<Name> names, Function function) {
    define_pointer(name, names, +function);
  }

  /// Defines a function that interprets its arguments by itself.
  using RawFunction = void (*)(const Arguments&, Reply&);
  void define_raw(std::string_view name, RawFunction function);

  void call(size_t index, const Arguments& arguments, Reply& reply) const;

  std::string_view name_of(size_t index) const { return definitions_[index].name; }

  /// The table as JSON, for the generator of the TypeScript layer.
  std::string describe() const;

 private:
  using AnyFunction = void (*)();
  using Invoker = void (*)(AnyFunction, const Argument* const*, Reply&);

  struct Kind {
    const ParameterType* type;
    bool optional;
    bool is_target;
  };

  struct Slot : Kind {
    std::string_view name;
    Argument fallback;
    bool is_rest;
    bool by_name_only;
    bool may_be_absent;
  };

  struct Definition {
    std::string name;
    std::vector<Slot> slots;
    const char* result;
    AnyFunction function;
    Invoker invoke;     // Null for a raw function.
    size_t fewest;      // How many leading parameters it takes to cover those that are required.
    size_t most_plain;  // How many leading parameters take one positional argument each.
    bool has_overload;  // Whether the next definition has the same name.
  };

  class Binding;

  static void invoke_with_stand_ins(const Definition& definition, const Argument* const* given,
                                    Reply& reply);

  template <class T>
  static constexpr Kind kind_of() {
    constexpr bool kIsOptional = requires { Parameter<T>::kOptional; };
    constexpr bool kIsTarget = std::is_same_v<T, Target> || std::is_same_v<T, OptionalTarget>;
    return {&Parameter<T>::kType, kIsOptional, kIsTarget};
  }

  template <class R, class... Parameters>
  void define_pointer(std::string_view name, std::initializer_list<Name> names,
                      R (*function)(Parameters...)) {
    static_assert(sizeof...(Parameters) <= kMaxParameters);
    static constexpr Kind kKinds[] = {kind_of<std::remove_cvref_t<Parameters>>()..., {}};
    const Invoker invoke = [](AnyFunction any, const Argument* const* given, Reply& reply) {
      [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
        const auto typed = reinterpret_cast<R (*)(Parameters...)>(any);
        Result<R>::write(
            reply, typed(Parameter<std::remove_cvref_t<Parameters>>::convert(*given[kIndex])...));
      }(std::index_sequence_for<Parameters...>());
    };
    add(name, names, {kKinds, sizeof...(Parameters)}, Result<R>::kTypeScript,
        reinterpret_cast<AnyFunction>(function), invoke);
  }

  void add(std::string_view name, std::initializer_list<Name> names, std::span<const Kind> kinds,
           const char* result, AnyFunction function, Invoker invoke);

  std::vector<Definition> definitions_;
};

/// A file in api/ adds its functions with `const Family kFamily([](Api& api) { ... });`.
struct Family {
  explicit Family(void (*define)(Api&));
};

/// Every family's functions.
const Api& api();

}  // namespace tensorlane::bindings
