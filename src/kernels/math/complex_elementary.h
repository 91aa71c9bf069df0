// The elementary functions of complex128. On a branch cut, the sign of the zero picks the side.
// Errors are small relative to the modulus of the result, not to each part.
#pragma once

#include "kernels/simd.h"

namespace tensorlane::kernels::math {

using ComplexPair = ComplexVec<double>;

ComplexPair sqrt(ComplexPair z);
ComplexPair reciprocal(ComplexPair z);
ComplexPair exp2(ComplexPair z);
ComplexPair expm1(ComplexPair z);
ComplexPair sinh(ComplexPair z);
ComplexPair cosh(ComplexPair z);
ComplexPair tanh(ComplexPair z);
ComplexPair sin(ComplexPair z);
ComplexPair cos(ComplexPair z);
ComplexPair tan(ComplexPair z);
ComplexPair asin(ComplexPair z);
ComplexPair acos(ComplexPair z);
ComplexPair atan(ComplexPair z);
ComplexPair asinh(ComplexPair z);
ComplexPair acosh(ComplexPair z);
ComplexPair atanh(ComplexPair z);
ComplexPair sigmoid(ComplexPair z);

}  // namespace tensorlane::kernels::math
