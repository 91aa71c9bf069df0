#include "exec/order_pass.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/checked.h"
#include "exec/parallel.h"
#include "kernels/find.h"
#include "kernels/select.h"
#include "types/element.h"

namespace tensorlane {
namespace {

using kernels::Items;

template <class Key>
using FloatOf = std::conditional_t<sizeof(Key) == 4, float, double>;

/// A tensor's lines, and their share-out as tasks.
template <class Key>
class Lines {
 public:
  explicit Lines(const Tensor& tensor)
      : length(static_cast<size_t>(tensor.shape().back())),
        values_(tensor.data_as<Key>()),
        dtype_(tensor.dtype()),
        count_(static_cast<size_t>(tensor.numel()) / length),
        per_task_(divide_rounding_up(kTaskElements / 8, length)) {}

  const Key* values(size_t line) const { return values_ + line * length; }

  void encode(Key* keys, const Key* values, size_t count, Direction direction) const {
    apply(kernels::key_encoder(dtype_), keys, values, count);
    if (direction == Direction::kDescending) complement(keys, count);
  }

  /// As that, but it may write a step too far.
  void encode_padded(Key* keys, const Key* values, size_t count, Direction direction) const {
    encode(keys, values, round_up(count, kernels::kStepBytes / sizeof(Key)), direction);
  }

  void decode(Key* keys, size_t count, Direction direction) const {
    if (direction == Direction::kDescending) complement(keys, count);
    apply(kernels::key_decoder(dtype_), keys, keys, count);
  }

  /// Calls `work(first line, end, scratch)` in tasks, each with scratch for `room` items of its
  /// own.
  template <class Work>
  void run(size_t room, bool has_positions, const Work& work) const {
    const size_t tasks = divide_rounding_up(count_, per_task_);
    room += kernels::kStepBytes;
    const size_t item_bytes = sizeof(Key) + (has_positions ? sizeof(int32_t) : 0);
    const Storage storage(static_cast<int64_t>(uint64_t{tasks} * room * item_bytes));
    auto* const keys = reinterpret_cast<Key*>(storage.data());
    const Items<Key> scratch = {
        keys, has_positions ? reinterpret_cast<int32_t*>(keys + tasks * room) : nullptr};
    parallel_for(tasks, [&](size_t task) {
      work(task * per_task_, std::min(count_, (task + 1) * per_task_), scratch.from(task * room));
    });
  }

  size_t length;

 private:
  static void apply(const kernels::Kernel& kernel, Key* out, const Key* in, size_t count) {
    const kernels::Source source = {reinterpret_cast<const std::byte*>(in), sizeof(Key)};
    kernel.run(reinterpret_cast<std::byte*>(out), &source, count);
  }

  static void complement(Key* keys, size_t count) {
    apply(kernels::op_kernel(Op::kBitwiseNot, dtype_of<Key>()), keys, keys, count);
  }

  const Key* values_;
  DType dtype_;
  size_t count_;
  size_t per_task_;
};

Tensor allocate_positions(Dims shape, int64_t length) {
  shape.back() = length;
  return Tensor::allocate(shape, {DType::kInt32});
}

template <class Key>
void sort_as(const Tensor& input, Direction direction, Items<Key> out) {
  const Lines<Key> lines(input);
  const size_t length = lines.length;
  const bool has_zero_signs = kind(input.dtype()) == Kind::kFloat;
  lines.run(length, out.positions != nullptr, [&](size_t first, size_t end, Items<Key> spare) {
    lines.encode(out.keys + first * length, lines.values(first), (end - first) * length, direction);
    for (size_t line = first; line < end; ++line) {
      const Items<Key> items = out.from(line * length);
      if (items.positions != nullptr) kernels::count_up(items.positions, length);
      kernels::sort_items(items, spare, length);
    }
    lines.decode(out.keys + first * length, (end - first) * length, direction);
    if (!has_zero_signs ||
        !kernels::may_hold_negative_zero(lines.values(first), (end - first) * length))
      return;
    for (size_t line = first; line < end; ++line) {
      kernels::restore_zero_signs(out.keys + line * length, lines.values(line), length);
    }
  });
}

/// Finds the first few of a line in sorted order. It collects the keys that are below a limit, and
/// whenever its room runs out, sorts them, keeps those wanted and lowers the limit.
template <class Key>
class Shortlist {
 public:
  static size_t capacity_for(size_t wanted, size_t length) {
    return std::min(length, std::max(2 * wanted, kernels::kMostCandidates));
  }

  static constexpr size_t kBlock = 1024;

  /// `scratch` has room for twice the capacity, and a block.
  Shortlist(const Lines<Key>& lines, size_t wanted, Direction direction, Items<Key> scratch)
      : lines_(lines),
        wanted_(wanted),
        capacity_(capacity_for(wanted, lines.length)),
        direction_(direction),
        best_(scratch) {}

