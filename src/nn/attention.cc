// A task takes a block of one head's queries, whose scores are all that it stores.
#include "nn/attention.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/checked.h"
#include "exec/copy.h"
#include "exec/product_pass.h"
#include "kernels/kernel.h"
#include "kernels/softmax.h"
#include "nn/operands.h"
#include "nn/scratch.h"
#include "ops/creation.h"
#include "ops/elementwise.h"
#include "ops/to.h"
#include "ops/views.h"
#include "schema/matmul.h"
#include "shape/symbols.h"

namespace tensorlane::nn {
namespace {

constexpr size_t kBlockQueries = 128;
constexpr size_t kCausalQueries = 64;  // Smaller blocks skip more of the masked scores.
constexpr size_t kMostScores = size_t{1} << 19;
constexpr double kMasked = -std::numeric_limits<double>::infinity();

struct AttentionShape {
  AttentionShape(const Dims& query, Dims key, Dims value, const Attending& how) {
    if (query.size() < 2 || key.size() < 2 || value.size() < 2 ||
        !may_be_equal(query.back(), key.back()) ||
        !may_be_equal(key[key.size() - 2], value[value.size() - 2])) {
      range_error({"expected a query [..., L, E], a key [..., S, E] and a value [..., S, V], got ",
                   query, ", ", key, " and ", value});
    }
    for (Dims* shared : {&key, &value}) {
      if (!how.groups_queries || query.size() < 3 || shared->size() < 3) continue;
      const int64_t heads = query[query.size() - 3];
      int64_t& own = (*shared)[shared->size() - 3];
      if (own == 0 || (!is_symbol(heads) && !is_symbol(own) && heads % own != 0))
        range_error({"cannot share ", own, " heads evenly among ", heads, " heads of queries"});
      own = heads;
    }
    std::swap(key[key.size() - 2], key.back());
    scores = MatmulShape(query, key).result;
    result = MatmulShape(scores, value).result;
    if (how.mask != nullptr && !may_be_equal(broadcast_shapes(scores, how.mask->shape()), scores))
      range_error({"a mask of the shape ", how.mask->shape(), " does not fit the scores ", scores});
  }

  Dims scores;
  Dims result;
};

/// The matrices of a tensor, one for each of the result's. Several of those may share one.
class Heads {
 public:
  Heads(const Tensor& tensor, const Dims& result)
      : tensor_(tensor), result_(result), data_(tensor.data()) {}

  kernels::Matrix operator[](size_t head) const {
    const size_t rank = tensor_.rank();
    const std::byte* data = data_;
    for (size_t back = 3; back <= rank; ++back) {
      const auto count = static_cast<size_t>(result_[result_.size() - back]);
      const size_t own = head % count / (count / size_of(tensor_, rank - back));
      data = kernels::SourcePlane{data, byte_stride(tensor_, rank - back), 0}.at(own, 0);
      head /= count;
    }
    return {{data, byte_stride(tensor_, rank - 2), byte_stride(tensor_, rank - 1)},
            tensor_.dtype()};
  }

