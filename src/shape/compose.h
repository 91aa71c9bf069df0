#pragma once

#include "shape/layout.h"

namespace tensorlane {

/// An elementwise op writes the dense layout `produced` from `operand`, which broadcasts to it.
/// Given a view of the op's result, this finds the view of the operand from which those elements
/// come. It returns false if no strides describe it.
bool compose_layouts(const Layout& view, const Layout& produced, const Layout& operand,
                     Layout& composed);

}  // namespace tensorlane
