#include "io/stored_array.h"

#include <algorithm>

#include "base/checked.h"
#include "exec/parallel.h"
#include "kernels/byte_swap.h"
#include "ops/creation.h"
#include "ops/views.h"

namespace tensorlane::io {
namespace {

constexpr size_t kSwapTaskBytes = size_t{1} << 19;

}  // namespace

int64_t stored_bytes(const StoredArray& array) {
  const int64_t size = array.dtype == DType::kString
                           ? checked_multiply(array.text_width, array.character_size)
                           : static_cast<int64_t>(itemsize(array.dtype));
  return checked_multiply(count_elements(array.shape), size);
}

void require_loadable(const StoredArray& array) {
  const bool is_addressable = static_cast<uint64_t>(stored_bytes(array)) <= SIZE_MAX;
  if (is_addressable && count_elements(array.shape) <= kMaxCpuElements) return;
  range_error({array.dtype, " of the shape ", array.shape, " is too large: a tensor has at most ",
               kMaxCpuElements, " elements", sizeof(size_t) == 4 ? " and 4 GiB" : ""});
}

Tensor allocate_stored(const StoredArray& array) {
  if (!array.fortran_order) return Tensor::allocate(array.shape, {array.dtype});
  Dims reversed = array.shape;
  std::reverse(reversed.begin(), reversed.end());
  return reverse_dims(Tensor::allocate(reversed, {array.dtype}));
}

void decode_stored(const Tensor& filled, bool big_endian) {
  normalize_bools(filled);
  const size_t word_size = itemsize(real_dtype(info(filled.dtype()).storage));
  if (!big_endian || word_size == 1) return;
  std::byte* const data = filled.mutable_data();
  const auto bytes = static_cast<size_t>(filled.nbytes());
  parallel_ranges(bytes, kSwapTaskBytes, [&](size_t start, size_t length) {
    kernels::swap_bytes(data + start, length, word_size);
  });
}

}  // namespace tensorlane::io
