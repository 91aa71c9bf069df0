#include "ops/hash.h"

#include <vector>

#include "bindings/api.h"

namespace tensorlane::bindings {
namespace {

const Family kFamily([](Api& api) {
  // JavaScript walks tuples, and gives tensors their identities.
  api.define_raw("#hash", [](const Arguments& arguments, Reply& reply) {
    reply.write(Tag::kNumber, static_cast<double>(hash(arguments.positional[0])));
  });
  api.define("#hashIdentity", {"identity"},
             [](int64_t identity) { return static_cast<double>(hash_identity(identity)); });
  api.define("#hashTuple", {"hashes"}, [](Argument::List hashes) {
    std::vector<uint64_t> items;
    for (const Argument& item : hashes) items.push_back(Parameter<int64_t>::convert(item));
    return static_cast<double>(hash_tuple(items));
  });
});

}  // namespace
}  // namespace tensorlane::bindings
