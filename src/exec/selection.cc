#include "exec/selection.h"

#include "base/error.h"
#include "exec/copy.h"
#include "exec/fold_pass.h"
#include "exec/tile_grid.h"
#include "kernels/gather.h"
#include "types/element.h"

namespace tensorlane {
namespace {

using kernels::Transfer;

[[noreturn]] void refuse_index(const Scalar& index, size_t dim, int64_t size) {
  range_error({"index ", index, " is out of range for dim ", dim, " of size ", size});
}

template <class T>
void fill_offsets(const Tensor& offsets, const Tensor& index, kernels::IndexRange range,
                  size_t dim) {
  const Tensor indices = contiguous_as(index, dtype_of<T>());
  const auto count = static_cast<size_t>(index.numel());
  auto* const out = offsets.mutable_data_as<int32_t>();
  const T* const values = indices.data_as<T>();
  std::atomic<bool> any_wrong = false;
  parallel_ranges(count, kTaskElements, [&](size_t first, size_t some) {
    if (kernels::indices_to_offsets(out + first, values + first, some, range) != some)
      any_wrong = true;
  });
  if (!any_wrong) return;
  const T value = values[kernels::indices_to_offsets(out, values, count, range)];
  refuse_index(
      index.dtype() == DType::kUint64 ? Scalar(static_cast<uint64_t>(value)) : Scalar(value), dim,
      range.size);
}

void transfer(Transfer kind, const Tensor& dense, const Tensor& indexed,
              const Selection& selection) {
  const size_t size = itemsize(indexed.dtype());
  const bool reads = kind == Transfer::kGather;
  // Only the side that the transfer writes is written through these.
  const auto address = [](const Tensor& tensor, bool writes) {
    return writes ? tensor.mutable_data() : const_cast<std::byte*>(tensor.data());
  };
  const auto shift = static_cast<ptrdiff_t>((selection.base.offset - indexed.layout().offset) *
                                            static_cast<int64_t>(size));
  // The offsets come last, so that they decide the order in which repeated ones are written.
  const Strided operands[] = {
      {address(indexed, !reads) + shift, &selection.base, size},
      {address(dense, reads), &dense.layout(), size},
      {address(selection.offsets, false), &selection.offsets.layout(), sizeof(int32_t)}};
  LoopNest loops = plan_loops(selection.base.shape, operands);
  const size_t columns = std::min(loops[0].size, kTaskElements);
  TileGrid grid(loops, std::size(operands),
                {std::min(loops[1].size, kTaskElements / columns), columns, false});
  const auto run = [&](const Tile& tile) {
    const auto plane = [&](size_t i) {
      return kernels::TargetPlane{tile.pointers[i], grid.rows.strides[i], grid.columns.strides[i]};
    };
    const kernels::SourcePlane offsets = {tile.pointers[2], grid.rows.strides[2],
                                          grid.columns.strides[2]};
    kernels::transfer(kind, {plane(1), plane(0), offsets, tile.rows, tile.columns},
                      indexed.dtype());
  };
  if (!reads) grid.keep_order();
  grid.for_each(operands, run);
}

}  // namespace

Tensor offsets_along(const Tensor& input, size_t dim, const Tensor& index,
                     NegativeIndices negatives) {
  if (kind(index.dtype()) != Kind::kInteger)
    type_error({"an index must have an integer dtype, got ", index.dtype(),
                "; convert it with to(tl.int32)"});
  if (index.is_meta() && !input.is_meta())
    state_error({"cannot index a cpu tensor with one on meta"});
  if (!index.has_data()) return Tensor::allocate(index.shape(), {DType::kInt32}, input.device());

  const int64_t size = input.shape()[dim];
  const bool wraps = negatives == NegativeIndices::kCountFromEnd && info(index.dtype()).is_signed;
  const kernels::IndexRange range = {wraps ? -size : 0, size, input.strides()[dim]};
  Tensor offsets = Tensor::allocate(index.shape(), {DType::kInt32});
  if (size <= INT32_MAX && promote_types(index.dtype(), DType::kInt32) == DType::kInt32) {
    fill_offsets<int32_t>(offsets, index, range, dim);
  } else {
    fill_offsets<int64_t>(offsets, index, range, dim);
  }
  return input.is_meta() ? Tensor::allocate(index.shape(), {DType::kInt32}, input.device())
                         : offsets;
}

Tensor nonzero_positions(const Tensor& input) {
  if (input.is_meta())
    state_error({"the result's shape depends on data, which a meta tensor lacks"});
  if (input.numel() == 0) return Tensor::allocate({0}, {DType::kInt32});
  const Tensor mask = contiguous_as(input, DType::kBool);
  Program program;
  const Tensor count =
      run_fold_pass(program, program.input(mask), mask.shape(), Dims(mask.rank(), 1), Fold::kSum);
  Tensor positions =
      Tensor::allocate({*contiguous_as(count, DType::kInt32).data_as<int32_t>()}, {DType::kInt32});
  kernels::true_positions(positions.mutable_data_as<int32_t>(), mask.data_as<bool>(),
                          static_cast<size_t>(mask.numel()));
  return positions;
}

Tensor read_selection(const Tensor& input, const Selection& selection) {
  Tensor result = Tensor::allocate(selection.base.shape, input.type(), input.device());
  if (result.has_data()) transfer(Transfer::kGather, result, input, selection);
  return result;
}

void write_selection(const Tensor& target, const Selection& selection, const Tensor& values,
                     Store store) {
  const int64_t count = count_elements(selection.base.shape);
  if (target.is_meta() || count == 0) return;
  if (count > kMaxCpuElements)
    range_error({"an index selects at most ", kMaxCpuElements, " elements, got ", count});
  const bool is_ready = values.dtype() == target.dtype() && !may_overlap(target, values);
  transfer(store == Store::kAdd ? Transfer::kScatterAdd : Transfer::kScatter,
           is_ready ? values : compact_copy(values, target.dtype()), target, selection);
}

}  // namespace tensorlane
