#include "shape/dims.h"

#include <algorithm>

#include "base/checked.h"
#include "base/error.h"
#include "shape/symbols.h"

namespace tensorlane {

void require_rank(size_t rank) {
  if (rank > kMaxRank) range_error({"a tensor has at most ", kMaxRank, " dims, got ", rank});
}

namespace {

[[gnu::noinline]] int64_t count_carefully(const Dims& shape) {
  // Zeros are left out of the check, since an empty tensor's strides must not overflow either.
  double nonzero_product = 1;
  bool empty = false;
  for (const int64_t size : shape) {
    if (size < 0) {
      range_error({"the shape ", shape,
                   is_symbol(size) ? " has a symbolic dim, which this op cannot take"
                                   : " has a negative size"});
    }
    empty |= size == 0;
    nonzero_product *= static_cast<double>(std::max<int64_t>(size, 1));
  }
  if (nonzero_product > kMaxSize) range_error({"the shape ", shape, " has too many elements"});
  return empty ? 0 : static_cast<int64_t>(nonzero_product);
}

}  // namespace

int64_t count_elements(const Dims& shape) {
  // Two factors from 1 to 2^26 have a product in range.
  constexpr uint64_t kSafeFactor = uint64_t{1} << 26;
  uint64_t count = 1;
  for (const int64_t size : shape) {
    if (((count - 1) | (static_cast<uint64_t>(size) - 1)) >= kSafeFactor)
      return count_carefully(shape);
    count *= static_cast<uint64_t>(size);
  }
  return static_cast<int64_t>(count);
}

void check_shape(const Dims& shape) {
  Dims known;
  for (const int64_t size : shape) {
    if (!is_symbol(size)) known.push_back(size);
  }
  count_elements(known);
}

size_t wrap_dim(int64_t dim, size_t rank) {
  const auto count = static_cast<int64_t>(std::max<size_t>(rank, 1));
  if (dim < -count || dim >= count) {
    range_error({"dim ", dim, " is out of range; expected ", -count, " to ", count - 1});
  }
  return static_cast<size_t>(dim < 0 ? dim + count : dim);
}

Dims wrap_dims(const Dims& dims, size_t rank) {
  Dims wrapped;
  for (const int64_t dim : dims) {
    const auto index = static_cast<int64_t>(wrap_dim(dim, rank));
    if (wrapped.contains(index)) range_error({"dim ", index, " appears twice in ", dims});
    wrapped.push_back(index);
  }
  return wrapped;
}

int64_t wrap_index(int64_t index, int64_t size, size_t dim) {
  if (is_symbol(size)) return 0;
  if (index < -size || index >= size) {
    range_error({"index ", index, " is out of range for dim ", dim, " of size ", size});
  }
  return index < 0 ? index + size : index;
}

Dims broadcast_shapes(const Dims& a, const Dims& b) {
  const Dims& shorter = a.size() < b.size() ? a : b;
  Dims result = a.size() < b.size() ? b : a;
  const size_t leading = result.size() - shorter.size();
  for (size_t i = 0; i < shorter.size(); ++i) {
    int64_t& size = result[leading + i];
    const int64_t other = shorter[i];
    if (other == 1 || other == size) continue;
    if (size != 1 && !may_be_equal(size, other)) range_error({"cannot broadcast ", a, " with ", b});
    // A symbol that meets a number is that number or 1, and one that meets another is either.
    if (size == 1 || is_symbol(size)) size = size != 1 && is_symbol(other) ? kUnknownSize : other;
  }
  return result;
}

Dims resolve_shape(const Dims& shape, int64_t numel) {
  Dims resolved = shape;
  int64_t* inferred = nullptr;
  for (int64_t& size : resolved) {
    if (size != -1) continue;
    if (inferred != nullptr) range_error({"only one size may be -1, got ", shape});
    inferred = &size;
    size = 1;
  }
  const int64_t known = count_elements(resolved);
  const bool fits = inferred != nullptr ? known != 0 && numel % known == 0 : known == numel;
  if (!fits) range_error({"the shape ", shape, " does not fit ", numel, " elements"});
  if (inferred != nullptr) *inferred = numel / known;
  return resolved;
}

void append_text(std::string& text, const Dims& dims) {
  text += "[";
  for (size_t i = 0; i < dims.size(); ++i) {
    text += i == 0 ? "" : ", ";
    is_symbol(dims[i]) ? append_text(text, name_of_symbol(dims[i]).value_or("?"))
                       : append_text(text, dims[i]);
  }
  text += "]";
}

}  // namespace tensorlane
