// A pass folds each tile by itself, along its rows or across them. Where that leaves several
// partial results for one element, they go into a tensor that the next pass folds. So sums form a
// tree, and tiles can run in any order.
#include "exec/fold_pass.h"

#include <algorithm>
#include <array>
#include <utility>

#include "exec/chaining.h"
#include "exec/tile_grid.h"
#include "kernels/copy.h"

namespace tensorlane {
namespace {

using kernels::FoldKernel;
using kernels::kMaxAcrossBytes;
using kernels::kStepBytes;

constexpr size_t kBufferBytes = size_t{32} << 10;

// Tiles whose values are computed are no larger than this, so that they are folded from the L1
// cache. Across rows they are four times that, since their partial results would otherwise be many.
constexpr size_t kAlongBytes = kBufferBytes / 4;
constexpr size_t kMinRowsAcross = 16;
constexpr size_t kMaxSeparateRows = 32;

/// A kernel that reads two operands where they lie, and does both a program's work and its fold.
struct PairedFold {
  const FoldKernel* kernel = nullptr;
  std::array<size_t, 2> operands = {};
};

PairedFold find_paired_fold(const Program& program, Fold fold, DType dtype) {
  using kernels::LinkOp;
  const auto instructions = program.instructions();
  const auto op_of = [](const Program::Instruction& instruction) {
    return instruction.is_scaled() ? LinkOp::kNone : as_link(instruction, 0).link;
  };
  const LinkOp first = op_of(instructions[0]);
  const bool is_one = instructions.size() == 1;
  const bool ends_in_square = instructions.size() == 2 &&
                              op_of(instructions[1]) == LinkOp::kSquare &&
                              instructions[1].sources[0] == instructions[0].result;
  const bool is_product =
      is_one && fold == Fold::kSum && (first == LinkOp::kMultiply || first == LinkOp::kSquare);
  const bool is_distance =
      first == LinkOp::kSubtract &&
      (fold == Fold::kSum ? ends_in_square : is_one && fold == Fold::kSumOfSquares);
  const Program::Slot a = program.slots()[instructions[0].sources[0]];
  const Program::Slot b = program.slots()[instructions[0].sources[1]];
  if ((!is_product && !is_distance) || a.origin != Program::Origin::kOperand ||
      b.origin != a.origin)
    return {};
  return {&kernels::fold_kernel(is_product ? Fold::kSumOfProducts : Fold::kSquaredDistance, dtype),
          {a.index, b.index}};
}

class FoldPass {
 public:
  FoldPass(const Program& program, const Dims& shape, const FoldKernel& kernel, PairedFold paired,
           const std::byte* centers)
      : program_(program),
        kernel_(kernel),
        paired_(paired),
        centers_(centers),
        operands_(program.operands()),
        result_(operands_.size() - 1),
        value_size_(operands_.back().itemsize),
        result_size_(itemsize(kernel.result)) {
    // The loops step through the results where the program sees a buffer.
    operands_.back().itemsize = result_size_;
    loops_ = plan_loops(shape, operands_, 2, 1);
    arrange_loops();
    for (const size_t operand : paired.operands) {
      if (!along_ || !is_span(operand)) paired_.kernel = nullptr;
    }
  }

  /// Returns the partial results: as many sets of `count` as needed.
  Tensor run(size_t count) {
    const TileShape tile = choose_tile();
    set_bytes_ = count * result_size_;
    size_t sets = 1;
    const auto give_sets = [&](Loop& loop) {
      loop.strides[result_] = static_cast<ptrdiff_t>(sets * set_bytes_);
      sets *= loop.size;
    };
    const size_t folded = along_ ? 0 : 1;
    for (size_t level = 0; level < loops_.size(); ++level) {
      if (level != folded && is_reduced(loops_[level])) give_sets(loops_[level]);
    }
    result_stride_ = loops_[1 - folded].strides[result_];
    TileGrid grid(loops_, operands_.size(), tile, program_.is_costly());
    give_sets(loops_[folded]);

    const auto length = static_cast<int64_t>(count);
    Tensor partials = Tensor::allocate(
        sets == 1 ? Dims{length} : Dims{static_cast<int64_t>(sets), length}, {kernel_.result});
    operands_.back().data = partials.mutable_data();
    grid.columns.strides[result_] = static_cast<ptrdiff_t>(value_size_);
    grid.rows.strides[result_] = static_cast<ptrdiff_t>(tile.columns * value_size_);
    run_tiles(grid);
    return partials;
  }

