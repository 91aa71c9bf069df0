// An array as a file holds it, and the way from its bytes to a tensor.
#pragma once

#include <cstdint>

#include "tensor/tensor.h"

namespace tensorlane::io {

struct StoredArray {
  DType dtype = DType::kUint8;
  Dims shape;
  bool fortran_order = false;
  bool big_endian = false;
  /// A string is `text_width` characters of `character_size` bytes each, padded with zeros.
  int64_t text_width = 0;
  int64_t character_size = 0;
};

/// The size of the elements in a file. Throws on a negative or absurd shape.
int64_t stored_bytes(const StoredArray& array);

/// Throws if no cpu tensor could hold the array, so that a load can stop before it reads any of it.
void require_loadable(const StoredArray& array);

/// A tensor whose memory is to be filled with the stored bytes, in their order.
Tensor allocate_stored(const StoredArray& array);

/// Turns the stored bytes in a newly allocated tensor into valid elements.
void decode_stored(const Tensor& filled, bool big_endian);

}  // namespace tensorlane::io
