#include "nn/pad.h"

#include <algorithm>

#include "base/checked.h"
#include "exec/copy.h"
#include "nn/operands.h"
#include "ops/creation.h"
#include "shape/symbols.h"

namespace tensorlane::nn {
namespace {

constexpr std::string_view kModeNames[] = {"constant", "reflect", "replicate", "circular"};

/// `count` positions along a dim, from `first` on, `step` apart.
Tensor slab(const Tensor& tensor, size_t dim, int64_t first, int64_t count, int64_t step = 1) {
  Layout layout = tensor.layout();
  layout.offset += first * layout.strides[dim];
  layout.shape[dim] = count;
  layout.strides[dim] *= step;
  return tensor.with_layout(layout);
}

/// One dim of the result: a border, the elements that cropping keeps, and another border.
struct Borders {
  int64_t before;
  int64_t cropped;  // From the start.
  int64_t kept;
  int64_t after;
};

Borders borders_of(int64_t size, int64_t before, int64_t after, PadMode mode) {
  const int64_t kept = size + std::min<int64_t>(before, 0) + std::min<int64_t>(after, 0);
  if (kept < (mode == PadMode::kConstant ? 0 : 1))
    range_error({"padding a size of ", size, " by ", before, " and ", after, " keeps nothing"});
  const int64_t most = mode == PadMode::kReflect ? size - 1 : kept;
  if ((mode == PadMode::kReflect || mode == PadMode::kCircular) && std::max(before, after) > most) {
    range_error({kModeNames[static_cast<size_t>(mode)], " padding of a size of ", size,
                 " is at most ", most, ", got ", std::max(before, after)});
  }
  return {std::max<int64_t>(before, 0), std::max<int64_t>(-before, 0), kept,
          std::max<int64_t>(after, 0)};
}

/// Fills the borders of `target` along a dim, from the elements between them or with `value`.
void fill_borders(const Tensor& target, size_t dim, const Borders& borders, PadMode mode,
                  const Tensor& value) {
  const int64_t end = borders.before + borders.kept;
  for (const bool is_after : {false, true}) {
    const int64_t count = is_after ? borders.after : borders.before;
    if (count == 0) continue;
    int64_t first = is_after ? end - 1 : borders.before;
    int64_t step = 0;
    if (mode == PadMode::kReflect) {
      first += is_after ? -1 : count;
      step = -1;
    } else if (mode == PadMode::kCircular) {
      first = is_after ? borders.before : end - count;
      step = 1;
    }
    write_elements(slab(target, dim, is_after ? end : 0, count),
                   mode == PadMode::kConstant ? value : slab(target, dim, first, count, step));
  }
}

}  // namespace

PadMode parse_pad_mode(std::string_view name) {
  const auto* found = std::ranges::find(kModeNames, name);
  if (found == std::end(kModeNames))
    range_error({"mode must be constant, reflect, replicate or circular, got \"", name, "\""});
  return static_cast<PadMode>(found - kModeNames);
}

Tensor pad(const Tensor& input, const Dims& amounts, PadMode mode, const Scalar& value) {
  const size_t padded = amounts.size() / 2;
  if (amounts.size() % 2 != 0 || padded > input.rank() || has_symbols(amounts))
    range_error(
        {"expected a pair for each of the last dims of ", input.shape(), ", got ", amounts});
  const Tensor filler = scalar_as(value, {input.dtype()});
  Dims shape = input.shape();
  Borders borders[kMaxRank / 2];
  for (size_t i = 0; i < padded; ++i) {
    int64_t& size = shape[input.rank() - 1 - i];
    const int64_t added = amounts[2 * i] + amounts[2 * i + 1];
    if (is_symbol(size)) {
      if (added != 0) size = kUnknownSize;
      continue;
    }
    borders[i] = borders_of(size, amounts[2 * i], amounts[2 * i + 1], mode);
    size = checked_add(size, added);
  }
  Tensor result = allocate_images(shape, {input.dtype(), input.device()}, has_channels_last(input));
  if (!result.has_data()) return result;

  // A reflection may show elements that the other side crops, so that side is cropped afterwards.
  for (size_t i = 0; mode == PadMode::kReflect && i < 2 * padded; ++i) {
    if (amounts[i] < borders[i / 2].kept) continue;
    Dims growth = amounts;
    Dims crop(amounts.size(), 0);
    std::swap(growth[i ^ 1], crop[i ^ 1]);
    return pad(pad(input, growth, mode), crop);
  }

  Tensor source = input;
  for (size_t i = 0; i < padded; ++i) {
    source = slab(source, input.rank() - 1 - i, borders[i].cropped, borders[i].kept);
  }
  // The filled part starts as the input, and grows by one dim's borders at a time.
  const auto part = [&](size_t grown) {
    Layout layout = result.layout();
    for (size_t i = grown; i < padded; ++i) {
      const size_t dim = input.rank() - 1 - i;
      layout.offset += borders[i].before * layout.strides[dim];
      layout.shape[dim] = borders[i].kept;
    }
    return result.with_layout(layout);
  };
  write_elements(part(0), source);
  for (size_t i = 0; i < padded; ++i)
    fill_borders(part(i + 1), input.rank() - 1 - i, borders[i], mode, filler);
  return result;
}

}  // namespace tensorlane::nn
