// Dtypes whose elements JavaScript converts.
#include "types/registry.h"

#include <emscripten/em_js.h>

#include "base/error.h"
#include "bindings/api.h"
#include "exec/codec.h"
#include "ops/views.h"

// clang-format off
EM_JS(bool, convert_elements, (int dtype, bool encodes, void* out, const void* from, size_t count), {
  return Module["convert"](dtype, encodes !== 0, out >>> 0, from >>> 0, count >>> 0);
});
// clang-format on

namespace tensorlane::bindings {
namespace {

/// JavaScript keeps what a callback threw, and throws that in place of this error.
template <bool kEncodes>
void call_back(DType dtype, std::byte* out, const std::byte* in, size_t count) {
  if (convert_elements(static_cast<int>(dtype), kEncodes, out, in, count)) return;
  state_error({"the ", kEncodes ? "encode" : "decode", " function of ", dtype, " failed"});
}

/// Returns the dtype's number.
double register_from_js(std::string_view name, DType storage, DType compute, Argument::List names) {
  ClassSet classes = 0;
  for (const Argument& class_name : names) {
    const auto* const text = class_name.as<std::string_view>();
    if (text == nullptr) type_error({"a class must be a string, got ", class_name});
    classes |= class_set(parse_type_class(*text));
  }
  return static_cast<double>(
      register_dtype({name, storage, compute, classes, call_back<false>, call_back<true>}));
}

const Family kFamily([](Api& api) {
  api.define("#registerDType", {"name", "storage", "compute", "classes"}, register_from_js);
  api.define("#reinterpret", {"input", "dtype"}, reinterpret);
  api.define("#broadcast", {"input", "shape"},
             [](const Tensor& input, const Dims& shape) { return expand(input, shape); });
});

}  // namespace
}  // namespace tensorlane::bindings