  /// Starts with none. At least as many keys as are wanted must turn out to be below `limit`.
  void start_below(Key limit) {
    next_ = best_;
    room_ = capacity_;
    limit_ = limit;
  }

  /// Starts with the line's first elements, and returns how many.
  size_t start_with(const Key* line) {
    lines_.encode_padded(best_.keys, line, capacity_, direction_);
    kernels::count_up(best_.positions, capacity_);
    room_ = 0;
    keep_best();
    return capacity_;
  }

  Key limit() const { return limit_; }

  /// Parts of a line must be offered from left to right.
  void offer(const Key* line, size_t start, size_t end) {
    Key* const block = best_.keys + 2 * capacity_;
    for (; start < end; start += kBlock) {
      const size_t count = std::min(kBlock, end - start);
      lines_.encode_padded(block, line + start, count, direction_);
      for (size_t done = 0;; keep_best()) {
        done +=
            kernels::append_below(next_, room_, block + done, count - done, limit_, start + done);
        if (done == count) break;
      }
    }
  }

  /// For a few of many floats: finds the whole line's candidates without encoding it.
  bool try_candidates(const float* line) {
    if constexpr (sizeof(Key) == sizeof(float)) {
      const size_t found = kernels::find_candidates(best_, line, lines_.length, wanted_,
                                                    direction_ == Direction::kDescending);
      lines_.encode_padded(best_.keys, best_.keys, found, direction_);
      room_ = capacity_ - found;
      return found != 0;
    }
    return false;
  }

  void finish(int32_t* positions) {
    keep_best();
    for (size_t i = 0; i < wanted_; ++i) positions[i] = best_.positions[i];
  }

 private:
  void keep_best() {
    kernels::sort_items(best_, best_.from(capacity_), capacity_ - room_);
    next_ = best_.from(wanted_);
    room_ = capacity_ - wanted_;
    limit_ = best_.keys[wanted_ - 1];
  }

