#include "ops/assign.h"

#include "bindings/api.h"

namespace tensorlane::bindings {
namespace {

Tensor overwrite(Target input, Operand source) {
  assign(input.tensor, source);
  return input.tensor;
}

const Family kFamily([](Api& api) {
  /// Overwrites the elements with those of `src`, cast and broadcast.
  api.define("copy_", {"input", "src"}, overwrite);
  /// Sets every element to `value`.
  api.define("fill_", {"input", "value"}, overwrite);
});

}  // namespace
}  // namespace tensorlane::bindings
