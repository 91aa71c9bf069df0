#include "bindings/dtype_rules.h"

#include <algorithm>

#include "base/text.h"
#include "schema/op.h"

namespace tensorlane::bindings {
namespace {

// These touch elements only through `write_elements`, if at all.
constexpr std::string_view kTakeAnyDType =
    " reshape view permute transpose squeeze unsqueeze expand broadcastTo flatten unflatten movedim"
    " narrow select diagonal unfold split chunk unbind meshgrid #T #mT sharesMemory"
    " contiguous isContiguous clone copy_ fill_"
    " zeros ones empty full zerosLike onesLike emptyLike fullLike eye arange linspace"
    " dtype promoteTypes resultType finfo iinfo #dtype #is #scalarDType #shape"
    " #registerDType #reinterpret #broadcast"
    " #readable #requireLendable #allocate #normalizeBools #requireFits"
    " #npyHeader #savesInFortranOrder #safetensorsName #requireLoadable #allocateStored"
    " #decodeStored #crc32 ";

constexpr std::string_view kFollowInput =
    " get set gather scatter indexSelect maskedSelect maskedFill flip roll repeat ";
constexpr std::string_view kJoin = " cat stack where ";

// Beside the rows of the op table.
constexpr std::string_view kNeedOrder =
    " sort argsort msort topk median searchsorted unique amax amin max min argmax argmin"
    " maximumN minimumN ";
constexpr std::string_view kNeedEquality = " equal all any countNonzero nonzero tril triu ";
constexpr std::string_view kDescribe =
    " argsort argmax argmin searchsorted all any countNonzero nonzero bincount multinomial isclose"
    " allclose equal logicalAnd logicalOr logicalXor logicalNot nn.functional.oneHot ";

constexpr std::string_view kTakeStringsToo = " eq ne equal add addN ";

}  // namespace

bool is_listed(std::string_view list, std::string_view name) {
  if (name.empty()) return false;
  for (size_t at = 0; (at = list.find(name, at + 1)) != std::string_view::npos;) {
    if (list[at - 1] == ' ' && list[at + name.size()] == ' ') return true;
  }
  return false;
}

bool takes_any_dtype(std::string_view function) { return is_listed(kTakeAnyDType, function); }

DTypeRule::DTypeRule(std::string_view function) : name(function) {
  if (name.starts_with('#')) name.remove_prefix(1);
  if (name.ends_with('_')) name.remove_suffix(1);
  moves = is_listed(kFollowInput, name) || is_listed(kJoin, name);
  follows_input = is_listed(kFollowInput, name) || name == "scatterAdd";
  describes = is_listed(kDescribe, name);

  if (const OpInfo* row = std::ranges::find(kOps, name, &OpInfo::name); row != std::end(kOps)) {
    if (row->operating != OperatingRule::kFloatValued) type_class = row->type_class;
    describes |= row->result == ResultRule::kBool;
  } else if (is_listed(kNeedOrder, name)) {
    type_class = TypeClass::kOrd;
  } else if (is_listed(kNeedEquality, name)) {
    type_class = TypeClass::kEq;
  } else if (name == "addN") {
    type_class = TypeClass::kAddable;
  }
  takes_strings = moves || type_class == TypeClass::kOrd || is_listed(kTakeStringsToo, name);
}

bool DTypeRule::admits(DType dtype) const {
  return dtype == DType::kString ? takes_strings : moves || is(dtype, type_class);
}

}  // namespace tensorlane::bindings
