#include "exec/codec.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <vector>

#include "base/checked.h"
#include "base/error.h"
#include "exec/copy.h"
#include "exec/parallel.h"
#include "kernels/float8.h"
#include "kernels/look_up.h"
#include "types/registry.h"

namespace tensorlane {
namespace {

struct Codec {
  Convert decode = nullptr;
  Convert encode = nullptr;
  Convert encode_float64 = nullptr;
  Storage table = {};  // The value of every bit pattern, in the compute dtype.
  bool table_failed = false;
  std::optional<double> finite_extremes[2] = {};  // By sign bit.
};

kernels::Float8Format format_of(DType dtype) {
  return dtype == DType::kFloat8E4m3fn ? kernels::kE4m3fn : kernels::kE5m2;
}

void decode_float8(DType dtype, std::byte* out, const std::byte* in, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    reinterpret_cast<float*>(out)[i] =
        kernels::float8_value(static_cast<uint8_t>(in[i]), format_of(dtype));
  }
}

template <class T>
void encode_float8(DType dtype, std::byte* out, const std::byte* in, size_t count) {
  kernels::round_to_float8(reinterpret_cast<uint8_t*>(out), reinterpret_cast<const T*>(in), count,
                           format_of(dtype));
}

Codec& codec_of(DType dtype) {
  static auto& codecs = *[] {
    auto* const all = new std::vector<Codec>(kMaxDTypes);
    for (const DType float8 : {DType::kFloat8E4m3fn, DType::kFloat8E5m2}) {
      (*all)[index_of(float8)] = {decode_float8, encode_float8<float>, encode_float8<double>};
    }
    return all;
  }();
  return codecs[index_of(dtype)];
}

/// Runs a conversion on values of the dtype `from`, and gives a contiguous tensor of `to`.
Tensor convert(Convert function, DType dtype, const Tensor& values, DType from, DType to) {
  const Tensor in = contiguous_as(contiguous_as(values, from), compute_dtype(from));
  const Tensor out = Tensor::allocate(in.shape(), {compute_dtype(to)});
  function(dtype, out.mutable_data(), in.data(), static_cast<size_t>(in.numel()));
  return contiguous_as(out, to);
}

Tensor decode_each(const Tensor& stored, DType dtype) {
  const DTypeInfo& about = info(dtype);
  return convert(codec_of(dtype).decode, dtype, reinterpret(stored, about.storage), about.storage,
                 about.compute);
}

/// Null if there is none. `decode` may refuse patterns that no tensor holds, and another attempt is
/// then made only for an input that outweighs it.
const std::byte* table_for(DType dtype, int64_t count) {
  if (itemsize(dtype) > 2) return nullptr;
  Codec& codec = codec_of(dtype);
  if (codec.table != Storage()) return codec.table.data();
  const int64_t patterns = int64_t{1} << (8 * itemsize(dtype));
  if (codec.table_failed && count < patterns) return nullptr;
  try {
    const Tensor all = Tensor::allocate({patterns}, {DType::kUint16});
    auto* const next = all.mutable_data_as<uint16_t>();
    for (int64_t i = 0; i < patterns; ++i) next[i] = static_cast<uint16_t>(i);
    codec.table = decode_each(contiguous_as(all, bits_dtype(dtype)), dtype).storage();
    return codec.table.data();
  } catch (const Error&) {
    codec.table_failed = true;
    return nullptr;
  }
}

/// Writes the values of a registered tensor into a target of its compute dtype, laid out alike.
void look_up(const Tensor& target, const Tensor& codes, const std::byte* table) {
  std::byte* const out = target.mutable_data();
  const std::byte* const in = codes.data();
  const size_t size = itemsize(target.dtype());
  const size_t code_size = itemsize(codes.dtype());
  parallel_ranges(
      static_cast<size_t>(codes.numel()), kTaskElements, [&](size_t first, size_t count) {
        kernels::look_up({out + first * size, static_cast<ptrdiff_t>(size), size}, table,
                         {in + first * code_size, static_cast<ptrdiff_t>(code_size), code_size},
                         count);
      });
}

void write_decoded(const Tensor& target, const Tensor& source) {
  const DType dtype = source.dtype();
  const Tensor codes = contiguous_as(reinterpret(source, bits_dtype(dtype)), bits_dtype(dtype));
  const std::byte* const table = table_for(dtype, codes.numel());
  if (table == nullptr) return write_elements(target, decode_each(codes, dtype));
  const DType compute = info(dtype).compute;
  if (target.dtype() == compute && target.is_contiguous() && target.numel() == codes.numel()) {
    return look_up(target, codes, table);
  }
  const Tensor values = Tensor::allocate(codes.shape(), {compute});
  look_up(values, codes, table);
  write_elements(target, values);
}

Tensor encoded(const Tensor& values, DType dtype) {
  const Codec& codec = codec_of(dtype);
  const DTypeInfo& about = info(dtype);
  const bool is_wide = codec.encode_float64 && real_dtype(values.dtype()) == DType::kFloat64;
  return convert(is_wide ? codec.encode_float64 : codec.encode, dtype, values,
                 is_wide ? DType::kFloat64 : about.compute, about.storage);
}

/// The value as it reads back from the dtype, or NaN if the dtype refuses it.
double round_trip(double value, DType dtype) {
  const Tensor stored = Tensor::allocate({}, {dtype});
  const Tensor read = Tensor::allocate({}, {DType::kFloat64});
  try {
    write_converted(stored, value);
    write_converted(read, stored);
    return *read.data_as<double>();
  } catch (const Error&) {
    return NAN;
  }
}

}  // namespace

