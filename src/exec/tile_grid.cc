#include "exec/tile_grid.h"

namespace tensorlane {
namespace {

/// Makes a loop step by `stride` of its iterations at a time.
void step_by(Loop& loop, size_t stride, size_t operand_count) {
  loop.size = stride >= loop.size ? 1 : divide_rounding_up(loop.size, stride);
  for (size_t i = 0; i < operand_count; ++i) {
    loop.strides[i] = static_cast<ptrdiff_t>(static_cast<size_t>(loop.strides[i]) * stride);
  }
}

}  // namespace

TileGrid::TileGrid(LoopNest& loops, size_t operand_count, TileShape tile, bool is_costly)
    : loops_(loops), tile_(tile) {
  columns.size = loops[0].size;
  rows.size = loops[1].size;
  for (size_t i = 0; i < operand_count; ++i) {
    columns.strides[i] = loops[0].strides[i];
    rows.strides[i] = loops[1].strides[i];
  }
  step_by(loops[0], tile.columns, operand_count);
  step_by(loops[1], tile.rows, operand_count);
  tiles_ = count_iterations(loops);
  const size_t area = tile.rows * tile.columns;
  tiles_per_task_ = uint64_t{tiles_} * area <= task_elements(is_costly)
                        ? tiles_
                        : std::max<size_t>(part_elements(tiles_ * area, is_costly) / area, 1);
}

void TileGrid::map(const Program& program, std::span<const Strided> operands) const {
  run(program, operands, [](TileRunner& runner, const Tile& tile) {
    runner.run(tile.pointers, tile.rows, tile.columns);
  });
}

}  // namespace tensorlane
