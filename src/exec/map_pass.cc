// Picks the tiles for an elementwise pass.
#include "exec/map_pass.h"

#include <algorithm>
#include <cstdlib>

#include "exec/table_pass.h"
#include "exec/tile_grid.h"
#include "kernels/copy.h"

namespace tensorlane {
namespace {

// A transposed operand is read in strips this wide.
constexpr size_t kStripBytes = 64;
constexpr size_t kMaxStripRows = 32;
// A strip of only a few channels is read in order anyway, so its buffer can stay in the L1 cache.
constexpr size_t kChannelTileBytes = size_t{16} << 10;
constexpr size_t kRepeatedPartBytes = size_t{8} << 10;
// From this many bytes a row on, copying rows together costs more than running each by itself.
constexpr size_t kMostJoinedForOneKernel = 448;
constexpr size_t kMostJoinedForProgram = 2560;

/// Finds an operand whose elements lie closer along some outer loop than along the innermost one,
/// and makes that loop the second. Returns the operand's itemsize, or 0 if there is none.
size_t bring_transposed_loop_in(LoopNest& loops, std::span<const Strided> operands) {
  for (size_t i = 0; i < operands.size(); ++i) {
    const auto distance = [&](size_t level) { return std::abs(int64_t{loops[level].strides[i]}); };
    if (distance(0) <= static_cast<int64_t>(operands[i].itemsize)) continue;
    size_t closest = 0;
    for (size_t level = 1; level < loops.size(); ++level) {
      if (distance(level) != 0 && distance(level) < distance(closest)) closest = level;
    }
    if (closest == 0) continue;
    if (closest != 1) std::swap(loops[1], loops[closest]);
    return operands[i].itemsize;
  }
  return 0;
}

/// For rows that need no buffer.
TileShape span_tile(size_t rows, size_t columns, bool is_costly) {
  if (uint64_t{rows} * columns <= task_elements(is_costly)) return {rows, columns, false};
  const size_t part = part_elements(rows * columns, is_costly);
  return {std::clamp<size_t>(part / columns, 1, rows), std::min(columns, part), false};
}

size_t most_joined_bytes(const Program& program, const Loop& columns) {
  if (!program.is_one_kernel()) return kMostJoinedForProgram;
  const Program::Instruction& instruction = program.instructions()[0];
  const Program::Slot second = program.slots()[instruction.sources[1]];
  const bool has_loop_over_rows =
      instruction.kernel->run_rows != nullptr &&
      (second.origin == Program::Origin::kConstant || columns.strides[second.index] == 0);
  return has_loop_over_rows ? kernels::kStepBytes : kMostJoinedForOneKernel;
}

TileShape choose_tile(const Program& program, LoopNest& loops) {
  const std::span<const Strided> operands = program.operands();
  const size_t transposed_itemsize = bring_transposed_loop_in(loops, operands);
  const size_t columns = loops[0].size;
  const size_t rows = loops[1].size;

  // The bytes per element that need buffers, if rows are joined and if they run one by one.
  size_t flat_bytes = 0;
  size_t strided_bytes = 0;
  size_t joined_bytes = 0;
  for (size_t i = 0; i < operands.size(); ++i) {
    const ptrdiff_t stride = loops[0].strides[i];
    const bool is_span = stride == 0 || stride == static_cast<ptrdiff_t>(operands[i].itemsize);
    const ptrdiff_t row_stride = loops[1].strides[i];
    if (row_stride != 0 && row_stride != stride * static_cast<int64_t>(columns))
      joined_bytes += operands[i].itemsize;
    flat_bytes += operands[i].itemsize;
    strided_bytes += is_span ? 0 : operands[i].itemsize;
  }
  const size_t capacity = TileRunner::kTileBytes / std::max<size_t>(flat_bytes, 1);
  const size_t block = std::min(TileRunner::block_length(program), capacity);

  if (transposed_itemsize != 0) {
    const size_t strip = std::min({rows, kStripBytes / transposed_itemsize, kMaxStripRows});
    if (columns * 4 <= block && columns * strip <= capacity) {
      return {std::min(rows, capacity / columns), columns, true};
    }
    const size_t most = (strip < kMaxStripRows / 4 ? kChannelTileBytes : TileRunner::kTileBytes);
    const size_t length = most / strided_bytes / strip;
    return {strip, std::min(columns, length < 32 ? length : length & ~size_t{15}), false};
  }
  // Joining rows takes a copy of each operand that has gaps, or one value per row.
  const bool runs_by_rows = strided_bytes == 0 && uint64_t{columns} * joined_bytes >=
                                                      most_joined_bytes(program, loops[0]);
  if (rows > 1 && columns * 2 <= block && !runs_by_rows) {
    // Whole steps of every kernel, where that many rows fit.
    const size_t fitting = block / columns;
    return {std::min(rows, fitting < 16 ? fitting : fitting & ~size_t{15}), columns, true};
  }
  if (strided_bytes != 0) return {1, std::min(columns, block), false};
  return span_tile(rows, columns, program.is_costly());
}

/// The windows of `unfold` can overlap, and the last write to an element must not be left to
/// chance.
TileGrid cut_into_tiles(const Program& program, LoopNest& loops, TileShape tile) {
  TileGrid grid(loops, program.operands().size(), tile, program.is_costly());
  if (grid.task_count() > 1 && may_overlap_itself(*program.operands().back().layout)) {
    grid.keep_order();
  }
  return grid;
}

/// Whether a copy should skip the buffers. Many target rows that fall into the same few cache sets
/// would evict each other, so those are written one at a time from a buffer.
bool copies_directly(const Program& program, TileShape tile, const Loop& rows) {
  return program.is_copy() && (tile.flat || tile.rows <= kernels::kCacheWays ||
                               !kernels::shares_cache_sets(rows.strides[1]));
}

void copy_directly(const Program& program, LoopNest& loops, TileShape tile) {
  const std::span<const Strided> operands = program.operands();
  const size_t size = operands[0].itemsize;
  const bool reads_in_order = std::abs(int64_t{loops[0].strides[0]}) <= static_cast<int64_t>(size);
  // While everything fits in the cache, order matters less than the number of tiles.
  if (reads_in_order && loops.size() > 2 && loops[2].size > loops[1].size &&
      count_iterations(loops) <= kTaskElements) {
    std::swap(loops[1], loops[2]);
  }
  // A row that is copied many times goes in parts, each of which stays in the L1 cache.
  const bool repeats_row = reads_in_order && loops[1].size > 1 && loops[1].strides[0] == 0;
  const size_t columns =
      std::min(loops[0].size, repeats_row ? kRepeatedPartBytes / size : kTaskElements);
  if (reads_in_order || tile.rows == 1) tile = span_tile(loops[1].size, columns, false);
  tile.columns = columns;

  const TileGrid grid = cut_into_tiles(program, loops, tile);
  grid.for_each(operands, [&](const Tile& next) {
    kernels::copy_plane({next.pointers[1], grid.rows.strides[1], grid.columns.strides[1]},
                        {next.pointers[0], grid.rows.strides[0], grid.columns.strides[0]},
                        next.rows, next.columns, size);
  });
}

}  // namespace

void run_kernel(const kernels::Kernel& kernel, std::byte* out, const kernels::Source* sources,
                size_t count) {
  if (count <= task_elements(kernel.is_costly())) return kernel.run(out, sources, count);
  parallel_ranges(count, part_elements(count, kernel.is_costly()),
                  [&](size_t first, size_t length) {
                    kernels::Source parts[kMaxArity];
                    for (size_t i = 0; i < kernel.arity; ++i) {
                      parts[i] = {sources[i].data + first * sources[i].stride, sources[i].stride};
                    }
                    kernel.run(out + first * kernel.out_itemsize, parts, length);
                  });
}

void run_map_pass(const Program& program, const Dims& shape) {
  const std::span<const Strided> operands = program.operands();
  LoopNest loops = plan_loops(shape, operands);
  if (try_table_pass(program, loops)) return;
  const TileShape tile = choose_tile(program, loops);
  if (copies_directly(program, tile, loops[1])) return copy_directly(program, loops, tile);

  cut_into_tiles(program, loops, tile).map(program, operands);
}

}  // namespace tensorlane
