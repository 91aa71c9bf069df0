#include "ops/pieces.h"

#include <algorithm>

#include "base/error.h"
#include "bindings/api.h"

namespace tensorlane::bindings {

/// A list of sizes that is longer than a shape may be.
struct Sizes {
  std::vector<int64_t> values;
};

template <>
struct Parameter<Sizes> {
  static constexpr ParameterType kType = {
      "readonly number[]", "an array of whole numbers", [](const Argument& argument) {
        const auto* list = argument.as<Argument::List>();
        return list != nullptr && std::ranges::all_of(*list, Parameter<int64_t>::kType.accepts);
      }};

  static Sizes convert(const Argument& argument) {
    Sizes sizes;
    for (const Argument& item : *argument.as<Argument::List>())
      sizes.values.push_back(Parameter<int64_t>::convert(item));
    return sizes;
  }
};

namespace {

using Tensors = const std::vector<Tensor>&;

Dims broadcast_all(const Arguments& arguments) {
  if (!arguments.named.empty())
    type_error({"unknown option ", Argument(arguments.named[0].name), "; expected none"});
  Dims result;
  for (const Argument& shape : arguments.positional) {
    if (!Parameter<Dims>::kType.accepts(shape))
      type_error({"a shape must be an array of whole numbers, got ", shape});
    const Dims sizes = Parameter<Dims>::convert(shape);
    check_shape(sizes);
    result = broadcast_shapes(result, sizes);
  }
  return result;
}

const Family kFamily([](Api& api) {
  /// Views of `splitSize` elements along a dim, of which the last may be shorter.
  api.define("split", {"input", "splitSize", {"dim", 0}}, split);
  /// Views of the given sizes along a dim.
  api.define("split", {"input", "splitSize", {"dim", 0}},
             [](const Tensor& input, const Sizes& sizes, int64_t dim) {
               return split_with_sizes(input, sizes.values, dim);
             });
  /// At most `chunks` views along a dim, all of one size but the last.
  api.define("chunk", {"input", "chunks", {"dim", 0}}, chunk);
  /// A view of each position along a dim, without that dim.
  api.define("unbind", {"input", {"dim", 0}}, unbind);
  /// Read-only grids that repeat each vector along the others' dims. `indexing` is "ij" or "xy".
  api.define("meshgrid", {"...tensors", "*", {"indexing", "ij"}},
             [](Tensors vectors, std::string_view indexing) {
               if (indexing != "ij" && indexing != "xy")
                 range_error({R"(indexing must be "ij" or "xy", got )", Argument(indexing)});
               return meshgrid(vectors, indexing == "xy");
             });
  /// Joins tensors along a dim that they have, and promotes them.
  api.define("cat", {"tensors", {"dim", 0}},
             [](Tensors inputs, int64_t dim) { return cat(inputs, dim); });
  /// Joins tensors of one shape along a new dim, and promotes them.
  api.define("stack", {"tensors", {"dim", 0}},
             [](Tensors inputs, int64_t dim) { return stack(inputs, dim); });
  /// A copy with the order reversed along some dims.
  api.define("flip", {"input", "...dims"}, flip);
  /// A copy shifted cyclically along some dims, or in flattened order.
  api.define("roll", {"input", "shifts", "dims"}, roll);
  /// Tiles the tensor, a number of times along each dim.
  api.define("repeat", {"input", "...repeats"}, repeat);
  /// The matrices with zeros above a diagonal.
  api.define("tril", {"input", {"diagonal", 0}}, tril);
  /// The matrices with zeros below a diagonal.
  api.define("triu", {"input", {"diagonal", 0}}, triu);

  api.define_raw("#broadcastShapes", [](const Arguments& arguments, Reply& reply) {
    Result<Dims>::write(reply, broadcast_all(arguments));
  });
});

}  // namespace
}  // namespace tensorlane::bindings
