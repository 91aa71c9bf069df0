#include "exec/product_pass.h"

#include <algorithm>

#include "base/checked.h"
#include "exec/loop_nest.h"
#include "exec/parallel.h"

namespace tensorlane {
namespace {

using kernels::Product;

/// The multiply-adds that make a task.
constexpr uint64_t kTaskWork = uint64_t{1} << 19;

/// Integers that wrap have the same bits whether or not they are signed.
DType unsigned_twin(DType dtype) {
  if (dtype == DType::kInt32) return DType::kUint32;
  return dtype == DType::kInt64 ? DType::kUint64 : dtype;
}

kernels::Matrix matrix_of(const Tensor& tensor, DType product) {
  const auto bytes = [&](size_t back) {
    return static_cast<ptrdiff_t>(tensor.strides()[tensor.rank() - back] *
                                  static_cast<int64_t>(itemsize(tensor.dtype())));
  };
  return {{nullptr, bytes(2), bytes(1)},
          unsigned_twin(tensor.dtype()) == product ? product : tensor.dtype()};
}

Layout batch_of(const Tensor& tensor) {
  Layout layout = tensor.layout();
  for (int i = 0; i < 2; ++i) layout.erase_dim(layout.rank() - 1);
  return layout;
}

struct Block {
  size_t rows;
  size_t columns;
};

/// Compared with one in the packed kernel.
uint64_t multiply_add_cost(const Product& product) {
  return kernels::suits_vectors(product) || kernels::suits_registers(product) ? 4 : 1;
}

/// Halves a product until there are tasks enough to share out. Each cut of the rows makes B be
/// packed once more, so columns are cut first, while they stay wide enough to be worth reading A.
Block choose_block(const Product& product, size_t batches) {
  const bool by_vectors = kernels::suits_vectors(product);
  const uint64_t cost = multiply_add_cost(product);
  const bool is_packed = cost == 1;
  const size_t enough_tasks = is_packed ? 8 : 16;
  constexpr size_t kTwoParts = 384;
  const size_t least_columns = by_vectors && product.b.has_span_rows() ? kTwoLongSpans : kTwoParts;
  const size_t least_rows = by_vectors && !product.a.has_span_rows() ? kTwoLongSpans : kTwoParts;
  Block block = {product.rows, product.columns};
  for (size_t tasks = batches; tasks < enough_tasks; tasks *= 2) {
    if (uint64_t{block.rows} * block.columns * product.depth * cost < 2 * kTaskWork) break;
    // A second task gains enough to make up for narrower blocks.
    const size_t leeway = tasks == 1 && !by_vectors ? 3 : 1;
    if (block.columns * leeway >= least_columns) {
      block.columns = round_up<size_t>(block.columns / 2, 16);
    } else if (block.rows * leeway >= least_rows) {
      block.rows = round_up<size_t>(block.rows / 2, 16);
    }
  }
  return block;
}

/// Shares out one long loop of tiny products.
void multiply_in_runs(Product first, const kernels::Batch& all, const Strided* operands) {
  const size_t together = divide_rounding_up(kTaskElements / 2, first.rows * first.columns);
  parallel_ranges(all.count, together, [&](size_t start, size_t count) {
    const auto done = static_cast<ptrdiff_t>(start);
    Product product = first;
    product.a.plane.data = operands[0].data + done * all.a_stride;
    product.b.plane.data = operands[1].data + done * all.b_stride;
    product.c = operands[2].data + done * all.c_stride;
    kernels::Batch some = all;
    some.count = count;
    kernels::multiply_in_registers(product, some);
  });
}

}  // namespace

DType product_dtype(DType dtype) {
  if (kind(dtype) == Kind::kFloat) return compute_dtype(dtype);
  return itemsize(dtype) == 8 ? DType::kUint64 : DType::kUint32;
}

void multiply(const Product& product) {
  if (kernels::suits_registers(product)) return kernels::multiply_in_registers(product);
  kernels::suits_vectors(product) ? kernels::multiply_by_vectors(product)
                                  : kernels::multiply_packed(product);
}

void run_product_pass(const Tensor& a, const Tensor& b, const Tensor& c, bool accumulates) {
  const DType dtype = unsigned_twin(c.dtype());
  const auto columns = static_cast<size_t>(c.shape().back());
  Product whole = {matrix_of(a, dtype),
                   matrix_of(b, dtype),
                   nullptr,
                   static_cast<ptrdiff_t>(columns * itemsize(dtype)),
                   dtype,
                   static_cast<size_t>(c.shape()[c.rank() - 2]),
                   static_cast<size_t>(a.shape().back()),
                   columns,
                   accumulates};
  const Layout layouts[] = {batch_of(a), batch_of(b), batch_of(c)};
  // The inputs are never written through these pointers.
  const Strided operands[] = {{const_cast<std::byte*>(a.data()), &layouts[0], itemsize(a.dtype())},
                              {const_cast<std::byte*>(b.data()), &layouts[1], itemsize(b.dtype())},
                              {c.mutable_data(), &layouts[2], itemsize(dtype)}};
  LoopNest loops = plan_loops(layouts[2].shape, operands, 0);

  // Matrices that follow one another and meet the same B are one taller matrix.
  if (!loops.empty() && loops[0].strides[1] == 0) {
    ptrdiff_t& row_stride = whole.a.plane.row_stride;
    if (whole.rows == 1) row_stride = loops[0].strides[0];
    if (loops[0].strides[0] == row_stride * static_cast<int64_t>(whole.rows)) {
      whole.rows *= loops[0].size;
      loops.erase(0);
    }
  }

  // Tiny products are too quick to dispatch one by one, so their kernel takes a whole loop.
  kernels::Batch run;
  if (!loops.empty() && kernels::suits_registers(whole)) {
    const auto stride = [&](size_t i) { return static_cast<ptrdiff_t>(loops[0].strides[i]); };
    run = {static_cast<size_t>(loops[0].size), stride(0), stride(1), stride(2)};
    loops.erase(0);
  }

  if (loops.empty() && run.count > 1) return multiply_in_runs(whole, run, operands);

  const size_t batches = count_iterations(loops);
  const Block block = choose_block(whole, batches);
  const size_t across = divide_rounding_up(whole.columns, block.columns);
  const size_t blocks = across * divide_rounding_up(whole.rows, block.rows);
  const uint64_t work =
      uint64_t{whole.rows} * whole.columns * whole.depth * run.count * multiply_add_cost(whole) +
      1024;
  const auto together = static_cast<size_t>(divide_rounding_up(kTaskWork, work));
  parallel_for(divide_rounding_up(batches, together) * blocks, [&](size_t task) {
    const size_t first = task / blocks * together;
    Odometer odometer(loops, operands, first);
    for (size_t left = std::min(together, batches - first); left != 0; --left, odometer.advance()) {
      Product product = whole;
      product.a.plane.data = odometer.pointers()[0];
      product.b.plane.data = odometer.pointers()[1];
      product.c = odometer.pointers()[2];
      const size_t index = task % blocks;
      product = product.block(index / across * block.rows, index % across * block.columns,
                              block.rows, block.columns);
      run.count > 1 ? kernels::multiply_in_registers(product, run) : multiply(product);
    }
  });
}

}  // namespace tensorlane