  const Lines<Key>& lines_;
  size_t wanted_;
  size_t capacity_;
  Direction direction_;
  Items<Key> best_;
  Items<Key> next_ = {};
  size_t room_ = 0;
  Key limit_ = 0;
};

/// A long line is cut into chunks, and the best of each is found with a fast fold. As many of those
/// as are wanted give a limit, which rules out most chunks.
template <class Key>
void first_as(const Tensor& input, size_t wanted, Direction direction, int32_t* out) {
  const Lines<Key> lines(input);
  const size_t length = lines.length;
  const size_t chunk = std::max<size_t>(32, std::bit_floor(length / wanted / 8));
  const bool ascends = direction == Direction::kAscending;
  const kernels::FoldKernel& fold =
      kernels::fold_kernel(ascends ? kernels::Fold::kMin : kernels::Fold::kMax, input.dtype());
  const size_t chunks =
      fold.source == input.dtype() && length / chunk > wanted ? length / chunk : 0;
  const bool is_few_floats = input.dtype() == DType::kFloat32 && wanted <= kernels::kMostWanted &&
                             length >= kernels::kMostCandidates;
  // A NaN hides its chunk's minimum.
  const bool nan_hides = ascends && kind(input.dtype()) == Kind::kFloat;
  constexpr auto kNan = std::bit_cast<Key>(std::numeric_limits<FloatOf<Key>>::quiet_NaN());

  const size_t room = 2 * Shortlist<Key>::capacity_for(wanted, length) + Shortlist<Key>::kBlock;
  lines.run(2 * chunks + room, true, [&](size_t first, size_t end, Items<Key> scratch) {
    Key* const bests = scratch.keys;
    Shortlist<Key> shortlist(lines, wanted, direction, scratch.from(2 * chunks));
    for (size_t line = first; line < end; ++line) {
      const Key* const values = lines.values(line);
      if (is_few_floats && shortlist.try_candidates(reinterpret_cast<const float*>(values))) {
        shortlist.finish(out + line * wanted);
        continue;
      }
      Key bound = std::numeric_limits<Key>::max();
      if (chunks != 0) {
        fold.along(reinterpret_cast<std::byte*>(bests),
                   {reinterpret_cast<const std::byte*>(values),
                    static_cast<ptrdiff_t>(chunk * sizeof(Key)), chunks, chunk});
        lines.encode(bests, bests, chunks, direction);
        bound = kernels::select_key(bests, bests + chunks, chunks, wanted - 1);
      }
      if (bound == std::numeric_limits<Key>::max()) {
        shortlist.offer(values, shortlist.start_with(values), length);
      } else {
        shortlist.start_below(bound + 1);
        for (size_t i = 0; i < chunks; ++i) {
          if (bests[i] < shortlist.limit() || (nan_hides && bests[i] == kNan))
            shortlist.offer(values, i * chunk, (i + 1) * chunk);
        }
        shortlist.offer(values, chunks * chunk, length);
      }
      shortlist.finish(out + line * wanted);
    }
  });
}

template <class Key>
void median_as(const Tensor& input, uint32_t* out) {
  const Lines<Key> lines(input);
  const size_t length = lines.length;
  const bool is_float = kind(input.dtype()) == Kind::kFloat;
  lines.run(2 * length, false, [&](size_t first, size_t end, Items<Key> scratch) {
    for (size_t line = first; line < end; ++line) {
      const kernels::Rows values = {reinterpret_cast<const std::byte*>(lines.values(line)), 0, 1,
                                    length};
      FloatOf<Key> largest = 0;
      if (is_float)
        kernels::fold_kernel(kernels::Fold::kMax, input.dtype())
            .along(reinterpret_cast<std::byte*>(&largest), values);
      lines.encode_padded(scratch.keys, lines.values(line), length, Direction::kAscending);
      const size_t rank = std::isnan(largest) ? length - 1 : (length - 1) / 2;
      const Key key = kernels::select_key(scratch.keys, scratch.keys + length, length, rank);
      kernels::find_along(out + line,
                          {reinterpret_cast<const std::byte*>(scratch.keys), 0, 1, length},
                          reinterpret_cast<const std::byte*>(&key), dtype_of<Key>());
    }
  });
}

template <class Key>
void take_as(const Tensor& input, const Tensor& positions, Key* out) {
  const Lines<Key> lines(input);
  const auto count = static_cast<size_t>(positions.shape().back());
  const auto* next = positions.data_as<int32_t>();
  const int32_t* const end = next + positions.numel();
  for (size_t line = 0; next != end; ++line) {
    for (size_t i = 0; i < count; ++i) *out++ = lines.values(line)[*next++];
  }
}

bool is_wide(const Tensor& tensor) { return itemsize(tensor.dtype()) == 8; }

}  // namespace

Tensor sort_lines(const Tensor& lines, Direction direction, Tensor* positions) {
  Tensor values = Tensor::allocate(lines.shape(), lines.type());
  if (positions != nullptr) *positions = allocate_positions(lines.shape(), lines.shape().back());
  int32_t* const out = positions != nullptr ? positions->mutable_data_as<int32_t>() : nullptr;
  is_wide(lines) ? sort_as<int64_t>(lines, direction, {values.mutable_data_as<int64_t>(), out})
                 : sort_as<int32_t>(lines, direction, {values.mutable_data_as<int32_t>(), out});
  return values;
}

Tensor first_in_lines(const Tensor& lines, int64_t count, Direction direction) {
  Tensor positions = allocate_positions(lines.shape(), count);
  (is_wide(lines) ? first_as<int64_t> : first_as<int32_t>)(lines, static_cast<size_t>(count),
                                                           direction,
                                                           positions.mutable_data_as<int32_t>());
  return positions;
}

Tensor median_in_lines(const Tensor& lines) {
  Tensor positions = allocate_positions(lines.shape(), 1);
  (is_wide(lines) ? median_as<int64_t> : median_as<int32_t>)(lines,
                                                             positions.mutable_data_as<uint32_t>());
  return positions;
}

Tensor take_from_lines(const Tensor& lines, const Tensor& positions) {
  Tensor values = Tensor::allocate(positions.shape(), {lines.dtype()});
  is_wide(lines) ? take_as(lines, positions, values.mutable_data_as<int64_t>())
                 : take_as(lines, positions, values.mutable_data_as<int32_t>());
  return values;
}

Tensor search_lines(const Tensor& sorted, const Tensor& values, bool after_equals) {
  Tensor positions = Tensor::allocate(values.shape(), {DType::kInt32});
  const size_t size = itemsize(sorted.dtype());
  const auto length = static_cast<size_t>(sorted.shape().back());
  const size_t lines = static_cast<size_t>(sorted.numel()) / length;
  const size_t per_line = static_cast<size_t>(values.numel()) / lines;
  const std::byte* const all_sorted = sorted.data();
  const std::byte* const all_values = values.data();
  auto* const out = positions.mutable_data_as<int32_t>();
  constexpr size_t kPerTask = 2048;
  const size_t parts = divide_rounding_up(per_line, kPerTask);
  parallel_for(lines * parts, [&](size_t task) {
    const size_t line = task / parts;
    const size_t first = task % parts * kPerTask;
    const size_t at = line * per_line + first;
    kernels::search_sorted(out + at,
                           {all_values + at * size, std::min(kPerTask, per_line - first),
                            all_sorted + line * length * size, length, after_equals},
                           sorted.dtype());
  });
  return positions;
}

}  // namespace tensorlane
