#include "ops/pieces.h"

#include <algorithm>

#include "base/checked.h"
#include "base/error.h"
#include "exec/copy.h"
#include "exec/parallel.h"
#include "kernels/copy.h"
#include "ops/creation.h"
#include "ops/elementwise.h"
#include "ops/to.h"
#include "ops/views.h"
#include "shape/symbols.h"

namespace tensorlane {
namespace {

/// The number of pieces depends on it, so it cannot be a symbol.
int64_t known_size(const Tensor& input, int64_t dim) {
  return count_elements({input.shape()[existing_dim(input, dim)]});
}

std::vector<Tensor> room_for(int64_t count) {
  if (count > kMaxPieces)
    range_error({"one call makes at most ", kMaxPieces, " views, got ", count});
  std::vector<Tensor> pieces;
  pieces.reserve(static_cast<size_t>(count));
  return pieces;
}

/// The result of joining the inputs, whose shape is given.
Tensor allocate_joined(std::span<const Tensor> inputs, const Dims& shape) {
  Promotion promotion;
  bool channels_last = shape.size() == 4;
  for (const Tensor& input : inputs) {
    promotion.add(input.type());
    channels_last &=
        !input.is_contiguous() && is_contiguous(input.layout(), MemoryFormat::kChannelsLast);
    if (input.device() != inputs[0].device()) {
      state_error(
          {"expected tensors on one device, got ", inputs[0].device(), " and ", input.device()});
    }
  }
  check_shape(shape);
  const Dims strides = format_strides(
      shape, channels_last ? MemoryFormat::kChannelsLast : MemoryFormat::kContiguous);
  return Tensor::allocate(shape, strides, promotion.result(), inputs[0].device());
}

/// Writes the piece that fills `length` positions along a dim of the result, from `start`.
void write_piece(const Tensor& result, size_t dim, int64_t start, int64_t length,
                 const Tensor& piece) {
  // Planning the loops would take longer than copying a small, dense piece.
  const auto count = static_cast<size_t>(piece.numel());
  if (count <= kTaskElements && piece.dtype() == result.dtype() && piece.is_contiguous() &&
      result.is_contiguous()) {
    const size_t size = itemsize(piece.dtype());
    size_t slice = 1;
    for (size_t inner = dim + 1; inner < result.rank(); ++inner) slice *= result.shape()[inner];
    const size_t columns = static_cast<size_t>(length) * slice;
    const auto bytes = [&](int64_t elements) { return static_cast<ptrdiff_t>(elements * size); };
    const kernels::TargetPlane whole = {result.mutable_data(), bytes(result.shape()[dim] * slice),
                                        bytes(1)};
    return kernels::copy_plane(whole.from(0, static_cast<size_t>(start) * slice),
                               {piece.data(), bytes(columns), bytes(1)}, count / columns, columns,
                               size);
  }
  const auto along = static_cast<int64_t>(dim);
  const Tensor target = piece.rank() == result.rank() ? narrow(result, along, start, length)
                                                      : select(result, along, start);
  if (!piece.is_weak() || piece.dtype() == target.dtype()) return write_elements(target, piece);
  // An elementwise op checks that a weak integer fits.
  where(true, piece, scalar_as(0, target.type()), {.destination = {&target}});
}

void require_inputs(std::span<const Tensor> inputs) {
  if (inputs.empty()) range_error({"expected at least one tensor"});
}

Tensor roll_dim(const Tensor& input, int64_t shift, int64_t dim) {
  const int64_t size = input.shape()[existing_dim(input, dim)];
  const int64_t wrapped = size == 0 ? 0 : (shift % size + size) % size;
  const Tensor parts[] = {narrow(input, dim, size - wrapped, wrapped),
                          narrow(input, dim, 0, size - wrapped)};
  return cat(parts, dim);
}

/// Keeps the elements whose column less their row is below `limit`, or those where it is not.
Tensor triangle(const Tensor& input, int64_t limit, bool keeps_below) {
  if (input.rank() < 2) range_error({"expected at least 2 dims, got the shape ", input.shape()});
  if (!input.has_data()) return clone(input);
  const int64_t rows = input.shape()[input.rank() - 2];
  const int64_t columns = input.shape().back();
  // The mask is constant along diagonals, so its rows are windows on one vector.
  const Tensor diagonals = full({rows + columns}, !keeps_below);
  write_elements(narrow(diagonals, 0, 0, std::clamp<int64_t>(rows + limit, 0, rows + columns)),
                 keeps_below);
  const Tensor result = Tensor::allocate(input.shape(), input.type());
  return where(diagonals.with_layout({{rows, columns}, {-1, 1}, rows}), input,
               scalar_as(0, input.type()), {.destination = {&result}});
}

}  // namespace

std::vector<Tensor> split(const Tensor& input, int64_t size, int64_t dim) {
  const int64_t total = known_size(input, dim);
  if (size < 0 || (size == 0 && total != 0))
    range_error({"cannot split ", total, " elements into pieces of ", size});
  if (total == 0) return {input};
  std::vector<Tensor> pieces = room_for(divide_rounding_up(total, size));
  for (int64_t start = 0; start < total; start += size) {
    pieces.push_back(narrow(input, dim, start, std::min(size, total - start)));
  }
  return pieces;
}

std::vector<Tensor> split_with_sizes(const Tensor& input, std::span<const int64_t> sizes,
                                     int64_t dim) {
  const int64_t total = known_size(input, dim);
  std::vector<Tensor> pieces = room_for(static_cast<int64_t>(sizes.size()));
  int64_t start = 0;
  for (const int64_t size : sizes) {
    pieces.push_back(narrow(input, dim, start, size));
    start += size;
  }
  if (start != total)
    range_error({"the sizes sum to ", start, ", but the dim has ", total, " elements"});
  return pieces;
}

std::vector<Tensor> chunk(const Tensor& input, int64_t chunks, int64_t dim) {
  if (chunks <= 0) range_error({"chunks must be positive, got ", chunks});
  const int64_t total = known_size(input, dim);
  if (total != 0) return split(input, divide_rounding_up(total, chunks), dim);
  std::vector<Tensor> pieces = room_for(chunks);
  while (static_cast<int64_t>(pieces.size()) < chunks) pieces.push_back(input);
  return pieces;
}

std::vector<Tensor> unbind(const Tensor& input, int64_t dim) {
  const int64_t total = known_size(input, dim);
  std::vector<Tensor> pieces = room_for(total);
  for (int64_t index = 0; index < total; ++index) pieces.push_back(select(input, dim, index));
  return pieces;
}

std::vector<Tensor> meshgrid(std::span<const Tensor> vectors, bool cartesian) {
  require_inputs(vectors);
  require_rank(vectors.size());
  Dims shape;
  for (const Tensor& vector : vectors) {
    if (vector.rank() > 1) range_error({"expected vectors, got the shape ", vector.shape()});
    shape.push_back(vector.numel());
  }
  std::vector<Tensor> grids;
  for (size_t dim = 0; dim < vectors.size(); ++dim) {
    Dims own(shape.size(), 1);
    own[dim] = shape[dim];
    const Tensor grid = expand(view(vectors[dim], own), shape);
    grids.push_back(cartesian && shape.size() > 1 ? transpose(grid, 0, 1) : grid);
  }
  return grids;
}

Tensor cat(std::span<const Tensor> inputs, int64_t dim) {
  require_inputs(inputs);
  // As in PyTorch, an empty vector may join tensors of any shape.
  const auto counts = [](const Tensor& input) {
    return input.rank() != 1 || input.shape()[0] != 0;
  };
  const auto leader = std::ranges::find_if(inputs, counts);
  const Tensor& first = leader != inputs.end() ? *leader : inputs[0];
  const size_t at = existing_dim(first, dim);
  Dims shape = first.shape();
  int64_t total = 0;
  for (const Tensor& input : inputs) {
    if (!counts(input)) continue;
    if (input.rank() == shape.size()) shape[at] = input.shape()[at];
    if (!may_be_equal(input.shape(), shape))
      range_error({"cannot join ", first.shape(), " and ", input.shape(), " along dim ", at});
    total = total == 0                                 ? shape[at]
            : is_symbol(total) || is_symbol(shape[at]) ? kUnknownSize
                                                       : checked_add(total, shape[at]);
  }
  shape[at] = total;

  Tensor result = allocate_joined(inputs, shape);
  int64_t start = 0;
  for (const Tensor& input : inputs) {
    if (!input.has_data()) continue;
    write_piece(result, at, start, input.shape()[at], input);
    start += input.shape()[at];
  }
  return result;
}

Tensor stack(std::span<const Tensor> inputs, int64_t dim) {
  require_inputs(inputs);
  for (const Tensor& input : inputs) {
    if (!may_be_equal(input.shape(), inputs[0].shape()))
      range_error({"cannot stack ", inputs[0].shape(), " with ", input.shape()});
  }
  Dims shape = unsqueeze(inputs[0], dim).shape();
  const size_t at = wrap_dim(dim, shape.size());
  shape[at] = static_cast<int64_t>(inputs.size());
  Tensor result = allocate_joined(inputs, shape);
  // Channels interleave quickly only from one tensor.
  constexpr size_t kMostChannels = 4;
  constexpr int64_t kWorthTwoPasses = 4096;
  if (at == inputs[0].rank() && inputs.size() <= kMostChannels &&
      result.numel() >= kWorthTwoPasses && itemsize(result.dtype()) <= sizeof(float)) {
    write_elements(result, movedim(stack(inputs, 0), {0}, {-1}));
    return result;
  }
  for (size_t i = 0; i < inputs.size() && result.has_data(); ++i) {
    write_piece(result, at, static_cast<int64_t>(i), 1, inputs[i]);
  }
  return result;
}

Tensor flip(const Tensor& input, const Dims& dims) {
  Layout layout = input.layout();
  for (const int64_t dim : wrap_dims(dims, input.rank())) {
    if (input.rank() == 0 || layout.shape[dim] <= 1) continue;
    layout.offset += (layout.shape[dim] - 1) * layout.strides[dim];
    layout.strides[dim] = -layout.strides[dim];
  }
  return clone(input.with_layout(layout));
}

Tensor roll(const Tensor& input, const Dims& shifts, const std::optional<Dims>& dims) {
  const bool is_flat = !dims || dims->empty();
  if (shifts.size() != (is_flat ? 1 : dims->size())) {
    range_error({"expected one shift for each dim, got ", shifts, " for ", dims.value_or(Dims())});
  }
  if (is_flat) return view(roll_dim(flatten(input), shifts[0], 0), input.shape());
  Tensor result = input;
  for (size_t i = 0; i < shifts.size(); ++i) result = roll_dim(result, shifts[i], (*dims)[i]);
  return result;
}

Tensor repeat(const Tensor& input, const Dims& repeats) {
  if (repeats.size() < input.rank())
    range_error({"expected at least ", input.rank(), " repeats, got ", repeats});
  count_elements(repeats);  // Refuses negative ones.
  Dims filled = input.shape();
  while (filled.size() < repeats.size()) filled.insert(0, 1);
  Dims shape = filled;
  for (size_t dim = 0; dim < shape.size(); ++dim)
    shape[dim] = checked_multiply(shape[dim], repeats[dim]);
  Tensor result = Tensor::allocate(shape, input.type(), input.device());
  if (!result.has_data()) return result;

  // The input goes into one corner, which is then copied along each dim in turn. Broadcasting
  // already fills its dims of size 1.
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    if (filled[dim] == 1) filled[dim] = shape[dim];
  }
  write_elements(result.with_layout({filled, result.strides()}), input);
  for (size_t dim = shape.size(); dim-- > 0;) {
    if (filled[dim] == shape[dim]) continue;
    const int64_t block = filled[dim] * result.strides()[dim];
    Layout source;
    for (size_t outer = 0; outer < dim; ++outer) {
      if (filled[outer] == 1) continue;
      // A full dim merges with the one before it, which leaves room for the two below.
      if (source.rank() != 0 && filled[outer] == shape[outer]) {
        source.shape.back() *= filled[outer];
        source.strides.back() = result.strides()[outer];
      } else {
        source.push_dim(filled[outer], result.strides()[outer]);
      }
    }
    Layout copies = {source.shape, source.strides, block};
    copies.push_dim(repeats[dim] - 1, block);
    copies.push_dim(block, 1);
    source.push_dim(1, 0);
    source.push_dim(block, 1);
    write_elements(result.with_layout(copies), result.with_layout(source));
  }
  return result;
}

Tensor tril(const Tensor& input, int64_t diagonal) { return triangle(input, diagonal + 1, true); }

Tensor triu(const Tensor& input, int64_t diagonal) { return triangle(input, diagonal, false); }

}  // namespace tensorlane
