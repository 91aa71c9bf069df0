#include "kernels/copy.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "kernels/bytes.h"
#include "kernels/intrinsics.h"

namespace tensorlane::kernels {
namespace {

/// The runtime's `memcpy` has wider vectors, but is slower beyond the L2 cache and in Firefox.
HWY_NOINLINE void copy_rows(TargetPlane to, SourcePlane from, size_t rows, size_t bytes) {
  for (; rows != 0; --rows, to = to.from(1, 0), from = from.from(1, 0)) {
    if (bytes >= kStepBytes) {
      const size_t last = bytes - kStepBytes;
      for (size_t i = 0; i < last; i += kStepBytes) copy_step(to.data + i, from.data + i);
      copy_step(to.data + last, from.data + last);
    } else {
      copy_short(to.data, from.data, bytes);
    }
  }
}

/// Rearranges three vectors of pixels with three channels into one vector per channel, or back.
/// It is several times as fast in wasm as Highway's way for lanes below 32 bits.
template <size_t kSize, bool kToPlanes>
HWY_INLINE std::array<Bytes, 3> regroup_three(const std::array<Bytes, 3>& from) {
  // By target vector and source vector: which source byte each target byte takes, if any.
  static constexpr auto kIndices = [] {
    std::array<std::array<std::array<uint8_t, kVectorBytes>, 3>, 3> indices{};
    for (auto& target : indices) {
      for (auto& source : target) source.fill(kZeroByte);
    }
    for (size_t pixel_byte = 0; pixel_byte < 3 * kVectorBytes; ++pixel_byte) {
      const size_t element = pixel_byte / kSize;
      const size_t plane_byte =
          element % 3 * kVectorBytes + element / 3 * kSize + pixel_byte % kSize;
      const size_t source = kToPlanes ? pixel_byte : plane_byte;
      const size_t target = kToPlanes ? plane_byte : pixel_byte;
      indices[target / kVectorBytes][source / kVectorBytes][target % kVectorBytes] =
          source % kVectorBytes;
    }
    return indices;
  }();
  std::array<Bytes, 3> to;
  for (size_t target = 0; target < 3; ++target) {
    const auto part = [&](size_t source) TENSORLANE_INLINE_LAMBDA {
      return swizzle(from[source], load_constant(kIndices[target][source].data()));
    };
    to[target] = hn::Or3(part(0), part(1), part(2));
  }
  return to;
}

/// One copy of elements of `kSize` bytes, and the ways to do it.
template <size_t kSize>
struct PlaneCopy {
  using T = Word<std::min<size_t>(kSize, 8)>;
  static constexpr auto kStride = static_cast<ptrdiff_t>(kSize);
  static constexpr size_t kPerVector = kVectorBytes / kSize;

  TargetPlane to;
  SourcePlane from;
  size_t rows;
  size_t columns;

  size_t row_bytes() const { return columns * kSize; }

  PlaneCopy rest(size_t row, size_t column) const {
    return {to.from(row, column), from.from(row, column), rows - row, columns - column};
  }

  HWY_NOINLINE void elementwise() const {
    const PlaneCopy copy = *this;
    for (size_t row = 0; row < copy.rows; ++row) {
      std::byte* target = copy.to.at(row, 0);
      const std::byte* source = copy.from.at(row, 0);
      for (size_t column = 0; column < copy.columns; ++column) {
        std::memcpy(target, source, kSize);
        target += copy.to.column_stride;
        source += copy.from.column_stride;
      }
    }
  }

  /// Here and in the next, a row's last vector may overlap the one before it.
  void repeated_rows() const {
    const PlaneCopy copy = *this;
    const size_t last = row_bytes() - kVectorBytes;
    for (size_t row = 0; row < copy.rows; ++row) {
      std::byte* const target = copy.to.at(row, 0);
      const Bytes value = load_repeated<kSize>(copy.from.at(row, 0));
      size_t done = 0;
      for (; done + kStepBytes <= last; done += kStepBytes) {
        for (size_t i = 0; i < kStepBytes; i += kVectorBytes) store_bytes(value, target + done + i);
      }
      for (; done < last; done += kVectorBytes) store_bytes(value, target + done);
      store_bytes(value, target + last);
    }
  }

  void reversed_rows() const {
    const PlaneCopy copy = *this;
    const size_t last = row_bytes() - kVectorBytes;
    for (size_t row = 0; row < copy.rows; ++row) {
      const auto move = [&](size_t offset) TENSORLANE_INLINE_LAMBDA {
        const Vec<T> backwards =
            load_bytes<T>(copy.from.at(row, 0) + kSize - kVectorBytes - offset);
        store_bytes(kSize == kVectorBytes ? backwards : hn::Reverse(Tag<T>(), backwards),
                    copy.to.at(row, 0) + offset);
      };
      for (size_t i = 0; i < last; i += kVectorBytes) move(i);
      move(last);
    }
  }

