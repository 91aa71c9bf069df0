// What the functions of `nn` ask of their tensors, and the formats in which they work.
#pragma once

#include <initializer_list>
#include <string_view>

#include "tensor/tensor.h"

namespace tensorlane::nn {

struct Placement {
  DType dtype;
  Device device;

  /// The dtype in which the result is computed.
  DType working() const { return compute_dtype(dtype); }
};

/// The promoted dtype, which must be a float, and the common device. Only the first tensor must
/// be there.
Placement place(std::initializer_list<const Tensor*> tensors);

/// Throws if the tensor is there and has another shape.
void require_shape(std::string_view name, const Tensor* tensor, const Dims& shape);

/// One value for each of `count` dims, from that many or from one. None may be below `least`.
Dims per_dim(std::string_view name, const Dims& values, size_t count, int64_t least);

/// Images as [N, C, H, W], from that or from [C, H, W]. Only N may be 0.
Tensor as_batch(const Tensor& images);

/// Undoes `as_batch` on a result for `input`.
Tensor batched_like(const Tensor& result, const Tensor& input);

/// Whether the tensor has 4 or 5 dims, and its channels lie closer together than its pixels.
bool has_channels_last(const Tensor& tensor);

Tensor allocate_images(const Dims& shape, Placement placement, bool channels_last);

/// Throws unless a result and its draft in the `working` dtype both fit in memory. A call of
/// several passes asks first, so that it is not refused after most of its work.
void require_room(const Dims& shape, DType dtype, DType working);

/// A tensor without gaps in that format and dtype, which is a copy only if it must be.
Tensor dense_images(const Tensor& images, DType dtype, bool channels_last);

/// The bytes between neighbours along a dim of a tensor with data.
ptrdiff_t byte_stride(const Tensor& tensor, size_t dim);

/// The size of a dim of a tensor with data.
inline size_t size_of(const Tensor& tensor, size_t dim) {
  return static_cast<size_t>(tensor.shape()[dim]);
}

/// How a window slides along one dim.
struct Sliding {
  int64_t kernel;
  int64_t stride;
  int64_t dilation;
  int64_t before;  // The padding.
  int64_t after;

  int64_t reach() const;

  /// The number of windows on an input of this size. Throws if there are none.
  int64_t count(int64_t size, bool ceil_mode = false) const;
};

}  // namespace tensorlane::nn
