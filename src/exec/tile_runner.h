// Feeds a program's kernels from strided operands, one tile of the two innermost loops at a time.
// Contiguous operands are handed straight through; the others are gathered or repeated.
#pragma once

#include <array>
#include <cstddef>

#include "exec/loop_nest.h"
#include "exec/program.h"

namespace tensorlane {

struct TileShape {
  size_t rows;
  size_t columns;
  bool flat;  // Whether the rows, which are then whole, run as one span.
};

class TileRunner {
 public:
  /// The operands' buffers together hold at most this many bytes of elements.
  static constexpr size_t kTileBytes = size_t{64} << 10;

  /// The most elements that one call of a kernel should get.
  static size_t block_length(const Program& program);

  TileRunner(const Program& program, const Loop& columns, const Loop& rows, TileShape tile);

  /// Runs the tile that begins at these pointers. It may be smaller than the tile shape.
  void run(const Pointers& pointers, size_t rows, size_t columns);

  /// A guard that some element has failed, or null.
  const Program::Instruction* failed_guard() const { return failed_guard_; }

 private:
  enum class Access : uint8_t { kDirect, kRepeated, kBuffered };

  struct Stream {
    Access access;
    uint8_t slot;
    size_t itemsize;
    ptrdiff_t row_stride;
    ptrdiff_t column_stride;
    std::byte* buffer;
    ptrdiff_t buffer_row_stride;
    // What the buffer holds, so that a broadcast operand is fetched only when it changes.
    const std::byte* fetched_from;
    size_t fetched_rows;
    size_t fetched_columns;
  };

  std::byte* reserve(size_t bytes);
  void assign_registers();
  void begin_line(const Pointers& pointers, size_t line);
  void run_lines(const Pointers& pointers, size_t lines, size_t length);
  void run_one_kernel(const Pointers& pointers, size_t rows, size_t columns);
  void run_chain(std::span<const Program::Instruction> chain, size_t count) const;
  void run_block(size_t count);

  const Program& program_;
  const Program::Instruction* failed_guard_ = nullptr;
  bool flat_;
  size_t block_length_;
  InlineVector<Stream, kMaxOperands> streams_;
  std::array<kernels::Source, Program::kMaxValues> blocks_;  // Where each slot is now.

  static constexpr size_t kRegisterBytes = size_t{48} << 10;
  static constexpr size_t kPaddingBytes = size_t{64} << 10;
  size_t scratch_used_ = 0;
  alignas(64) std::byte scratch_[kTileBytes + kRegisterBytes + kPaddingBytes];
};

}  // namespace tensorlane
