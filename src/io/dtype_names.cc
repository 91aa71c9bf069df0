#include "io/dtype_names.h"

#include "base/error.h"

namespace tensorlane::io {
namespace {

struct Alias {
  const char* stored;
  const char* meaning;
};

constexpr Alias kSafetensorsNames[] = {
    {"BOOL", "bool"},           {"U8", "uint8"},      {"I8", "int8"},
    {"U16", "uint16"},          {"I16", "int16"},     {"U32", "uint32"},
    {"I32", "int32"},           {"U64", "uint64"},    {"I64", "int64"},
    {"F16", "float16"},         {"BF16", "bfloat16"}, {"F32", "float32"},
    {"F64", "float64"},         {"C64", "complex64"}, {"F8_E4M3", "float8_e4m3fn"},
    {"F8_E5M2", "float8_e5m2"},
};

/// The codes that NumPy writes for the dtypes of the ml_dtypes package, where they are unambiguous.
constexpr Alias kExtensionCodes[] = {{"V2", "bfloat16"}, {"f1", "float8_e5m2"}};

/// By the start of the code. The first match counts.
constexpr Alias kRefusedCodes[] = {
    {"O", "pickled Python objects"},
    {"M", "datetime64 values"},
    {"m", "timedelta64 values"},
    {"V", "raw bytes, or a dtype such as float8 that the format cannot name"},
    {"f12", "long doubles"},
    {"f16", "long doubles"},
    {"c24", "complex long doubles"},
    {"c32", "complex long doubles"},
};

[[noreturn]] void refuse_stored(std::string_view stored, std::string_view meaning) {
  type_error({"the dtype '", stored, "' (", meaning, ") is not supported"});
}

}  // namespace

DType dtype_from_npy(std::string_view descr) {
  const std::string_view code = descr.substr(descr.find_first_of("<>=|") == 0 ? 1 : 0);
  for (const Alias& alias : kExtensionCodes) {
    if (code == alias.stored) return parse_dtype(alias.meaning);
  }
  for (const Alias& alias : kRefusedCodes) {
    if (code.starts_with(alias.stored)) refuse_stored(descr, alias.meaning);
  }
  if (!names_a_dtype(descr) || names_a_registered_dtype(descr))
    refuse_stored(descr, "unknown; the file may be damaged");
  return parse_dtype(descr);
}

std::string npy_descr(DType dtype) {
  const DTypeInfo& about = info(dtype);
  if (!about.numpy_code.empty()) return join({about.itemsize == 1 ? "|" : "<", about.numpy_code});
  for (const Alias& alias : kExtensionCodes) {
    if (about.name == alias.meaning) return join({"<", alias.stored});
  }
  type_error({"the .npy format has no ", dtype, "; convert with to(), or use saveSafetensors"});
}

DType dtype_from_safetensors(std::string_view name) {
  for (const Alias& alias : kSafetensorsNames) {
    if (name == alias.stored) return parse_dtype(alias.meaning);
  }
  refuse_stored(name.substr(0, 32), name.starts_with("F8") ? "a kind of float8" : "unknown");
}

std::string safetensors_name(DType dtype) {
  for (const Alias& alias : kSafetensorsNames) {
    if (info(dtype).name == alias.meaning) return alias.stored;
  }
  type_error({"the safetensors format has no ", dtype, "; convert with to(), or use saveNpz"});
}

}  // namespace tensorlane::io
