// The tables from which the TypeScript layer and the test sweep are generated.
#include <emscripten/bind.h>

#include <string>

#include "bindings/api.h"

namespace tensorlane::bindings {
namespace {

std::string describe_dtypes() {
  std::string json;
  for (const DTypeInfo& dtype : std::span(dtype_table).first(kShippedDTypeCount)) {
    append_text(json, {json.empty() ? "[" : ",", R"({"name":")", dtype.name, R"(","numpyCode":")",
                       dtype.numpy_code, R"(","itemsize":)", dtype.itemsize, R"(,"storage":")",
                       dtype.storage, R"(","compute":")", dtype.compute, "\"}"});
  }
  return json + "]";
}

std::string describe_ops() {
  std::string json;
  for (const OpInfo& op : kOps) {
    append_text(
        json, {json.empty() ? "[" : ",", R"({"name":")", op.name, R"(","arity":)", op.arity, "}"});
  }
  return json + "]";
}

std::string describe() {
  return join({R"({"dtypes":)", describe_dtypes(), R"(,"ops":)", describe_ops(), R"(,"functions":)",
               api().describe(), "}"});
}

}  // namespace

EMSCRIPTEN_BINDINGS(tables) { emscripten::function("describe", describe); }

}  // namespace tensorlane::bindings
