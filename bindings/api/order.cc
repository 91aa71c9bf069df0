#include "ops/order.h"

#include "base/error.h"
#include "bindings/api/options.h"
#include "ops/counting.h"
#include "ops/gather.h"
#include "ops/to.h"

namespace tensorlane::bindings {

/// PyTorch's tuple, or its only item.
struct OneOrMore {
  std::vector<Tensor> tensors;
};

template <>
struct Result<OneOrMore> {
  static constexpr const char* kTypeScript = "Tensor | Tensor[]";
  static void write(Reply& reply, OneOrMore&& result) {
    if (result.tensors.size() == 1) return reply.write_tensor(std::move(result.tensors[0]));
    Result<std::vector<Tensor>>::write(reply, std::move(result.tensors));
  }
};

namespace {

Tensor search(const Tensor& sequence, Operand values, bool right,
              std::optional<std::string_view> side, const Tensor* sorter) {
  if (side && *side != "right" && (*side != "left" || right)) {
    range_error({R"(side must be "left" or "right", and agree with right, got )", Argument(*side)});
  }
  if (sorter != nullptr && sorter->shape() != sequence.shape()) {
    range_error({"the sorter has the shape ", sorter->shape(), ", but the sequence has ",
                 sequence.shape()});
  }
  return searchsorted(sorter != nullptr ? gather(sequence, -1, *sorter) : sequence, values,
                      right || side == "right");
}

const Family kFamily([](Api& api) {
  /// The elements in order along a dim, and where each was. It is always stable, with NaN largest.
  api.define("sort", {"input", {"dim", -1}, {"descending", false}, {"stable", true}},
             [](const Tensor& input, int64_t dim, bool descending, bool /*stable*/) {
               return sort(input, dim, descending);
             });
  /// The indices that `sort` gives.
  api.define("argsort", {"input", {"dim", -1}, {"descending", false}, {"stable", true}},
             [](const Tensor& input, int64_t dim, bool descending, bool /*stable*/) {
               return sort(input, dim, descending).indices;
             });
  /// The elements in order along the first dim.
  api.define("msort", {"input"}, [](const Tensor& input) { return sorted(input, 0); });
  /// The `k` largest, or smallest, elements along a dim, in order. Of equal ones, the first win.
  api.define("topk", {"input", "k", {"dim", -1}, {"largest", true}, {"sorted", true}},
             [](const Tensor& input, int64_t count, int64_t dim, bool largest, bool /*sorted*/) {
               return topk(input, count, dim, largest);
             });
  /// The median of all elements: the lower of two middle ones, or NaN if there is one.
  api.define("median", {"input", "*", "out", "accumulate"},
             [](const Tensor& input, OptionalTarget out, OptionalTarget accumulate) {
               return deliver(median(input), destination(out, accumulate));
             });
  /// The medians along a dim, and their indices.
  api.define(
      "median", {"input", "dim", {"keepdim", false}},
      [](const Tensor& input, int64_t dim, bool keepdim) { return median(input, dim, keepdim); });
  /// Where each value would go in the sorted last dim of `input`: before its equals, or with
  /// `right` after them.
  api.define("searchsorted", {"input", "values", "*", {"right", false}, "side", "sorter"}, search);
  /// The distinct elements in order, or the distinct slices along `dim`.
  api.define("unique", {"input", "*", "dim"}, [](const Tensor& input, std::optional<int64_t> dim) {
    return unique(input, dim).values;
  });
  /// With either flag, an array of the values, then each element's index among them, then their
  /// counts.
  api.define("unique",
             {"input", {"sorted", true}, {"returnInverse", false}, {"returnCounts", false}, "dim"},
             [](const Tensor& input, bool /*sorted*/, bool inverse, bool counts,
                std::optional<int64_t> dim) {
               const Unique found = unique(input, dim, inverse);
               OneOrMore result = {{found.values}};
               if (inverse) result.tensors.push_back(found.inverse);
               if (counts) result.tensors.push_back(found.counts);
               return result;
             });
  /// How often each integer from 0 occurs in a vector, or the sum of the `weights` where it does.
  api.define("bincount", {"input", "weights", {"minlength", 0}}, bincount);
});

}  // namespace
}  // namespace tensorlane::bindings
