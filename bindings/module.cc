// The embind surface: the `Tensor` class that JavaScript pools, and the one entry for calls.
#include <emscripten/bind.h>
#include <emscripten/em_macros.h>

#include <array>
#include <exception>
#include <new>

#include "bindings/api.h"
#include "bindings/tracing.h"
#include "bindings/wire.h"
#include "ops/elementwise.h"
#include "ops/single_kernel.h"

namespace tensorlane::bindings {
namespace {

Request request;
Reply reply(request);

/// dtype, weak, meta, offset, rank, then the shape and the strides. It is apart from the cells
/// because tensors are evicted and restored while those are being written.
std::array<double, 5 + 2 * kMaxRank> layout_fields;

constexpr double kFailed = -1;
constexpr double kNotShort = -2;
constexpr double kInCells = -3;

uintptr_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

const Tensor& tensor_at(uintptr_t address) { return *reinterpret_cast<const Tensor*>(address); }

/// Runs `work`, and returns its result or `kFailed`. An exception becomes the reply.
template <class Work>
double guarded(Work work) {
  try {
    return work();
  } catch (const Error& error) {
    reply.write_error(error.kind(), error.what());
  } catch (const std::exception&) {
    // The standard library throws only when it cannot allocate.
    reply.write_error(ErrorKind::kRange, "out of memory: the heap is limited to 4294967296 bytes");
  }
  return kFailed;
}

/// The reverse of `save_layout`, on the storage of `sibling` or, if that is 0, on a new one.
double restore(Tensor& tensor, uintptr_t sibling, double storage_bytes) {
  return guarded([&] {
    const double* field = layout_fields.data();
    const ValueType type = {static_cast<DType>(static_cast<int>(field[0])), field[1] != 0};
    const Device device = field[2] != 0 ? Device::meta() : Device::cpu();
    Layout layout = {{}, {}, static_cast<int64_t>(field[3])};
    const auto rank = static_cast<size_t>(field[4]);
    for (size_t dim = 0; dim < rank; ++dim) {
      layout.push_dim(static_cast<int64_t>(field[5 + dim]),
                      static_cast<int64_t>(field[5 + rank + dim]));
    }
    // Only now: allocating may evict other tensors, which overwrites the fields.
    const Storage storage =
        sibling != 0 ? tensor_at(sibling).storage() : Storage(static_cast<int64_t>(storage_bytes));
    tensor = Tensor(storage, layout, type, device);
    return 0;
  });
}

[[gnu::noinline]] bool apply_in_full(Tensor* result, Op op, std::span<const Operand> operands) {
  for (const Operand& operand : operands) {
    if (!is_built_in(operand.dtype())) return false;
  }
  if (result == nullptr) {
    elementwise(op, operands, {.destination = {operands[0].tensor()}});
  } else {
    *result = elementwise(op, operands);
  }
  return true;
}

double reserve_cells(size_t cells) {
  return guarded([&] { return address_of(request.reserve(cells)); });
}

}  // namespace

// Every op passes through these. They are plain exports, since embind's dispatch would add a
// third to the time of a small op.
extern "C" {

EMSCRIPTEN_KEEPALIVE const Cell* call(size_t function, size_t cells, size_t positional,
                                      size_t named) {
  guarded([&] {
    reply.clear();
    const Arguments arguments = request.decode(cells, positional, named);
    if (request.may_be_traced()) {
      call_with_symbols(function, request, arguments, reply);
    } else {
      api().call(function, arguments, reply);
    }
    return 0;
  });
  return reply.cells();
}

/// A short call skips the cells. It has up to three arguments, each a tensor or, if that is null,
/// the number after it. It returns the size of the storage that it has given `result`, or
/// `kInCells` if it has another reply, or `kNotShort`, with nothing done, if a tensor needs the
/// general way.
EMSCRIPTEN_KEEPALIVE double call_short(Tensor* result, size_t function, size_t count,
                                       const Tensor* first, const Tensor* second,
                                       double second_number, const Tensor* third,
                                       double third_number) {
  return guarded([&] {
    request.clear();
    request.add_short(first, 0);
    if (count > 1) request.add_short(second, second_number);
    if (count > 2) request.add_short(third, third_number);
    if (request.may_be_traced() || request.has_registered()) return kNotShort;
    reply.clear();
    api().call(function, request.short_arguments(), reply);
    if (!reply.is_new_tensor()) return kInCells;
    reply.take_tensor(*result);
    return static_cast<double>(result->storage().bytes());
  });
}

/// As `call_short`, and shorter still, for a row of the op table. Without a `result` it works in
/// place.
EMSCRIPTEN_KEEPALIVE double apply(Tensor* result, int row, const Tensor* first,
                                  const Tensor* second, double second_number, const Tensor* third,
                                  double third_number) {
  const auto op = static_cast<Op>(row);
  InlineVector<Operand, kMaxArity> operands;
  const auto add = [&](const Tensor* tensor, double number) {
    if (operands.size() == info(op).arity) return;
    Operand* const place = &operands.append_uninitialized();
    tensor != nullptr ? new (place) Operand(*tensor)
                      : new (place) Operand(Scalar::from_number(number));
  };
  add(first, 0);
  add(second, second_number);
  add(third, third_number);
  return guarded([&] {
    if (!try_plain(op, operands, result) && !apply_in_full(result, op, operands)) return kNotShort;
    return result != nullptr ? static_cast<double>(result->storage().bytes()) : 0;
  });
}

EMSCRIPTEN_KEEPALIVE const Cell* reply_cells() { return reply.cells(); }

EMSCRIPTEN_KEEPALIVE void take(Tensor* tensor) { reply.take_tensor(*tensor); }

EMSCRIPTEN_KEEPALIVE void reset(Tensor* tensor) { tensor->reset(); }

EMSCRIPTEN_KEEPALIVE void save_layout(const Tensor* tensor) {
  double* field = layout_fields.data();
  *field++ = static_cast<double>(tensor->dtype());
  *field++ = tensor->is_weak() ? 1 : 0;
  *field++ = tensor->is_meta() ? 1 : 0;
  *field++ = static_cast<double>(tensor->layout().offset);
  *field++ = static_cast<double>(tensor->rank());
  for (const int64_t size : tensor->shape()) *field++ = static_cast<double>(size);
  for (const int64_t stride : tensor->strides()) *field++ = static_cast<double>(stride);
}

EMSCRIPTEN_KEEPALIVE const std::byte* storage_data(const Tensor* tensor) {
  return tensor->storage().data();
}

EMSCRIPTEN_KEEPALIVE double compute(const Tensor* tensor) {
  return guarded([&] {
    tensor->storage().data();
    return 0;
  });
}

}  // extern "C"

EMSCRIPTEN_BINDINGS(tensorlane) {
  using emscripten::function;

  emscripten::class_<Tensor>("Tensor")
      .constructor<>()
      .function("restore", restore)
      .function("address", +[](const Tensor& self) { return address_of(&self); });

  function("reserveCells", reserve_cells);
  function("layoutAddress", +[] { return address_of(layout_fields.data()); });
}

}  // namespace tensorlane::bindings
