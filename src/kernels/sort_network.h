// A bitonic sorting network on 32-bit words.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::kernels {

/// Sorts a table of four columns, whose number of rows is a power of two and at least 8. The result
/// runs down the first column, then down the second, and so on. That way, all but three of the
/// network's stages compare whole rows, with no shuffle. The words after the first `used` must all
/// be the largest.
void sort_by_network(uint32_t* table, size_t rows, size_t used);

}  // namespace tensorlane::kernels
