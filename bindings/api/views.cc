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
  /// The same as `expand`.
  api.define("broadcastTo", {"input", "shape"}, expand);
  /// Merges the dims from `startDim` to `endDim`. A view where possible.
  api.define("flatten", {"input", {"startDim", 0}, {"endDim", -1}}, flatten);
  /// A view with one dim split into several, of whose sizes one may be -1.
  api.define("unflatten", {"input", "dim", "sizes"}, unflatten);
  /// A view with dims moved to other positions, and the rest in their order.
  api.define("movedim", {"input", "source", "destination"}, movedim);
  /// A view of `length` elements along a dim.
  api.define("narrow", {"input", "dim", "start", "length"}, narrow);
  /// A view of one position along a dim, without that dim.
  api.define("select", {"input", "dim", "index"}, tensorlane::select);
  /// A view of the diagonal of two dims, as its last dim. A positive offset is above the main one.
  api.define("diagonal", {"input", {"offset", 0}, {"dim1", 0}, {"dim2", 1}}, diagonal);
  /// A view of sliding windows along a dim, whose elements form a new last dim.
  api.define("unfold", {"input", "dimension", "size", "step"}, unfold);
  /// Whether two tensors are views of one storage.
  api.define("sharesMemory", {"a", "b"}, shares_memory);

  api.define("#T", {"input"}, reverse_dims);
  api.define("#mT", {"input"}, matrix_transpose);
});

}  // namespace
}  // namespace tensorlane::bindings