  /// How many short rows one byte shuffle can gather into a dense target.
  size_t rows_per_shuffle() const {
    const auto column_step = static_cast<size_t>(std::abs(from.column_stride));
    const auto row_step = static_cast<size_t>(std::abs(from.row_stride));
    if (row_bytes() > kVectorBytes || to.row_stride != static_cast<ptrdiff_t>(row_bytes()))
      return 0;
    const size_t row_span = (columns - 1) * column_step + kSize;
    if (row_span > kVectorBytes) return 0;
    const size_t fitting = kVectorBytes / row_bytes();
    return row_step == 0 ? fitting : std::min(fitting, (kVectorBytes - row_span) / row_step + 1);
  }

  /// Pixels: dropping, reordering or repeating channels. Each store runs over into the next rows.
  void shuffled_rows(size_t group) const {
    const SourcePlane first = from;
    const std::byte* const window =
        first.at(first.row_stride < 0 ? group - 1 : 0, first.column_stride < 0 ? columns - 1 : 0);
    uint8_t indices[kVectorBytes] = {};
    uint8_t* index = indices;
    for (size_t row = 0; row < group; ++row) {
      HWY_UNROLL(1)
      for (size_t column = 0; column < columns; ++column) {
        const auto start = static_cast<size_t>(first.at(row, column) - window);
        for (size_t byte = 0; byte < kSize; ++byte) *index++ = static_cast<uint8_t>(start + byte);
      }
    }
    const Bytes shuffle = load(indices);
    const size_t group_bytes = group * row_bytes();
    const size_t total_bytes = rows * row_bytes();
    const size_t groups =
        total_bytes < kVectorBytes ? 0 : (total_bytes - kVectorBytes) / group_bytes + 1;
    const SourcePlane windows = {window, first.row_stride, 0};
    std::byte* target = to.data;
    for (size_t i = 0; i < groups; ++i, target += group_bytes) {
      store_bytes(swizzle(load_bytes(windows.at(i * group, 0)), shuffle), target);
    }
    if (groups * group < rows) rest(groups * group, 0).elementwise();
  }

  /// Interleaved channels to planes, of which the first `rows` are wanted.
  template <size_t kChannels>
  void deinterleave() const {
    const PlaneCopy copy = *this;
    size_t column = 0;
    for (; column + kPerVector <= copy.columns; column += kPerVector) {
      const auto* pixels = reinterpret_cast<const T*>(copy.from.data + column * kChannels * kSize);
      std::array<Vec<T>, kChannels> planes;
      if constexpr (kChannels == 2) {
        hn::LoadInterleaved2(Tag<T>(), pixels, planes[0], planes[1]);
      } else if constexpr (kChannels == 3 && kSize < 4) {
        const auto part = [&](size_t i) { return as<uint8_t>(load(pixels + i * kPerVector)); };
        const auto bytes = regroup_three<kSize, true>({part(0), part(1), part(2)});
        planes = {as<T>(bytes[0]), as<T>(bytes[1]), as<T>(bytes[2])};
      } else if constexpr (kChannels == 3) {
        hn::LoadInterleaved3(Tag<T>(), pixels, planes[0], planes[1], planes[2]);
      } else {
        hn::LoadInterleaved4(Tag<T>(), pixels, planes[0], planes[1], planes[2], planes[3]);
      }
      for (size_t row = 0; row < kChannels; ++row) {
        if (row < copy.rows) store_bytes(planes[row], copy.to.at(row, 0) + column * kSize);
      }
    }
    if (column < columns) rest(0, column).elementwise();
  }

  /// Planes to interleaved channels.
  template <size_t kChannels>
  void interleave() const {
    const PlaneCopy copy = *this;
    size_t row = 0;
    for (; row + kPerVector <= copy.rows; row += kPerVector) {
      auto* pixels = reinterpret_cast<T*>(copy.to.data + row * kChannels * kSize);
      const auto plane = [&](size_t i) { return load_bytes<T>(copy.from.at(0, i) + row * kSize); };
      if constexpr (kChannels == 2) {
        hn::StoreInterleaved2(plane(0), plane(1), Tag<T>(), pixels);
      } else if constexpr (kChannels == 3 && kSize < 4) {
        const auto bytes = regroup_three<kSize, false>(
            {as<uint8_t>(plane(0)), as<uint8_t>(plane(1)), as<uint8_t>(plane(2))});
        for (size_t i = 0; i < 3; ++i) store(as<T>(bytes[i]), pixels + i * kPerVector);
      } else if constexpr (kChannels == 3) {
        hn::StoreInterleaved3(plane(0), plane(1), plane(2), Tag<T>(), pixels);
      } else {
        hn::StoreInterleaved4(plane(0), plane(1), plane(2), plane(3), Tag<T>(), pixels);
      }
    }
    if (row < rows) rest(row, 0).elementwise();
  }

