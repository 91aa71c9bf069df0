// Products of a matrix with a few vectors, which read the matrix once and where it lies.
#include <algorithm>
#include <array>

#include "kernels/convert.h"
#include "kernels/dots.h"
#include "kernels/fold.h"
#include "kernels/functors/arithmetic.h"
#include "kernels/gemm.h"
#include "kernels/kernel.h"

namespace tensorlane::kernels {
namespace {

constexpr size_t kMaxVectors = 3;
constexpr size_t kBlock = kMaxDotLength;

/// `out += sum of rows[k] * vector[k]`, in whole octets.
template <class From, class T>
void add_multiples(std::byte* out, const Rows& given, const std::byte* vector) {
  const Rows rows = given;
  const auto add_rows = [&](size_t first, auto count) TENSORLANE_INLINE_LAMBDA {
    std::array<Vec<T>, count> factors;
    for (size_t i = 0; i < count; ++i)
      factors[i] = splat(reinterpret_cast<const T*>(vector)[first + i]);
    HWY_UNROLL(1)
    for (size_t column = 0; column < rows.length; column += kOctet) {
      Octet<T> sums = read_octet<T>(out + column * sizeof(T));
      HWY_UNROLL(4)
      for (size_t i = 0; i < count; ++i) {
        const Octet<T> values = read_octet<From>(rows.row(first + i) + column * sizeof(From));
        for (size_t j = 0; j < sums.size(); ++j) sums[j] += values[j] * factors[i];
      }
      write_octet<T>(sums, out + column * sizeof(T));
    }
  };
  size_t first = 0;
  for (; first + 4 <= rows.count; first += 4) add_rows(first, SizeConstant<4>());
  for (; first < rows.count; ++first) add_rows(first, SizeConstant<1>());
}

struct VectorKernels {
  void (*dots)(std::byte*, const Rows&, const std::byte*);
  void (*multiples)(std::byte*, const Rows&, const std::byte*);
};

template <class From, class T = LaneOf<From>>
constexpr VectorKernels kKernels = {add_dots<functors::Mul, From, T>, add_multiples<From, T>};

const VectorKernels& kernels_for(DType dtype) {
  switch (dtype) {
    case DType::kFloat16: return kKernels<Float16>;
    case DType::kBfloat16: return kKernels<Bfloat16>;
    case DType::kFloat32: return kKernels<float>;
    default: return kKernels<double>;
  }
}

/// The product as `results[i] = matrix . vectors[i]`, with the vectors and results as rows.
struct Arrangement {
  explicit Arrangement(const Product& product) {
    const auto size = static_cast<ptrdiff_t>(itemsize(product.dtype));
    const bool b_is_vectors = product.columns <= product.rows;
    matrix = b_is_vectors ? product.a : product.b.transposed();
    vectors = b_is_vectors ? product.b.transposed() : product.a;
    results = {product.c, b_is_vectors ? size : product.c_stride,
               b_is_vectors ? product.c_stride : size};
    count = std::min(product.rows, product.columns);
    length = std::max(product.rows, product.columns);
  }

  bool has_span_rows() const { return matrix.has_span_rows(); }
  bool has_span_columns() const { return matrix.transposed().has_span_rows(); }

  Matrix matrix;
  Matrix vectors;
  TargetPlane results;
  size_t count;
  size_t length;  // Of each result.
};

/// Adds the products of `length` rows of the matrix, for `depth` of their elements.
void add_block(const Arrangement& plan, DType dtype, const Matrix& matrix, std::byte* sums,
               size_t length, const std::byte* vector, size_t depth) {
  const VectorKernels& kernels = kernels_for(matrix.dtype);
  if (!plan.has_span_rows())
    return kernels.multiples(sums, {matrix.plane.data, matrix.plane.column_stride, depth, length},
                             vector);
  const size_t whole = depth / kOctet * kOctet;
  kernels.dots(sums, {matrix.plane.data, matrix.plane.row_stride, length, whole}, vector);
  if (whole == depth) return;

  // The last few columns are transposed, and added as rows.
  const size_t size = itemsize(matrix.dtype);
  alignas(kStepBytes) std::byte columns[kOctet * kBlock * sizeof(double) + kStepBytes];
  const auto pitch = static_cast<ptrdiff_t>(length * size);
  copy_plane({columns, pitch, static_cast<ptrdiff_t>(size)},
             matrix.from(0, whole).transposed().plane, depth - whole, length, size);
  kernels.multiples(sums, {columns, pitch, depth - whole, length},
                    vector + whole * itemsize(dtype));
}

}  // namespace

bool suits_vectors(const Product& product) {
  const Arrangement plan(product);
  const bool has_kernel =
      kind(product.dtype) == Kind::kFloat && compute_dtype(plan.matrix.dtype) == product.dtype;
  if (plan.count > kMaxVectors || !has_kernel) return false;
  return plan.has_span_rows() ? product.depth >= 16 : plan.has_span_columns() && plan.length >= 16;
}

void multiply_by_vectors(const Product& product) {
  const Arrangement plan(product);
  const size_t size = itemsize(product.dtype);
  const size_t vector_size = itemsize(plan.vectors.dtype);
  constexpr size_t kBytes = kBlock * sizeof(double) + kStepBytes;
  alignas(kStepBytes) std::byte sums[kMaxVectors][kBytes];
  alignas(kStepBytes) std::byte raw[kBytes];
  alignas(kStepBytes) std::byte vector[kBytes];
  // Several vectors meet a part of the matrix while it is in the L2 cache.
  const size_t most_rows = plan.count > 1 && plan.has_span_rows() ? 64 : kBlock;
  const size_t most_depth = plan.count > 1 && !plan.has_span_rows() ? 64 : kBlock;
  const TargetPlane all_sums = {sums[0], kBytes, static_cast<ptrdiff_t>(size)};

  for (size_t first = 0; first < plan.length; first += most_rows) {
    const size_t length = std::min(most_rows, plan.length - first);
    const TargetPlane results = plan.results.from(0, first);
    for (size_t i = 0; i < plan.count; ++i) std::memset(sums[i], 0, length * size + kStepBytes);
    if (product.accumulates)
      copy_plane(all_sums, {results.data, results.row_stride, results.column_stride}, plan.count,
                 length, size);
    for (size_t k = 0; k < product.depth; k += most_depth) {
      const size_t depth = std::min(most_depth, product.depth - k);
      for (size_t i = 0; i < plan.count; ++i) {
        copy_plane({raw, 0, static_cast<ptrdiff_t>(vector_size)}, plan.vectors.plane.from(i, k), 1,
                   depth, vector_size);
        const Source source = {raw, vector_size};
        cast_kernel(plan.vectors.dtype, product.dtype).run_padded(vector, &source, depth);
        add_block(plan, product.dtype, plan.matrix.from(first, k), sums[i], length, vector, depth);
      }
    }
    copy_plane(results, {sums[0], kBytes, static_cast<ptrdiff_t>(size)}, plan.count, length, size);
  }
}

}  // namespace tensorlane::kernels
