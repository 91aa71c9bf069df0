#include "base/error.h"
#include "bindings/api.h"
#include "exec/recording.h"
#include "ops/to.h"

namespace tensorlane::bindings {
namespace {

using Format = std::optional<MemoryFormat>;

void call_to(const Arguments& arguments, Reply& reply) {
  const Argument first = arguments.positional.empty() ? Argument() : arguments.positional[0];
  const Tensor* const input = first.tensor();
  if (input == nullptr) type_error({"input must be a tensor, got ", first});
  const Conversion conversion = parse_to({arguments.positional.subspan(1), arguments.named});
  Result<Converted>::write(reply, {*input, to(*input, conversion)});
}

void call_parse_to(const Arguments& arguments, Reply& reply) {
  const Conversion parsed = parse_to(arguments, CopySlot::kRefused);
  write_record(reply, "device", parsed.device, "dtype", parsed.dtype, "nonBlocking",
               parsed.non_blocking, "memoryFormat", parsed.memory_format);
}

const Family kFamily([](Api& api) {
  api.define_raw("#to", call_to);
  api.define_raw("#parseTo", call_parse_to);

  /// The tensor in row-major order, or in `memoryFormat`. If it is so already, the same object.
  api.define("contiguous", {"input", "*", "memoryFormat"}, [](const Tensor& input, Format format) {
    return Converted{input, contiguous(input, format.value_or(MemoryFormat::kContiguous))};
  });
  /// Whether the elements are in row-major order, or in `memoryFormat`, without gaps.
  api.define("isContiguous", {"input", "*", "memoryFormat"},
             [](const Tensor& input, Format format) {
               return is_contiguous(input.layout(), format.value_or(MemoryFormat::kContiguous));
             });
  /// A copy with a storage of its own.
  api.define("clone", {"input", "*", "memoryFormat"}, [](const Tensor& input, Format format) {
    return clone(input, format.value_or(MemoryFormat::kPreserve));
  });

  // The elements in row-major order, in the dtype that computes them if `widen` is set.
  api.define("#readable", {"input", "widen"}, [](const Tensor& input, bool widen) {
    input.data();  // Refuses meta.
    const Recording eager(false);
    const DType wide = compute_dtype(info(input.dtype()).compute);
    const bool widens = widen && wide != input.dtype() && input.dtype() != DType::kString;
    return to(input, {.dtype = widens ? std::optional(wide) : std::nullopt,
                      .memory_format = MemoryFormat::kContiguous});
  });
  api.define("#requireLendable", {"input"}, [](const Tensor& input) {
    input.mutable_data();  // Refuses meta, and runs what is recorded.
    if (!input.is_contiguous())
      range_error({"the tensor is not contiguous; call contiguous() first"});
    return true;
  });
});

}  // namespace
}  // namespace tensorlane::bindings
