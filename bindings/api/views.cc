#include "ops/views.h"

#include "bindings/api.h"

namespace tensorlane::bindings {
namespace {

const Family kFamily([](Api& api) {
  /// The same elements in another shape, of which one size may be -1. A view where possible.
  api.define("reshape", {"input", "...shape"}, reshape);
  /// As `reshape`, but throws where that would copy.
  api.define("view", {"input", "...shape"}, view);
  /// A view with the dims in the given order.
  api.define("permute", {"input", "...dims"}, permute);
  /// A view with two dims exchanged.
  api.define("transpose", {"input", "dim0", "dim1"}, transpose);
  /// A view without the dims of size 1, or without those of them that are in `dim`.
  api.define("squeeze", {"input", "dim"}, squeeze);
  /// A view with a new dim of size 1.
  api.define("unsqueeze", {"input", "dim"}, unsqueeze);
  /// A read-only view that repeats dims of size 1 and may add leading ones. -1 keeps a size.
  api.define("expand", {"input", "...shape"}, expand);
  /// Whether two tensors are views of one storage.
  api.define("sharesMemory", {"a", "b"}, shares_memory);

  api.define("#T", {"input"}, reverse_dims);
  api.define("#mT", {"input"}, matrix_transpose);
});

}  // namespace
}  // namespace tensorlane::bindings
