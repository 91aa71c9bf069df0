#include "exec/tile_runner.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "base/checked.h"
#include "kernels/copy.h"

namespace tensorlane {
namespace {

using kernels::kStepBytes;
using Origin = Program::Origin;

// Longer blocks spread the cost of starting a kernel, for as long as they fit in the L1 cache.
constexpr size_t kBlockBytes = 4096;
constexpr size_t kMostRegistersForDoubleBlocks = 3;

}  // namespace

size_t TileRunner::block_length(const Program& program) {
  const size_t registers = std::max<size_t>(program.most_registers(), 1);
  const size_t wanted = kBlockBytes * (registers <= kMostRegistersForDoubleBlocks ? 2 : 1);
  const size_t bytes = std::min(wanted, kRegisterBytes / registers & ~(kStepBytes - 1));
  return bytes >> std::countr_zero(program.widest_itemsize());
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
  for (size_t id = 0; id < slots.size(); ++id) {
    const Program::Slot slot = slots[id];
    if (slot.origin == Origin::kOperand) streams_[slot.index].slot = static_cast<uint8_t>(id);
    if (slot.origin == Origin::kConstant) blocks_[id] = program_.constant_at(slot.index).source();
    if (slot.origin == Origin::kComputed) blocks_[id] = {nullptr, slot.itemsize};
  }
  // One kernel or one chain that writes the output needs no blocks.
  const bool is_one_loop = instructions.size() == std::max<size_t>(instructions[0].chain_length, 1);
  if (is_one_loop && slots[instructions.back().result].origin != Origin::kComputed) {
    block_length_ = SIZE_MAX;
    return;
  }

  // Walking backwards, a value comes alive at its last use and dies where it is computed.
  const size_t register_bytes = block_length_ * program_.widest_itemsize();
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

  if (flat_ || rows == 1) {
    run_lines(pointers, 1, rows * columns);
  } else if (program_.is_one_kernel()) {
    run_one_kernel(pointers, rows, columns);
  } else {
    run_lines(pointers, rows, columns);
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

void TileRunner::run_lines(const Pointers& pointers, size_t lines, size_t length) {
  for (size_t line = 0; line < lines; ++line) {
    begin_line(pointers, line);
    for (size_t remaining = length;; remaining -= block_length_) {
      run_block(std::min(remaining, block_length_));
      if (remaining <= block_length_) break;
      for (const Stream& stream : streams_) {
        kernels::Source& block = blocks_[stream.slot];
        block.data += block.stride * block_length_;
      }
    }
  }
}

/// As `run_lines`, with so little work between rows that even short ones run at full speed.
void TileRunner::run_one_kernel(const Pointers& pointers, size_t rows, size_t columns) {
  begin_line(pointers, 0);
  const Program::Instruction& instruction = program_.instructions()[0];
  const kernels::Kernel kernel = *instruction.kernel;
  const auto step_of = [&](uint8_t id) -> ptrdiff_t {
    const Program::Slot slot = program_.slots()[id];
    if (slot.origin != Origin::kOperand) return 0;
    const Stream& stream = streams_[slot.index];
    if (stream.access == Access::kRepeated) return 0;
    return stream.access == Access::kDirect ? stream.row_stride : stream.buffer_row_stride;
  };
  auto* out = const_cast<std::byte*>(blocks_[instruction.result].data);
  const ptrdiff_t out_step = step_of(instruction.result);
  // Where the next row follows at once, it overwrites what a whole last step writes too much.
  const size_t row_bytes = columns * kernel.out_itemsize;
  bool may_run_over = out_step == static_cast<ptrdiff_t>(row_bytes) && row_bytes >= kStepBytes;
  kernels::Source sources[kMaxArity];
  ptrdiff_t steps[kMaxArity];
  for (size_t i = 0; i < kMaxArity; ++i) {
    sources[i] = blocks_[instruction.sources[i]];
    steps[i] = step_of(instruction.sources[i]);
    may_run_over &= sources[i].data != out;
  }
  const size_t span = sources[0].stride != 0 ? 0 : 1;
  if (kernel.run_rows != nullptr && row_bytes >= kStepBytes && sources[span].stride != 0 &&
      sources[1 - span].stride == 0 && (span == 0 || kernels::commutes(*instruction.kernel))) {
    const Program::Slot value = program_.slots()[instruction.sources[1 - span]];
    const bool is_operand = value.origin == Origin::kOperand;
    return kernel.run_rows({.out = out,
                            .rows = sources[span].data,
                            .values = is_operand ? pointers[value.index] : sources[1 - span].data,
                            .out_stride = out_step,
                            .row_stride = steps[span],
                            .value_stride = is_operand ? streams_[value.index].row_stride : 0,
                            .count = rows,
                            .length = columns});
  }
  InlineVector<Stream*, kMaxArity> changing;
  for (Stream& stream : streams_) {
    if (stream.access == Access::kRepeated && stream.row_stride != 0) changing.push_back(&stream);
  }

  for (size_t row = 1; row < rows; ++row, out += out_step) {
    may_run_over ? kernel.run_padded(out, sources, columns) : kernel.run(out, sources, columns);
    for (size_t i = 0; i < kMaxArity; ++i) sources[i].data += steps[i];
    for (Stream* stream : changing) {
      stream->fetched_from += stream->row_stride;
      kernels::repeat_element(stream->buffer, stream->fetched_from, stream->itemsize);
    }
  }
  kernel.run(out, sources, columns);
}

void TileRunner::run_chain(std::span<const Program::Instruction> chain, size_t count) const {
  InlineVector<kernels::Link, kernels::kMaxLinks> links;
  for (const Program::Instruction& link : chain) {
    links.push_back({link.link, blocks_[link.sources[1]],
                     link.is_scaled() ? blocks_[link.sources[2]].data : nullptr});
  }
  const kernels::Source result = blocks_[chain.back().result];
  kernels::run_chain(const_cast<std::byte*>(result.data), blocks_[chain[0].sources[0]], links,
                     count, chain[0].kernel->out_itemsize);
}

inline void TileRunner::run_block(size_t count) {
  const auto instructions = program_.instructions();
  for (size_t i = 0; i < instructions.size(); ++i) {
    const Program::Instruction& instruction = instructions[i];
    if (instruction.chain_length != 0) {
      run_chain(instructions.subspan(i, instruction.chain_length), count);
      i += instruction.chain_length - 1;
      continue;
    }
    const kernels::Source sources[] = {blocks_[instruction.sources[0]],
                                       blocks_[instruction.sources[1]],
                                       blocks_[instruction.sources[2]]};
    const Program::Slot result = program_.slots()[instruction.result];
    // A result's block is a register or an output, both of which are writable.
    auto* const out = const_cast<std::byte*>(blocks_[instruction.result].data);
    if (instruction.kernel == nullptr) {
      if (kernels::any_outside(sources[0], result.itemsize, sources[1].data, sources[2].data,
                               count)) {
        failed_guard_ = &instruction;
        return;
      }
    } else if (result.origin == Origin::kComputed) {
      instruction.kernel->run_padded(out, sources, count);
    } else {
      instruction.kernel->run(out, sources, count);
    }
  }
}

}  // namespace tensorlane
