#include "shape/symbols.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/error.h"

namespace tensorlane {
namespace {

/// A float64 holds every fourth integer of this magnitude, and JavaScript sees sizes as those.
constexpr int64_t kSpacing = 4;
constexpr size_t kMaxSymbols = 1 << 14;

std::vector<std::string> names;

/// A product of sizes.
struct Monomial {
  explicit Monomial(const Dims& sizes) {
    Dims numbers;
    for (const int64_t size : sizes) {
      if (size != -1) (is_symbol(size) ? symbols : numbers).push_back(size);
    }
    factor = count_elements(numbers);
  }

  /// Takes away the named symbols that both have.
  void cancel_with(Monomial& other) {
    for (size_t i = symbols.size(); i-- > 0;) {
      const auto* const twin = std::ranges::find(other.symbols, symbols[i]);
      if (twin == other.symbols.end() || *twin == kUnknownSize) continue;
      other.symbols.erase(static_cast<size_t>(twin - other.symbols.begin()));
      symbols.erase(i);
    }
  }

  int64_t factor;
  Dims symbols;
};

}  // namespace

bool has_symbols(const Dims& shape) { return std::ranges::any_of(shape, is_symbol); }

int64_t symbol_named(std::string_view name) {
  const auto index = std::ranges::find(names, name) - names.begin();
  if (static_cast<size_t>(index) == kMaxSymbols)
    range_error({"a program can name at most ", kMaxSymbols, " dims"});
  if (static_cast<size_t>(index) == names.size()) names.emplace_back(name);
  return kUnknownSize - kSpacing * (index + 1);
}

std::optional<std::string_view> name_of_symbol(int64_t size) {
  if (size == kUnknownSize) return std::nullopt;
  return names[static_cast<size_t>((kUnknownSize - size) / kSpacing - 1)];
}

bool may_be_equal(const Dims& a, const Dims& b) {
  return std::ranges::equal(a, b, [](int64_t x, int64_t y) { return may_be_equal(x, y); });
}

Dims resolve_symbolic(const Dims& shape, const Dims& source) {
  const auto open_sizes = std::ranges::count(shape, -1);
  if (open_sizes > 1) range_error({"only one size may be -1, got ", shape});
  Monomial total(source);
  Monomial given(shape);
  total.cancel_with(given);
  const bool divides = given.factor != 0 && total.factor % given.factor == 0;
  const bool is_settled = total.symbols.empty() && given.symbols.empty();
  if (is_settled && (open_sizes == 1 ? !divides : total.factor != given.factor)) {
    range_error({"the shape ", shape, " does not fit the elements of ", source});
  }
  Dims resolved = shape;
  if (open_sizes == 0) return resolved;
  int64_t& size = *std::ranges::find(resolved, -1);
  const bool is_one_symbol =
      total.symbols.size() == 1 && given.symbols.empty() && total.factor == given.factor;
  size = is_settled ? total.factor / given.factor : is_one_symbol ? total.symbols[0] : kUnknownSize;
  return resolved;
}

}  // namespace tensorlane
