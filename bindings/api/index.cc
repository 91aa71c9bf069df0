#include "ops/index.h"

#include "base/error.h"
#include "bindings/api.h"

namespace tensorlane::bindings {
namespace {

// Each dim can be dropped by one entry and added by another, and one entry can be an ellipsis.
using IndexList = InlineVector<Index, 2 * kMaxRank + 1>;

Index read_entry(const Argument& entry) {
  if (entry.is<Argument::Null>()) return NewDim();
  if (const auto* text = entry.as<std::string_view>()) return parse_index(*text);
  if (Parameter<int64_t>::kType.accepts(entry)) return Parameter<int64_t>::convert(entry);
  type_error({R"(an index is a whole number, a slice such as "1:-1", "..." or null, got )", entry});
}

IndexList read_index(Argument::List entries) {
  if (entries.size > IndexList::capacity()) range_error({entries.size, " indices are too many"});
  IndexList index;
  for (const Argument& entry : entries) index.push_back(read_entry(entry));
  return index;
}

const Family kFamily([](Api& api) {
  api.define("#get", {"input", "index"}, [](const Tensor& input, Argument::List entries) {
    return get(input, read_index(entries));
  });
});

}  // namespace
}  // namespace tensorlane::bindings
