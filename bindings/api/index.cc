#include "ops/index.h"

#include "base/error.h"
#include "bindings/api.h"
#include "ops/gather.h"
#include "ops/to.h"

namespace tensorlane::bindings {
namespace {

// Each dim can be dropped by one entry and added by another, and one entry can be an ellipsis.
using IndexList = InlineVector<Index, 2 * kMaxRank + 1>;

Index read_entry(const Argument& entry) {
  if (entry.is<Argument::Null>()) return NewDim();
  if (const auto* text = entry.as<std::string_view>()) return parse_index(*text);
  if (Parameter<int64_t>::kType.accepts(entry)) return Parameter<int64_t>::convert(entry);
  if (Parameter<bool>::kType.accepts(entry)) return Parameter<bool>::convert(entry);
  if (const Tensor* tensor = entry.tensor()) return tensor;
  type_error(
      {R"(an index is a whole number, a slice such as "1:-1", "...", null, a tensor or an array, got )",
       entry});
}

IndexList read_index(Argument::List entries) {
  if (entries.size > IndexList::capacity()) range_error({entries.size, " indices are too many"});
  IndexList index;
  for (const Argument& entry : entries) index.push_back(read_entry(entry));
  return index;
}

template <Store kStore>
Tensor scatter_in_place(Target target, int64_t dim, const Tensor& index, Operand source) {
  scatter_into(target.tensor, dim, index, source, kStore);
  return target.tensor;
}

template <Store kStore>
Tensor scattered(const Tensor& input, int64_t dim, const Tensor& index, Operand source) {
  return scatter_in_place<kStore>({clone(input)}, dim, index, source);
}

const Family kFamily([](Api& api) {
  api.define("#get", {"input", "index"}, [](const Tensor& input, Argument::List entries) {
    return get(input, read_index(entries));
  });
  api.define("#set", {"input", "index", "value"},
             [](Target target, Argument::List entries, Operand value) {
               set(target.tensor, read_index(entries), value);
               return target.tensor;
             });

  /// `result[i][j] = input[index[i][j]][j]` for dim 0, and likewise for the others.
  api.define("gather", {"input", "dim", "index"}, gather);
  /// A copy in which `result[index[i][j]][j] = src[i][j]` for dim 0. The last of repeated indices
  /// wins.
  api.define("scatter", {"input", "dim", "index", "src"}, scattered<Store::kOverwrite>);
  api.define("scatter_", {"input", "dim", "index", "src"}, scatter_in_place<Store::kOverwrite>);
  /// As `scatter`, but adds each value.
  api.define("scatterAdd", {"input", "dim", "index", "src"}, scattered<Store::kAdd>);
  api.define("scatterAdd_", {"input", "dim", "index", "src"}, scatter_in_place<Store::kAdd>);
  /// The positions along a dim that a vector of indices names.
  api.define("indexSelect", {"input", "dim", "index"}, index_select);
  /// A vector of the elements where the bool `mask` holds.
  api.define("maskedSelect", {"input", "mask"}, masked_select);
  /// A row of indices for each nonzero element.
  api.define("nonzero", {"input"}, nonzero);
});

}  // namespace
}  // namespace tensorlane::bindings