DType register_dtype(const DTypeDefinition& definition) {
  const auto& [name, storage, compute, classes, decode, encode, encode_float64] = definition;
  if (decode == nullptr || encode == nullptr) type_error({"expected both decode and encode"});
  if (names_a_dtype(name)) {
    const DType taken = parse_dtype(name);
    const DTypeInfo& about = info(taken);
    const Codec& codec = codec_of(taken);
    if (about.storage == storage && about.compute == compute && about.classes == closure(classes) &&
        codec.decode == decode && codec.encode == encode) {
      return taken;
    }
  }
  const DType dtype = add_dtype(name, storage, compute, classes);
  codec_of(dtype) = {decode, encode, encode_float64};
  return dtype;
}

Tensor reinterpret(const Tensor& tensor, DType dtype) {
  return {tensor.storage(), tensor.layout(), {dtype}, tensor.device()};
}

DType bits_dtype(DType dtype) {
  if (itemsize(dtype) > 2) return info(dtype).storage;
  return itemsize(dtype) == 1 ? DType::kUint8 : DType::kUint16;
}

double finite_extreme(DType dtype, double infinity) {
  std::optional<double>& known = codec_of(dtype).finite_extremes[infinity < 0 ? 1 : 0];
  if (known) return *known;
  // Magnitudes are ordered as their bits are, so this is a bisection.
  double extreme = 0;
  uint64_t fitting = 0;
  for (uint64_t bit = uint64_t{1} << 62; bit != 0; bit /= 2) {
    const double tried = std::copysign(std::bit_cast<double>(fitting | bit), infinity);
    const double kept = std::isfinite(tried) ? round_trip(tried, dtype) : tried;
    if (!std::isfinite(kept)) continue;
    fitting |= bit;
    extreme = kept;
  }
  return known.emplace(extreme);
}

void write_converted(const Tensor& target, const Operand& source) {
  const DType to = target.dtype();
  const DType from = source.dtype();
  if (from != to && (from == DType::kString || to == DType::kString)) {
    refuse_mixing_strings(to == DType::kString ? from : to);
  }
  if (!target.has_data()) return;

  Tensor values;
  if (const Tensor* tensor = source.tensor()) {
    values = without_repeats(*tensor);
  } else {
    const bool is_real = source.scalar()->kind() == Kind::kFloat;
    values = Tensor::allocate({}, {is_real ? DType::kFloat64 : info(to).compute});
    write_elements(values, source);
  }
  if (is_built_in(to)) return write_decoded(target, values);
  if (from != to) values = encoded(values, to);
  write_elements(reinterpret(target, bits_dtype(to)), reinterpret(values, bits_dtype(to)));
}

}  // namespace tensorlane