 private:
  bool is_reduced(const Loop& loop) const { return loop.strides[result_] == 0; }

  bool is_span(size_t operand) const {
    return loops_[0].strides[operand] == static_cast<ptrdiff_t>(value_size_);
  }

  bool reads_in_place() const {
    return paired_.kernel != nullptr || (program_.is_copy() && is_span(0));
  }

  /// Makes the first loop one that fills vectors, and the second a reduced one if the first is not.
  void arrange_loops() {
    const bool is_short = loops_[0].size * value_size_ < kStepBytes / 2;
    if (is_reduced(loops_[0]) && is_short && loops_[1].size > 8 * loops_[0].size) {
      std::swap(loops_[0], loops_[1]);
    }
    along_ = is_reduced(loops_[0]);
    if (along_ || is_reduced(loops_[1])) return;
    const auto reduced_size = [&](const Loop& loop) { return is_reduced(loop) ? loop.size : 0; };
    if (!loops_.full()) loops_.push_back({1, {}});
    std::swap(loops_[1], *std::ranges::max_element(loops_, {}, reduced_size));
  }

  TileShape choose_tile() const {
    const size_t rows = loops_[1].size;
    const size_t most_results = kMaxAcrossBytes / result_size_;
    if (reads_in_place()) {
      const size_t columns =
          std::min(loops_[0].size, along_ ? kernels::kMaxNarrowSum : most_results);
      const size_t most_rows = along_ ? most_results : kernels::kMaxNarrowSum;
      // Each tile across rows leaves partial results, so those are larger.
      const size_t area = along_ ? kTaskElements : 2 * kTaskElements;
      return {std::min({rows, most_rows, area / columns}), columns, false};
    }
    size_t element_bytes = 0;
    for (const Strided& operand : program_.operands()) element_bytes += operand.itemsize;
    const size_t capacity = std::min(TileRunner::kTileBytes / element_bytes,
                                     (along_ ? kAlongBytes : kBufferBytes) / value_size_);
    const size_t together = std::min(rows, along_ ? size_t{3} : kMinRowsAcross);
    const size_t columns =
        std::min({loops_[0].size, capacity / together, along_ ? capacity : most_results});
    const bool flat =
        columns == loops_[0].size && 2 * columns <= TileRunner::block_length(program_);
    const size_t most_rows = !flat ? kMaxSeparateRows : along_ ? most_results : capacity;
    return {std::min({rows, capacity / columns, most_rows}), columns, flat};
  }

  void run_tiles(const TileGrid& grid) const {
    const ptrdiff_t pitch = grid.rows.strides[result_];
    if (paired_.kernel != nullptr) {
      const size_t a = paired_.operands[0];
      const size_t b = paired_.operands[1];
      return grid.for_each(operands_, [&](const Tile& tile) {
        fold_rows(tile, *paired_.kernel,
                  {tile.pointers[a], grid.rows.strides[a], tile.rows, tile.columns, nullptr,
                   tile.pointers[b], grid.rows.strides[b]});
      });
    }
    if (program_.is_copy()) {
      const bool in_place = grid.columns.strides[0] == static_cast<ptrdiff_t>(value_size_);
      return grid.for_each(operands_, [&](const Tile& tile) {
        if (in_place) return fold_tile(tile, tile.pointers[0], grid.rows.strides[0]);
        alignas(kStepBytes) std::byte buffer[kBufferBytes + kStepBytes];
        kernels::copy_plane({buffer, pitch, static_cast<ptrdiff_t>(value_size_)},
                            {tile.pointers[0], grid.rows.strides[0], grid.columns.strides[0]},
                            tile.rows, tile.columns, value_size_);
        fold_tile(tile, buffer, pitch);
      });
    }
    grid.run(program_, operands_, [&](TileRunner& runner, const Tile& tile) {
      alignas(kStepBytes) std::byte buffer[kBufferBytes + kStepBytes];
      Pointers pointers;
      for (size_t i = 0; i < result_; ++i) pointers[i] = tile.pointers[i];
      pointers[result_] = buffer;
      runner.run(pointers, tile.rows, tile.columns);
      fold_tile(tile, buffer, pitch);
    });
  }

