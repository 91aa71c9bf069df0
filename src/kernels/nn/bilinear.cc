#include "kernels/bytes.h"
#include "kernels/nn/resample.h"

namespace tensorlane::kernels {
namespace {

/// A window as two neighbours. One of a single element is two halves of it, so that no weight of 0
/// meets an infinity.
struct Neighbours {
  HWY_INLINE Neighbours(const Filter& filter, size_t position, size_t pitch) {
    static constexpr float kHalves[] = {0.5F, 0.5F};
    const Window window = filter.windows[position];
    const float* weights = reinterpret_cast<const float*>(filter.weights) + 2 * position;
    first = window.first * pitch;
    second = first + pitch;
    if (HWY_UNLIKELY(window.count == 1)) {
      second = first;
      weights = kHalves;
    }
    first_weight = splat(weights[0]);
    second_weight = splat(weights[1]);
  }

  HWY_INLINE Vec<float> blend(Vec<float> a, Vec<float> b) const {
    return a * first_weight + b * second_weight;
  }

  size_t first;
  size_t second;
  Vec<float> first_weight;
  Vec<float> second_weight;
};

/// Two neighbouring elements from each of two places.
HWY_INLINE Vec<float> load_pairs(const std::byte* low, const std::byte* high) {
  const auto pair = [](const std::byte* from) { return as<uint64_t>(load_bytes(from)); };
  return as<float>(hn::InterleaveLower(Tag<uint64_t>(), pair(low), pair(high)));
}

/// The two input rows of one output row.
struct RowPair {
  Neighbours weights;
  const std::byte* upper;
  const std::byte* lower;

  HWY_INLINE Vec<float> at(size_t offset) const {
    return weights.blend(load_bytes<float>(upper + offset), load_bytes<float>(lower + offset));
  }

  HWY_INLINE Vec<float> pairs_at(size_t low, size_t high) const {
    return weights.blend(load_pairs(upper + low, upper + high),
                         load_pairs(lower + low, lower + high));
  }
};

/// Writes pixels from `x` on, all of whose windows are whole, and returns the next one. A pixel's
/// vector may run over into the next pixel.
HWY_INLINE size_t blend_narrow_pixels(std::byte* out, const RowPair& rows, size_t pixel_bytes,
                                      const Filter& across, size_t x, size_t end) {
  const Window* window = across.windows + x;
  const float* weights = reinterpret_cast<const float*>(across.weights) + 2 * x;
  out += x * pixel_bytes;
  if (pixel_bytes == sizeof(float)) {
    HWY_UNROLL(1)
    for (; x + 4 <= end; x += 4, window += 4, weights += 8, out += kVectorBytes) {
      const auto offset = [&](size_t i) { return window[i].first * sizeof(float); };
      const Vec<float> low = rows.pairs_at(offset(0), offset(1)) * load(weights);
      const Vec<float> high = rows.pairs_at(offset(2), offset(3)) * load(weights + 4);
      store_bytes(hn::ConcatEven(Tag<float>(), high, low) + hn::ConcatOdd(Tag<float>(), high, low),
                  out);
    }
    return x;
  }
  HWY_UNROLL(1)
  for (; x + 1 < end; ++x, ++window, weights += 2, out += pixel_bytes) {
    const size_t left = window->first * pixel_bytes;
    store_bytes(rows.at(left) * splat(weights[0]) + rows.at(left + pixel_bytes) * splat(weights[1]),
                out);
  }
  return x;
}

}  // namespace

void blend_row(std::byte* out, const std::byte* in, size_t row_bytes, size_t pixel_bytes,
               const Filter& down, size_t row, Filter across) {
  const Neighbours vertical(down, row, row_bytes);
  const RowPair rows = {vertical, in + vertical.first, in + vertical.second};
  // Only the windows at the edges are cut short.
  size_t whole_end = across.count;
  while (whole_end != 0 && across.windows[whole_end - 1].count == 1) --whole_end;
  for (size_t x = 0; x < across.count; ++x) {
    if (pixel_bytes <= kVectorBytes && across.windows[x].count == 2) {
      x = blend_narrow_pixels(out, rows, pixel_bytes, across, x, whole_end);
      if (x == across.count) return;
    }
    const Neighbours columns(across, x, pixel_bytes);
    HWY_UNROLL(1)
    for (size_t at = 0; at < pixel_bytes; at += kVectorBytes) {
      const Bytes value =
          as<uint8_t>(columns.blend(rows.at(columns.first + at), rows.at(columns.second + at)));
      std::byte* const to = out + x * pixel_bytes + at;
      pixel_bytes - at >= kVectorBytes ? store_bytes(value, to)
                                       : store_first(value, value, to, pixel_bytes - at);
    }
  }
}

}  // namespace tensorlane::kernels
