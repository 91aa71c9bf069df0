#include "exec/copy.h"

#include <algorithm>
#include <cstring>

#include "base/checked.h"
#include "exec/codec.h"
#include "exec/fusion.h"
#include "exec/map_pass.h"
#include "exec/parallel.h"
#include "exec/program.h"
#include "kernels/copy.h"

namespace tensorlane {
namespace {

/// The byte strides of the last two dims of a tensor that is broadcast to two.
template <class Byte>
kernels::Plane<Byte> plane_of(Byte* data, const Tensor& tensor) {
  const auto stride = [&](size_t dim) {
    return static_cast<ptrdiff_t>(tensor.layout().broadcast_stride(dim, 2) *
                                  static_cast<int64_t>(itemsize(tensor.dtype())));
  };
  return {data, stride(0), stride(1)};
}

/// Copies or fills a few elements, for which planning would take longer than the work.
bool try_one_plane(const Tensor& target, const Operand& source) {
  constexpr int64_t kFewElements = 1024;
  const Tensor* const tensor = source.tensor();
  if (target.numel() > kFewElements || target.rank() > 2) return false;
  if (tensor != nullptr && (tensor->dtype() != target.dtype() || tensor->rank() > 2)) return false;
  Repeated value;
  if (tensor == nullptr) value.assign(*source.scalar(), target.dtype());
  const size_t columns = target.rank() == 0 ? 1 : static_cast<size_t>(target.shape().back());
  kernels::TargetPlane to = plane_of(target.mutable_data(), target);
  if (columns == 1) to.column_stride = static_cast<ptrdiff_t>(itemsize(target.dtype()));
  kernels::copy_plane(to,
                      tensor != nullptr ? plane_of(tensor->data(), *tensor)
                                        : kernels::SourcePlane{value.bytes, 0, 0},
                      static_cast<size_t>(target.numel()) / columns, columns,
                      itemsize(target.dtype()));
  return true;
}

void fill_span(const Tensor& target, const Scalar& scalar) {
  Repeated value;
  value.assign(scalar, target.dtype());
  const auto count = static_cast<size_t>(target.numel());
  const size_t size = itemsize(target.dtype());
  // The runtime has wider stores than wasm, but a call of it pays only for a long span.
  constexpr size_t kWorthCallBytes = 2048;
  const bool clears = count * size >= kWorthCallBytes && value.is_same({});
  std::byte* const data = target.mutable_data();
  parallel_ranges(count, kTaskElements, [&](size_t first, size_t length) {
    std::byte* const span = data + first * size;
    if (clears) {
      std::memset(span, 0, length * size);
    } else {
      kernels::copy_plane({span, 0, static_cast<ptrdiff_t>(size)}, {value.bytes, 0, 0}, 1, length,
                          size);
    }
  });
}

}  // namespace

void write_elements(const Tensor& target, const Operand& source) {
  if (!is_built_in(target.dtype()) || !is_built_in(source.dtype())) {
    return write_converted(target, source);
  }
  if (!target.has_data()) return;
  const Tensor* const tensor = source.tensor();
  std::byte* const data = target.mutable_data();
  const bool fuses = reads_recorded({&source, 1});
  if (tensor == nullptr && target.is_contiguous()) return fill_span(target, *source.scalar());
  if (!fuses && try_one_plane(target, source)) return;
  if (tensor != nullptr && !fuses && tensor->is_contiguous() && target.is_contiguous() &&
      tensor->numel() == target.numel()) {
    if (const kernels::Kernel& cast = kernels::cast_kernel(tensor->dtype(), target.dtype())) {
      const kernels::Source span = {tensor->data(), itemsize(tensor->dtype())};
      return run_kernel(cast, data, &span, static_cast<size_t>(target.numel()));
    }
  }
  survey({&source, 1}, target.numel());
  Program program;
  program.output(tensor != nullptr ? fuse(program, *tensor)
                                   : program.constant(*source.scalar(), target.dtype()),
                 target);
  program.run(target.shape());
}

Tensor copy_as(const Tensor& source, ValueType type, MemoryFormat format) {
  Tensor copy = Tensor::allocate(source.shape(), copy_strides(source.layout(), format), type,
                                 source.device());
  write_elements(copy, source);
  return copy;
}

Tensor contiguous_as(const Tensor& source, DType dtype) {
  if (source.dtype() != dtype || !source.is_contiguous())
    return copy_as(source, {dtype}, MemoryFormat::kContiguous);
  return source.is_weak() ? Tensor(source.storage(), source.layout(), {dtype}, source.device())
                          : source;
}

bool clobbers(const Tensor& target, const Tensor& source) {
  if (!may_overlap(target, source)) return false;
  const bool same_elements =
      itemsize(target.dtype()) == itemsize(source.dtype()) && target.layout() == source.layout();
  return !same_elements || may_overlap_itself(target.layout());
}

Tensor without_repeats(const Tensor& source) {
  Layout distinct = source.layout();
  for (size_t dim = 0; dim < distinct.rank(); ++dim) {
    if (distinct.strides[dim] == 0) distinct.shape[dim] = std::min<int64_t>(distinct.shape[dim], 1);
  }
  return source.with_layout(distinct);
}

Tensor compact_copy(const Tensor& source, DType dtype) {
  const Tensor copy = copy_as(without_repeats(source), {dtype, source.is_weak()});
  Layout expanded = {source.shape(), copy.strides()};
  for (size_t dim = 0; dim < expanded.rank(); ++dim) {
    if (source.strides()[dim] == 0) expanded.strides[dim] = 0;
  }
  return copy.with_layout(expanded);
}

}  // namespace tensorlane
