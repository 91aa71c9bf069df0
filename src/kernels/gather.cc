#include "kernels/gather.h"

#include <array>
#include <bit>
#include <complex>

#include "kernels/bytes.h"
#include "kernels/convert.h"
#include "kernels/kernel.h"

namespace tensorlane::kernels {
namespace {

template <class T>
size_t to_offsets(int32_t* offsets, const T* indices, size_t count, IndexRange range) {
  const Vec<T> lowest = splat(static_cast<T>(range.lowest));
  const Vec<T> last = splat(static_cast<T>(range.size - 1));
  const Vec<uint32_t> size = splat(static_cast<uint32_t>(range.size));
  const Vec<uint32_t> stride = splat(static_cast<uint32_t>(range.stride));
  const auto outside = [&](Vec<T> index) {
    return hn::VecFromMask(Tag<T>(), hn::Or(less(index, lowest), less(last, index)));
  };
  for (size_t done = 0; done < count; done += kLanes<int32_t>) {
    Vec<T> faults = outside(load(indices + done));
    Vec<uint32_t> index = as<uint32_t>(load(indices + done));
    if constexpr (sizeof(T) == 8) {
      faults = hn::Or(faults, outside(load(indices + done + 2)));
      index = low_words(load(indices + done), load(indices + done + 2));
    }
    if (HWY_UNLIKELY(any_bit_set(faults))) {
      for (size_t i = done; i < std::min(count, done + kLanes<int32_t>); ++i) {
        if (indices[i] < range.lowest || indices[i] >= range.size) return i;
      }
    }
    index += hn::And(as<uint32_t>(hn::BroadcastSignBit(as<int32_t>(index))), size);
    store(as<int32_t>(index * stride), offsets + done);
  }
  return count;
}

HWY_INLINE std::byte* moved(std::byte* place, const std::byte* offset, size_t size) {
  int32_t elements = 0;
  std::memcpy(&elements, offset, sizeof elements);
  return place + static_cast<ptrdiff_t>(static_cast<size_t>(ptrdiff_t{elements}) * size);
}

/// Wasm has no instruction that gathers or scatters, so single elements move one by one.
template <size_t kSize, class Move>
void by_elements(const IndexedTile tile, Move move) {
  for (size_t row = 0; row < tile.rows; ++row) {
    std::byte* dense = tile.dense.at(row, 0);
    std::byte* indexed = tile.indexed.at(row, 0);
    const std::byte* offset = tile.offsets.at(row, 0);
    for (size_t left = tile.columns; left != 0; --left) {
      move(dense, moved(indexed, offset, kSize));
      dense += tile.dense.column_stride;
      indexed += tile.indexed.column_stride;
      offset += tile.offsets.column_stride;
    }
  }
}

template <class T>
void add_elements(const IndexedTile& tile) {
  by_elements<sizeof(T)>(tile, [](const std::byte* dense, std::byte* indexed) {
    *reinterpret_cast<T*>(indexed) += *reinterpret_cast<const T*>(dense);
  });
}

void add_elements(const IndexedTile& tile, DType dtype) {
  switch (dtype) {
    case DType::kFloat32: return add_elements<float>(tile);
    case DType::kFloat64: return add_elements<double>(tile);
    case DType::kComplex64: return add_elements<std::complex<float>>(tile);
    case DType::kComplex128: return add_elements<std::complex<double>>(tile);
    default:
      with_itemsize<8>(itemsize(dtype),
                       [&](auto size) { add_elements<Word<decltype(size)::value>>(tile); });
  }
}

void by_rows(Transfer kind, const IndexedTile tile, DType dtype) {
  constexpr size_t kLongRowBytes = 1024;
  const size_t size = itemsize(dtype);
  const size_t bytes = tile.columns * size;
  for (size_t row = 0; row < tile.rows; ++row) {
    std::byte* to = tile.dense.at(row, 0);
    std::byte* from = moved(tile.indexed.at(row, 0), tile.offsets.at(row, 0), size);
    if (kind != Transfer::kGather) std::swap(to, from);
    if (kind == Transfer::kScatterAdd) {
      const Source sources[] = {{to, size}, {from, size}};
      op_kernel(Op::kAdd, dtype).run(to, sources, tile.columns);
    } else if (bytes >= kLongRowBytes) {
      std::memcpy(to, from, bytes);
    } else {
      copy_short(to, from, bytes);
    }
  }
}

}  // namespace

size_t indices_to_offsets(int32_t* offsets, const int32_t* indices, size_t count,
                          IndexRange range) {
  return to_offsets(offsets, indices, count, range);
}

size_t indices_to_offsets(int32_t* offsets, const int64_t* indices, size_t count,
                          IndexRange range) {
  return to_offsets(offsets, indices, count, range);
}

void true_positions(int32_t* positions, const bool* values, size_t count) {
  // By four bits: which of them are set.
  static constexpr auto kSetBits = [] {
    std::array<std::array<int32_t, 4>, 16> table{};
    for (size_t bits = 0; bits < 16; ++bits) {
      size_t next = 0;
      for (int32_t bit = 0; bit < 4; ++bit) {
        if ((bits >> bit & 1) != 0) table[bits][next++] = bit;
      }
    }
    return table;
  }();
  for (size_t done = 0; done < count; done += kVectorBytes) {
    const Bytes bytes = load(reinterpret_cast<const uint8_t*>(values + done));
    auto bits = static_cast<uint32_t>(
        hn::BitsFromMask(Tag<uint8_t>(), hn::Ne(bytes, hn::Zero(Tag<uint8_t>()))));
    if (count - done < kVectorBytes) bits &= (1U << (count - done)) - 1;
    if (bits == 0) continue;
    Vec<int32_t> first = splat(static_cast<int32_t>(done));
    for (size_t quarter = 0; quarter < 4; ++quarter, bits >>= 4, first += constant<4>()) {
      store(first + load(kSetBits[bits & 15].data()), positions);
      positions += std::popcount(bits & 15);
    }
  }
}

void transfer(Transfer kind, const IndexedTile& tile, DType dtype) {
  const auto size = static_cast<ptrdiff_t>(itemsize(dtype));
  const bool has_spans = tile.offsets.column_stride == 0 && tile.dense.column_stride == size &&
                         tile.indexed.column_stride == size;
  if (has_spans && (kind != Transfer::kScatterAdd || tile.columns >= 16))
    return by_rows(kind, tile, dtype);
  if (kind == Transfer::kScatterAdd) return add_elements(tile, dtype);
  with_itemsize(itemsize(dtype), [&](auto constant_size) {
    constexpr size_t kSize = decltype(constant_size)::value;
    if (kind == Transfer::kGather) {
      by_elements<kSize>(tile, [](std::byte* dense, const std::byte* indexed) {
        std::memcpy(dense, indexed, kSize);
      });
    } else {
      by_elements<kSize>(tile, [](const std::byte* dense, std::byte* indexed) {
        std::memcpy(indexed, dense, kSize);
      });
    }
  });
}

}  // namespace tensorlane::kernels