 private:
  const Tensor& tensor_;
  const Dims& result_;
  const std::byte* data_;
};

/// What is added to the scores, with a row for each query and a column for each key.
Tensor additive_mask(const Tensor* mask, const Dims& scores, DType dtype) {
  Tensor zero = scalar_as(0, {dtype});
  if (mask == nullptr) return view(zero, {1, 1});
  const Tensor distinct = without_repeats(*mask);
  const Tensor addends =
      mask->dtype() == DType::kBool ? where(distinct, zero, kMasked) : cast(distinct, dtype);
  Layout layout = {scores, {}, addends.layout().offset};
  for (size_t dim = 0; dim < scores.size(); ++dim) {
    layout.strides.push_back(addends.layout().broadcast_stride(dim, scores.size()));
    // A size of 1 serves as well where the stride is 0, and the scores may outnumber any tensor.
    if (layout.strides[dim] == 0) layout.shape[dim] = 1;
  }
  return addends.with_layout(layout);
}

void attend(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& mask,
            const Tensor& result, const Attending& how) {
  const DType dtype = result.dtype();
  const size_t size = itemsize(dtype);
  const auto item = static_cast<ptrdiff_t>(size);
  const size_t length = size_of(result, result.rank() - 2);
  const size_t width = size_of(result, result.rank() - 1);
  const size_t depth = size_of(query, query.rank() - 1);
  const size_t all_keys = size_of(key, key.rank() - 2);
  const size_t together = std::clamp<size_t>(
      kMostScores / all_keys, 1, std::min(length, how.is_causal ? kCausalQueries : kBlockQueries));
  const size_t blocks = divide_rounding_up(length, together);
  const Heads queries(query, result.shape());
  const Heads keys(key, result.shape());
  const Heads values(value, result.shape());
  const Heads masks(mask, result.shape());
  const Tensor lowest = scalar_as(kMasked, {dtype});
  const std::byte* const masked = lowest.data();
  const kernels::TargetPlane results = {result.mutable_data(), item * static_cast<ptrdiff_t>(width),
                                        item};

  const auto run = [&](size_t task, std::byte* scratch) {
    const size_t head = task / blocks;
    const size_t first = task % blocks * together;
    const size_t rows = std::min(together, length - first);
    const size_t columns = how.is_causal ? std::min(all_keys, first + rows) : all_keys;
    const kernels::TargetPlane scores = {scratch, item * static_cast<ptrdiff_t>(columns), item};
    const bool has_mask = how.mask != nullptr;
    if (has_mask)
      kernels::copy_plane(scores, masks[head].from(first, 0).plane, rows, columns, size);
    multiply({queries[head].from(first, 0), keys[head].transposed(), scratch, scores.row_stride,
              dtype, rows, depth, columns, has_mask});
    for (size_t seen = first + 1; how.is_causal && seen < columns; ++seen) {
      kernels::copy_plane(scores.from(seen - 1 - first, seen), {masked, 0, 0}, 1, columns - seen,
                          size);
    }

    const kernels::Rows lines = {scratch, scores.row_stride, rows, columns};
    alignas(kernels::kStepBytes)
        std::byte largest[kBlockQueries * sizeof(double) + kernels::kStepBytes];
    if (has_mask) kernels::fold_kernel(kernels::Fold::kMax, dtype).along(largest, lines);
    kernels::softmax_along(kernels::SoftmaxKind::kPlain, dtype, scratch, lines);
    for (size_t row = 0; has_mask && row < rows; ++row) {
      if (std::memcmp(largest + row * size, masked, size) == 0)
        std::memset(scores.at(row, 0), 0, columns * size);
    }
    multiply({{{scratch, scores.row_stride, item}, dtype},
              values[head],
              results.at(head * length + first, 0),
              results.row_stride,
              dtype,
              rows,
              columns,
              width});
  };
  parallel_with_scratch(static_cast<size_t>(result.numel()) / (length * width) * blocks,
                        static_cast<int64_t>(together * all_keys) * item,
                        2 * static_cast<double>(result.numel()) * static_cast<double>(all_keys),
                        run);
}

}  // namespace

Tensor scaled_dot_product_attention(const Tensor& query, const Tensor& key, const Tensor& value,
                                    const Attending& how) {
  const AttentionShape shape(query.shape(), key.shape(), value.shape(), how);
  const Placement placement = place({&query, &key, &value});
  if (how.mask != nullptr) {
    common_device(query, *how.mask);
    if (how.mask->dtype() != DType::kBool && kind(how.mask->dtype()) != Kind::kFloat)
      type_error({"attnMask must be bool or float, got ", how.mask->dtype()});
  }
  if (query.shape().back() == 0) range_error({"the queries have no features: ", query.shape()});
  if (!query.has_data() || !key.has_data() || !value.has_data())
    return zeros(shape.result, {placement.dtype, placement.device});

  const DType dtype = placement.working();
  const double scale = how.scale.value_or(1 / std::sqrt(static_cast<double>(query.shape().back())));
  const Tensor result = Tensor::allocate(shape.result, {dtype});
  attend(mul(cast(query, dtype), scale), key, value, additive_mask(how.mask, shape.scores, dtype),
         result, how);
  return cast(result, placement.dtype);
}

}  // namespace tensorlane::nn
