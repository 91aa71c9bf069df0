#include "types/norm_order.h"

#include <cmath>

#include "base/error.h"

namespace tensorlane {

NormOrder::NormOrder(double power) : kind_(Kind::kPower), power_(power) {
  if (std::isnan(power)) range_error({"the order cannot be NaN"});
  if (std::isinf(power)) kind_ = power > 0 ? Kind::kInfinity : Kind::kNegativeInfinity;
}

NormOrder NormOrder::parse(std::string_view text) {
  if (text == "fro") return frobenius();
  if (text == "nuc") return nuclear();
  range_error({R"(the order must be "fro", "nuc" or a number, got ")", text, "\""});
}

bool NormOrder::fits_matrices() const {
  return kind_ != Kind::kPower || std::abs(power_) == 1 || std::abs(power_) == 2;
}

void append_text(std::string& text, const NormOrder& order) {
  switch (order.kind()) {
    case NormOrder::Kind::kUnordered: text += "none"; break;
    case NormOrder::Kind::kFrobenius: text += R"("fro")"; break;
    case NormOrder::Kind::kNuclear: text += R"("nuc")"; break;
    default: append_text(text, order.power());
  }
}

}  // namespace tensorlane
