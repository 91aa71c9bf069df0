// Cuts a loop nest into tiles, and hands them out as tasks.
#pragma once

#include <algorithm>
#include <atomic>
#include <span>

#include "base/checked.h"
#include "exec/parallel.h"
#include "exec/tile_runner.h"

namespace tensorlane {

/// One tile. Those at the far edges are smaller than the tile shape.
struct Tile {
  const Pointers& pointers;
  size_t rows;
  size_t columns;
};

class TileGrid {
 public:
  /// Turns the two innermost loops into loops over tiles. The grid borrows `loops`.
  TileGrid(LoopNest& loops, size_t operand_count, TileShape tile, bool is_costly = false);

  /// The two innermost loops as they were. Their strides are those that a runner sees.
  Loop columns;
  Loop rows;

  size_t task_count() const {
    return tiles_ <= tiles_per_task_ ? 1 : divide_rounding_up(tiles_, tiles_per_task_);
  }

  /// Makes all tiles one task, for a pass that may write to an address more than once.
  void keep_order() { tiles_per_task_ = tiles_; }

  /// Calls `visit(tile)` for every tile.
  template <class Visit>
  void for_each(std::span<const Strided> operands, const Visit& visit) const {
    parallel_for(task_count(), [&](size_t task) { run_task(task, operands, visit); });
  }

  /// Calls `visit(runner, tile)` for every tile, and then throws if a guard has failed.
  template <class Visit>
  void run(const Program& program, std::span<const Strided> operands, const Visit& visit) const {
    std::atomic<const Program::Instruction*> failed = nullptr;
    parallel_for(task_count(), [&](size_t task) {
      if (failed.load(std::memory_order_relaxed) != nullptr) return;
      TileRunner runner(program, columns, rows, tile_);
      run_task(task, operands, [&](const Tile& tile) { visit(runner, tile); });
      if (runner.failed_guard() != nullptr) failed = runner.failed_guard();
    });
    if (const Program::Instruction* guard = failed) raise(guard->fault, guard->fault_dtype);
  }

  /// Runs the program on every tile.
  void map(const Program& program, std::span<const Strided> operands) const;

 private:
  template <class Visit>
  void run_task(size_t task, std::span<const Strided> operands, const Visit& visit) const {
    const size_t first = task * tiles_per_task_;
    Odometer odometer(loops_, operands, first);
    for (size_t left = std::min(tiles_per_task_, tiles_ - first);; odometer.advance()) {
      visit(tile_at(odometer));
      if (--left == 0) break;
    }
  }

  Tile tile_at(const Odometer& odometer) const {
    return {odometer.pointers(),
            std::min(tile_.rows, rows.size - odometer.position(1) * tile_.rows),
            std::min(tile_.columns, columns.size - odometer.position(0) * tile_.columns)};
  }

  const LoopNest& loops_;
  TileShape tile_;
  size_t tiles_;
  size_t tiles_per_task_;
};

}  // namespace tensorlane
