#include "exec/tile_runner.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstdlib>

#include "base/checked.h"
#include "kernels/copy.h"

namespace tensorlane {
namespace {

using kernels::kStepBytes;
using Origin = Program::Origin;

constexpr size_t kBlockBytes = 4096;

// A transposed operand is read in strips this wide.
constexpr size_t kStripBytes = 64;
constexpr size_t kMaxStripRows = 32;
// A strip of only a few channels is read in order anyway, so its buffer can stay in the L1 cache.
constexpr size_t kChannelTileBytes = size_t{16} << 10;

// Rows that need no buffer are run several to a tile, up to this many elements.
constexpr size_t kSpanTileElements = size_t{32} << 10;

size_t widest_itemsize(const Program& program) {
  size_t widest = 1;
  for (const Program::Slot& slot : program.slots())
    widest = std::max<size_t>(widest, slot.itemsize);
  return widest;
}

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

TileShape choose_tile(const Program& program, LoopNest& loops) {
  const std::span<const Strided> operands = program.operands();
  const size_t transposed_itemsize = bring_transposed_loop_in(loops, operands);
  const size_t columns = loops[0].size;
  const size_t rows = loops[1].size;

  // The bytes per element that need buffers, if rows are joined and if they run one by one.
  size_t flat_bytes = 0;
  size_t strided_bytes = 0;
  for (size_t i = 0; i < operands.size(); ++i) {
    const ptrdiff_t stride = loops[0].strides[i];
    const bool is_span = stride == 0 || stride == static_cast<ptrdiff_t>(operands[i].itemsize);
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
  if (rows > 1 && columns * 2 <= block) {
    // Whole steps of every kernel, where that many rows fit.
    const size_t fitting = block / columns;
    return {std::min(rows, fitting < 16 ? fitting : fitting & ~size_t{15}), columns, true};
  }
  if (strided_bytes != 0) return {1, std::min(columns, block), false};
  return {std::clamp<size_t>(kSpanTileElements / columns, 1, rows), columns, false};
}

/// Whether a copy should skip the buffers. Many target rows that fall into the same few cache sets
/// would evict each other, so those are written one at a time from a buffer.
bool copies_directly(const Program& program, TileShape tile, const Loop& rows) {
  constexpr size_t kCacheWays = 8;
  constexpr ptrdiff_t kAliasingBytes = 1024;
  return program.is_copy() &&
         (tile.flat || tile.rows <= kCacheWays || rows.strides[1] % kAliasingBytes != 0);
}

/// Makes a loop step by `stride` of its iterations at a time.
void step_by(Loop& loop, size_t stride, size_t operand_count) {
  loop.size = stride >= loop.size ? 1 : divide_rounding_up(loop.size, stride);
  for (size_t i = 0; i < operand_count; ++i) {
    loop.strides[i] = static_cast<ptrdiff_t>(static_cast<size_t>(loop.strides[i]) * stride);
  }
}

}  // namespace

size_t TileRunner::block_length(const Program& program) {
  const size_t registers = std::max<size_t>(program.instructions().size(), 1);
  const size_t bytes = registers * kBlockBytes <= kRegisterBytes
                           ? kBlockBytes
                           : kRegisterBytes / registers & ~(kStepBytes - 1);
  return bytes >> std::countr_zero(widest_itemsize(program));
}

TileRunner::TileRunner(const Program& program, const Loop& columns, const Loop& rows,
                       TileShape tile)
    : program_(program), flat_(tile.flat), block_length_(block_length(program)) {
  for (size_t i = 0; i < program.operands().size(); ++i) {
    Stream& stream = streams_.append_uninitialized();
    stream.itemsize = program.operands()[i].itemsize;
    stream.row_stride = rows.strides[i];
    stream.column_stride = columns.strides[i];
    stream.fetched_from = nullptr;

    const size_t row_bytes = tile.columns * stream.itemsize;
    const bool contiguous = stream.column_stride == static_cast<ptrdiff_t>(stream.itemsize);
    if (contiguous && (!flat_ || stream.row_stride == static_cast<ptrdiff_t>(row_bytes))) {
      stream.access = Access::kDirect;
    } else if (stream.column_stride == 0 && (!flat_ || stream.row_stride == 0)) {
      stream.access = Access::kRepeated;
      stream.buffer = reserve(0);
    } else {
      // The gap keeps rows whose length is a power of two out of each other's cache sets.
      const size_t pitch = flat_ ? row_bytes : row_bytes + kStepBytes;
      stream.access = Access::kBuffered;
      stream.buffer = reserve(tile.rows * pitch);
      stream.buffer_row_stride = static_cast<ptrdiff_t>(pitch);
    }
  }
  assign_registers();
}

std::byte* TileRunner::reserve(size_t bytes) {
  std::byte* const buffer = scratch_ + scratch_used_;
  scratch_used_ += round_up(bytes, kStepBytes) + kStepBytes;
  assert(scratch_used_ <= sizeof scratch_);
  return buffer;
}

/// Gives each computed value a buffer, which later values reuse once it is dead.
void TileRunner::assign_registers() {
  const auto slots = program_.slots();
  const auto instructions = program_.instructions();
  bool has_registers = false;
  for (size_t id = 0; id < slots.size(); ++id) {
    const Program::Slot slot = slots[id];
    if (slot.origin == Origin::kOperand) streams_[slot.index].slot = static_cast<uint8_t>(id);
    if (slot.origin == Origin::kConstant) blocks_[id] = program_.constant_at(slot.index).source();
    if (slot.origin == Origin::kComputed) blocks_[id] = {nullptr, slot.itemsize};
    has_registers |= slot.origin == Origin::kComputed;
  }
  if (!has_registers) {
    if (instructions.size() == 1) block_length_ = SIZE_MAX;
    return;
  }

  // Walking backwards, a value comes alive at its last use and dies where it is computed.
  const size_t register_bytes = block_length_ * widest_itemsize(program_);
  InlineVector<const std::byte*, Program::kMaxValues> unused;
  const auto give_buffer = [&](uint8_t id) {
    if (slots[id].origin != Origin::kComputed || blocks_[id].data != nullptr) return;
    if (unused.empty()) unused.push_back(reserve(register_bytes));
    blocks_[id].data = unused.back();
    unused.pop_back();
  };
  for (size_t i = instructions.size(); i-- > 0;) {
    const Program::Instruction& instruction = instructions[i];
    give_buffer(instruction.result);
    for (const uint8_t source : instruction.sources) give_buffer(source);
    if (instruction.kernel != nullptr && slots[instruction.result].origin == Origin::kComputed) {
      unused.push_back(blocks_[instruction.result].data);
    }
  }
}

void TileRunner::run(const Pointers& pointers, size_t rows, size_t columns) {
  for (size_t i = 0; i < streams_.size(); ++i) {
    Stream& stream = streams_[i];
    if (stream.access != Access::kBuffered || program_.is_output(i)) continue;
    if (stream.fetched_from == pointers[i] && rows <= stream.fetched_rows &&
        columns <= stream.fetched_columns) {
      continue;
    }
    kernels::copy_plane({stream.buffer, stream.buffer_row_stride, ptrdiff_t(stream.itemsize)},
                        {pointers[i], stream.row_stride, stream.column_stride}, rows, columns,
                        stream.itemsize);
    stream.fetched_from = pointers[i];
    stream.fetched_rows = rows;
    stream.fetched_columns = columns;
  }

  for (size_t line = 0; line < (flat_ ? 1 : rows); ++line) {
    begin_line(pointers, line);
    for (size_t remaining = flat_ ? rows * columns : columns;; remaining -= block_length_) {
      run_block(std::min(remaining, block_length_));
      if (remaining <= block_length_) break;
      for (const Stream& stream : streams_) {
        kernels::Source& block = blocks_[stream.slot];
        block.data += block.stride * block_length_;
      }
    }
  }

  for (size_t i = 0; i < streams_.size(); ++i) {
    const Stream& stream = streams_[i];
    if (stream.access != Access::kBuffered || !program_.is_output(i)) continue;
    kernels::copy_plane({pointers[i], stream.row_stride, stream.column_stride},
                        {stream.buffer, stream.buffer_row_stride, ptrdiff_t(stream.itemsize)}, rows,
                        columns, stream.itemsize);
  }
}

inline void TileRunner::begin_line(const Pointers& pointers, size_t line) {
  for (size_t i = 0; i < streams_.size(); ++i) {
    Stream& stream = streams_[i];
    const std::byte* const row =
        kernels::SourcePlane{pointers[i], stream.row_stride, 0}.at(line, 0);
    kernels::Source& block = blocks_[stream.slot];
    if (stream.access == Access::kDirect) {
      block = {row, stream.itemsize};
    } else if (stream.access == Access::kBuffered) {
      block = {stream.buffer + line * stream.buffer_row_stride, stream.itemsize};
    } else {
      if (stream.fetched_from != row) kernels::repeat_element(stream.buffer, row, stream.itemsize);
      stream.fetched_from = row;
      block = {stream.buffer, 0};
    }
  }
}

inline void TileRunner::run_block(size_t count) {
  for (const Program::Instruction& instruction : program_.instructions()) {
    const kernels::Source sources[] = {blocks_[instruction.sources[0]],
                                       blocks_[instruction.sources[1]],
                                       blocks_[instruction.sources[2]]};
    const Program::Slot result = program_.slots()[instruction.result];
    // A result's block is a register or an output, both of which are writable.
    auto* const out = const_cast<std::byte*>(blocks_[instruction.result].data);
    if (instruction.kernel == nullptr) {
      if (kernels::any_outside(sources[0], result.itemsize, sources[1].data, sources[2].data,
                               count)) {
        raise(instruction.fault, instruction.fault_dtype);
      }
    } else if (result.origin == Origin::kComputed) {
      instruction.kernel->run_padded(out, sources, count);
    } else {
      instruction.kernel->run(out, sources, count);
    }
  }
}

void run_in_tiles(const Program& program, const Dims& shape) {
  const std::span<const Strided> operands = program.operands();
  LoopNest loops = plan_loops(shape, operands);
  TileShape tile = choose_tile(program, loops);
  const size_t columns = loops[0].size;
  const size_t rows = loops[1].size;

  TileRunner runner(program, loops[0], loops[1], tile);
  const bool direct = copies_directly(program, tile, loops[1]);
  kernels::SourcePlane from{};
  kernels::TargetPlane to{};
  if (direct) {
    from = {nullptr, loops[1].strides[0], loops[0].strides[0]};
    to = {nullptr, loops[1].strides[1], loops[0].strides[1]};
    const bool reads_in_order =
        std::abs(int64_t{from.column_stride}) <= ptrdiff_t(operands[0].itemsize);
    if (reads_in_order || tile.rows == 1) tile.rows = rows;
    tile.columns = columns;
  }

  step_by(loops[0], tile.columns, operands.size());
  step_by(loops[1], tile.rows, operands.size());
  Odometer odometer(loops, operands);
  for (size_t remaining = count_iterations(loops); remaining != 0; --remaining) {
    const size_t tile_columns =
        std::min(tile.columns, columns - odometer.position(0) * tile.columns);
    const size_t tile_rows = std::min(tile.rows, rows - odometer.position(1) * tile.rows);
    if (direct) {
      from.data = odometer.pointers()[0];
      to.data = odometer.pointers()[1];
      kernels::copy_plane(to, from, tile_rows, tile_columns, operands[0].itemsize);
    } else {
      runner.run(odometer.pointers(), tile_rows, tile_columns);
    }
    odometer.advance();
  }
}

}  // namespace tensorlane
