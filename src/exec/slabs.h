// Work along one dim of a contiguous tensor.
#pragma once

#include <algorithm>
#include <cstddef>

#include "base/checked.h"
#include "exec/parallel.h"
#include "shape/dims.h"

namespace tensorlane {

/// A shape seen as [outer, length, inner], where `length` is the size of one dim.
struct Slabs {
  /// The shape must not be empty. A 0-d one has a dim of size 1.
  Slabs(const Dims& shape, size_t dim) {
    for (size_t i = 0; i < shape.size(); ++i) {
      (i < dim ? outer : i == dim ? length : inner) *= static_cast<size_t>(shape[i]);
    }
  }

  /// Whole slabs, or some columns of one. `first` counts elements and `line` counts results.
  struct Part {
    size_t first;
    size_t line;
    size_t slabs;
    size_t columns;
  };

  /// Calls `work(part)` in tasks, for parts of at most `max_columns` that together cover the
  /// tensor.
  template <class Work>
  void for_each_part(size_t max_columns, bool is_costly, const Work& work) const {
    const size_t strips = divide_rounding_up(inner, max_columns);
    const size_t together =
        strips > 1 ? 1 : std::max<size_t>(task_elements(is_costly) / (length * inner), 1);
    parallel_for(divide_rounding_up(outer, together) * strips, [&](size_t task) {
      const size_t slab = task / strips * together;
      const size_t column = task % strips * max_columns;
      work(Part{slab * length * inner + column, slab * inner + column,
                std::min(together, outer - slab), std::min(max_columns, inner - column)});
    });
  }

  size_t outer = 1;
  size_t length = 1;
  size_t inner = 1;
};

}  // namespace tensorlane