  void fold_tile(const Tile& tile, const std::byte* values, ptrdiff_t row_stride) const {
    fold_rows(tile, kernel_, {values, row_stride, tile.rows, tile.columns});
  }

  void fold_rows(const Tile& tile, const FoldKernel& kernel, kernels::Rows rows) const {
    const size_t count = along_ ? tile.rows : tile.columns;
    std::byte* const target = tile.pointers[result_];
    alignas(kStepBytes) std::byte centers[kMaxAcrossBytes / 2 + kStepBytes];
    if (centers_ != nullptr) {
      // Centers lie as one set of results does, at half the size.
      const size_t offset = static_cast<size_t>(target - operands_.back().data) % set_bytes_;
      const ptrdiff_t stride = result_stride_ % static_cast<ptrdiff_t>(set_bytes_);
      kernels::copy_plane({centers, 0, static_cast<ptrdiff_t>(value_size_)},
                          {centers_ + offset / 2, 0, stride / 2}, 1, count, value_size_);
      rows.centers = centers;
    }
    const auto size = static_cast<ptrdiff_t>(result_size_);
    if (along_ && (count == 1 || result_stride_ == size)) return kernel.along(target, rows);
    alignas(kStepBytes) std::byte results[kMaxAcrossBytes + kStepBytes];
    along_ ? kernel.along(results, rows) : kernel.across(results, rows);
    kernels::copy_plane({target, 0, result_stride_}, {results, 0, size}, 1, count, result_size_);
  }

  const Program& program_;
  const FoldKernel& kernel_;
  PairedFold paired_;
  const std::byte* centers_;
  InlineVector<Strided, kMaxOperands> operands_;
  size_t result_;  // The index of the operand.
  size_t value_size_;
  size_t result_size_;
  LoopNest loops_;
  bool along_;
  ptrdiff_t result_stride_;  // Between the results of one tile.
  size_t set_bytes_;
};

}  // namespace

bool is_short_float_span(const Tensor& tensor) {
  return (tensor.dtype() == DType::kFloat32 || tensor.dtype() == DType::kFloat64) &&
         tensor.has_data() && tensor.is_contiguous() && tensor.storage().recipe() == nullptr &&
         tensor.numel() <= static_cast<int64_t>(kernels::kMaxNarrowSum);
}

Tensor fold_short_span(Fold fold, const Tensor& tensor, const std::byte* others) {
  Tensor result = Tensor::allocate({}, {tensor.dtype()});
  kernels::fold_kernel(fold, tensor.dtype())
      .along(result.mutable_data(),
             {tensor.data(), 0, 1, static_cast<size_t>(tensor.numel()), nullptr, others});
  return result;
}

Tensor run_fold_pass(Program& program, Program::Value value, const Dims& shape,
                     const Dims& kept_shape, Fold fold, const std::byte* centers) {
  const FoldKernel& kernel = kernels::fold_kernel(fold, value.dtype);
  const Layout results = contiguous_layout(kept_shape);
  program.output(program.cast(value, kernel.source), nullptr, results);

  const auto count = static_cast<size_t>(count_elements(kept_shape));
  Tensor partials =
      FoldPass(program, shape, kernel, find_paired_fold(program, fold, kernel.source), centers)
          .run(count);
  if (partials.rank() == 1) return partials;

  Program next;
  const Fold merge = fold == Fold::kSumOfSquares || fold == Fold::kDeviations ? Fold::kSum : fold;
  return run_fold_pass(next, next.input(partials), partials.shape(), {1, partials.shape()[1]},
                       merge);
}

}  // namespace tensorlane
