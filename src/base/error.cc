#include "base/error.h"

namespace tensorlane {

void type_error(TextPieces message) { throw Error(ErrorKind::kType, join(message)); }

void range_error(TextPieces message) { throw Error(ErrorKind::kRange, join(message)); }

void state_error(TextPieces message) { throw Error(ErrorKind::kState, join(message)); }

}  // namespace tensorlane
