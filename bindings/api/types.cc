// Dtypes, promotion, typed scalars and devices.
#include "base/error.h"
#include "bindings/api.h"
#include "schema/typing.h"
#include "types/limits.h"
#include "types/registry.h"

namespace tensorlane::bindings {

struct FloatInfo {
  DType dtype;
};

struct IntegerInfo {
  DType dtype;
};

template <>
struct Result<FloatInfo> {
  static constexpr const char* kTypeScript = "FloatInfo";
  static void write(Reply& reply, FloatInfo float_info) {
    const DType dtype = real_dtype(float_info.dtype);
    const FloatLimits limits = float_limits(dtype);
    write_record(reply, "bits", 8.0 * static_cast<double>(itemsize(dtype)), "eps", limits.eps,
                 "max", limits.max, "min", -limits.max, "tiny", limits.smallest_normal,
                 "smallestNormal", limits.smallest_normal, "resolution", limits.resolution, "dtype",
                 dtype);
  }
};

template <>
struct Result<IntegerInfo> {
  static constexpr const char* kTypeScript = "IntegerInfo";
  static void write(Reply& reply, IntegerInfo integer_info) {
    const DType dtype = integer_info.dtype;
    write_record(reply, "bits", 8.0 * static_cast<double>(itemsize(dtype)), "max",
                 Scalar(integer_max(dtype)).tagged(dtype), "min",
                 Scalar(integer_min(dtype)).tagged(dtype), "dtype", dtype);
  }
};

namespace {

DType result_type(Argument::List operands) {
  if (operands.size == 0) type_error({"expected at least one operand"});
  std::vector<ValueType> types;
  for (const Argument& operand : operands) {
    if (Parameter<Operand>::kType.accepts(operand)) {
      types.push_back(Parameter<Operand>::convert(operand).type());
    } else if (Parameter<DType>::kType.accepts(operand)) {
      types.push_back({Parameter<DType>::convert(operand)});
    } else {
      type_error({"an operand must be a tensor, a scalar or a dtype, got ", operand});
    }
  }
  return common_type(types).dtype;
}

DType promote_pair(DType a, DType b) {
  const ValueType types[] = {{a}, {b}};
  return common_type(types).dtype;
}

const Family kFamily([](Api& api) {
  /// The dtype with this name or NumPy code, such as "float32" or "<f4".
  api.define("dtype", {"name"}, [](DType dtype) { return dtype; });
  /// The device that PyTorch would parse from "type" or "type:index".
  api.define("device", {"type", "index"}, [](Device device, std::optional<int64_t> index) {
    return index ? device.with_index(*index) : device;
  });
  /// The dtype in which strong operands of these two dtypes are combined.
  api.define("promoteTypes", {"a", "b"}, promote_pair);
  /// The dtype in which these tensors, scalars or dtypes are combined.
  api.define("resultType", {"...operands"}, result_type);
  /// The limits of a float or complex dtype, by default the default float.
  api.define("finfo", {"dtype"}, [](std::optional<DType> given) {
    const DType dtype = given.value_or(default_float());
    require_class(dtype, TypeClass::kInexact);
    if (index_of(dtype) >= kShippedDTypeCount) refuse_registered(dtype);
    return FloatInfo{dtype};
  });
  /// The limits of an integer dtype. Those of a 64-bit one are bigints.
  api.define("iinfo", {"dtype"}, [](DType dtype) {
    require_class(dtype, TypeClass::kInteger);
    require_built_in(dtype);
    return IntegerInfo{dtype};
  });

  api.define("#dtype", {"dtype"}, [](DType dtype) { return dtype; });
  // Returns the previous setting.
  api.define("#setX64", {"enabled"}, [](bool enabled) {
    const bool before = x64_enabled();
    set_x64(enabled);
    return before;
  });
  api.define("#is", {"dtype", "className"},
             [](DType dtype, std::string_view name) { return is(dtype, parse_type_class(name)); });
  // The dtype of a new typed scalar: the given one, checked, or the default for the value.
  api.define("#scalarDType", {"value", "dtype"},
             [](const Scalar& value, std::optional<DType> dtype) {
               if (dtype) return value.with_dtype(*dtype).dtype();
               value.require_in_range(value.dtype());
               return value.dtype();
             });
});

}  // namespace
}  // namespace tensorlane::bindings