  /// Transposes one square of vectors. Each round interleaves its first half with its second.
  static HWY_INLINE void transpose_square(TargetPlane target, SourcePlane source) {
    constexpr size_t kHalf = kPerVector / 2;
    std::array<Vec<T>, kPerVector> square;
    HWY_UNROLL(16)
    for (size_t i = 0; i < kPerVector; ++i) square[i] = load_bytes<T>(source.at(0, i));
    HWY_UNROLL(4)
    for (size_t round = 1; round < kPerVector; round *= 2) {
      const auto before = square;
      HWY_UNROLL(8)
      for (size_t i = 0; i < kHalf; ++i) {
        square[2 * i] = hn::InterleaveLower(Tag<T>(), before[i], before[i + kHalf]);
        square[2 * i + 1] = hn::InterleaveUpper(Tag<T>(), before[i], before[i + kHalf]);
      }
    }
    HWY_UNROLL(16)
    for (size_t i = 0; i < kPerVector; ++i) store_bytes(square[i], target.at(i, 0));
  }

  /// The squares at the edges step back to overlap their neighbours. The inner loop follows the
  /// source, so that each of its cache lines is used whole before the next is fetched.
  void transpose() const {
    const PlaneCopy copy = *this;
    for (size_t next_column = 0; next_column < copy.columns; next_column += kPerVector) {
      const size_t column = std::min(next_column, copy.columns - kPerVector);
      for (size_t next_row = 0; next_row < copy.rows; next_row += kPerVector) {
        const size_t row = std::min(next_row, copy.rows - kPerVector);
        transpose_square(copy.to.from(row, column), copy.from.from(row, column));
      }
    }
  }

  /// Handles a source whose rows are adjacent in memory, or that has only one.
  bool try_transposing() const {
    if (from.column_stride == 2 * kStride && rows <= 2) {
      deinterleave<2>();
    } else if (from.column_stride == 3 * kStride && rows <= 3) {
      deinterleave<3>();
    } else if (from.column_stride == 4 * kStride && rows <= 4) {
      deinterleave<4>();
    } else if (to.row_stride == 2 * kStride && columns == 2) {
      interleave<2>();
    } else if (to.row_stride == 3 * kStride && columns == 3) {
      interleave<3>();
    } else if (to.row_stride == 4 * kStride && columns == 4) {
      interleave<4>();
    } else if (rows >= kPerVector && columns >= kPerVector) {
      transpose();
    } else {
      return false;
    }
    return true;
  }

  void run() const {
    constexpr size_t kRowsWorthAShuffle = 8;
    if (to.column_stride != kStride) return elementwise();
    if (rows >= kRowsWorthAShuffle) {
      if (const size_t group = rows_per_shuffle(); group != 0) return shuffled_rows(group);
    }
    if (from.column_stride == kStride) return copy_rows(to, from, rows, row_bytes());
    if (row_bytes() >= kVectorBytes) {
      if (from.column_stride == 0) return repeated_rows();
      if (from.column_stride == -kStride) return reversed_rows();
    }
    if constexpr (kSize < kVectorBytes) {
      if ((rows == 1 || from.row_stride == kStride) && try_transposing()) return;
    }
    elementwise();
  }
};

}  // namespace

void copy_plane(TargetPlane to, SourcePlane from, size_t rows, size_t columns, size_t itemsize) {
  // A short span that goes into a wider row, as in `cat`, moves as one element.
  const auto stride = static_cast<ptrdiff_t>(itemsize);
  if (const size_t bytes = columns * itemsize;
      bytes <= kVectorBytes && std::has_single_bit(bytes) && to.column_stride == stride &&
      from.column_stride == stride && to.row_stride > static_cast<ptrdiff_t>(bytes)) {
    to = {to.data, 0, to.row_stride};
    from = {from.data, 0, from.row_stride};
    columns = std::exchange(rows, 1);
    itemsize = bytes;
  }
  with_itemsize(itemsize, [&](auto size) {
    PlaneCopy<decltype(size)::value>{to, from, rows, columns}.run();
  });
}

}  // namespace tensorlane::kernels
