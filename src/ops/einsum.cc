// Contracts two operands at a time, each pair as one batched matmul.
#include "ops/einsum.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <string>
#include <vector>

#include "base/error.h"
#include "ops/elementwise.h"
#include "ops/matmul.h"
#include "ops/reduce.h"
#include "ops/to.h"
#include "ops/views.h"
#include "schema/typing.h"

namespace tensorlane {
namespace {

/// A label is a letter, or for a dim under the ellipsis its distance from the end of those, from 1.
using Labels = std::string;
using LabelSet = std::bitset<128>;

constexpr size_t kMaxTerms = 64;

LabelSet set_of(const Labels& labels) {
  LabelSet set;
  for (const char label : labels) set[label] = true;
  return set;
}

Labels among(const Labels& labels, const LabelSet& wanted) {
  Labels kept;
  for (const char label : labels) {
    if (wanted[label]) kept += label;
  }
  return kept;
}

Labels parse_labels(std::string_view text, size_t ellipsis_dims) {
  Labels labels;
  const size_t ellipsis = text.find("...");
  for (size_t i = 0; i < text.size(); ++i) {
    if (i == ellipsis) {
      for (size_t distance = ellipsis_dims; distance > 0; --distance)
        labels += static_cast<char>(distance);
      i += 2;
    } else if ((text[i] >= 'a' && text[i] <= 'z') || (text[i] >= 'A' && text[i] <= 'Z')) {
      labels += text[i];
    } else {
      range_error({R"(subscripts are letters and at most one "...", got ")", text, "\""});
    }
  }
  return labels;
}

/// A tensor with a label for each dim.
struct Term {
  Tensor tensor;
  Labels labels;

  /// The tensor with its dims in this order.
  Tensor ordered(const Labels& order) const {
    Dims dims;
    for (const char label : order) dims.push_back(static_cast<int64_t>(labels.find(label)));
    return permute(tensor, dims);
  }

  void take_diagonals() {
    for (size_t dim = 0; dim < labels.size();) {
      const char label = labels[dim];
      const size_t twin = labels.find(label, dim + 1);
      if (twin == Labels::npos) {
        ++dim;
        continue;
      }
      if (tensor.shape()[dim] != tensor.shape()[twin])
        range_error({"a repeated subscript has two sizes in ", tensor.shape()});
      tensor = diagonal(tensor, 0, static_cast<int64_t>(dim), static_cast<int64_t>(twin));
      labels.erase(twin, 1).erase(dim, 1) += label;
    }
  }

  /// Sums over the dims whose labels are not kept.
  void keep(const LabelSet& kept) {
    Dims dims;
    for (size_t dim = 0; dim < labels.size(); ++dim) {
      if (!kept[labels[dim]]) dims.push_back(static_cast<int64_t>(dim));
    }
    if (!dims.empty()) tensor = sum(tensor, {.dims = dims, .dtype = tensor.dtype()});
    labels = among(labels, kept);
  }
};

class Einsum {
 public:
  Einsum(std::string_view given, std::span<const Tensor> operands) {
    if (operands.empty() || operands.size() > kMaxTerms)
      range_error({"expected 1 to ", kMaxTerms, " operands, got ", operands.size()});
    std::string equation(given);
    std::erase(equation, ' ');
    const size_t arrow = equation.find("->");
    std::string_view inputs = std::string_view(equation).substr(0, arrow);
    const auto count = static_cast<size_t>(std::ranges::count(inputs, ',')) + 1;
    if (count != operands.size())
      range_error({"the equation has ", count, " operands, got ", operands.size()});

    Promotion promotion;
    for (const Tensor& operand : operands) promotion.add(operand.type());
    require_class(promotion.result().dtype, TypeClass::kNumber);
    sizes_.fill(1);
    for (const Tensor& operand : operands) {
      const size_t comma = std::min(inputs.find(','), inputs.size());
      add_term(inputs.substr(0, comma), cast(operand, promotion.result().dtype));
      inputs.remove_prefix(std::min(comma + 1, inputs.size()));
    }
    choose_output(arrow == std::string::npos ? std::nullopt
                                             : std::optional(equation.substr(arrow + 2)));
  }

  Tensor run() {
    // A dim of size 1 that is broadcast holds a factor which does not depend on its label.
    for (Term& term : terms_) term.tensor = expand(term.tensor, shape_of(term.labels));
    for (size_t i = 0; i < terms_.size(); ++i) terms_[i].keep(needed_without(i, i));
    while (terms_.size() > 1) {
      const auto [first, second] = cheapest_pair();
      terms_[first] = contract(terms_[first], terms_[second], needed_without(first, second));
      terms_.erase(terms_.begin() + static_cast<ptrdiff_t>(second));
    }
    return terms_[0].ordered(output_);
  }

 private:
  void add_term(std::string_view text, const Tensor& tensor) {
    const size_t named = parse_labels(text, 0).size();
    const size_t unnamed = tensor.rank() - std::min(named, tensor.rank());
    Term term = {tensor, parse_labels(text, unnamed)};
    if (term.labels.size() != tensor.rank())
      range_error({"the subscripts \"", text, "\" do not fit the shape ", tensor.shape()});
    ellipsis_dims_ = std::max(ellipsis_dims_, unnamed);
    all_labels_ += term.labels;
    term.take_diagonals();
    for (size_t dim = 0; dim < term.labels.size(); ++dim) {
      int64_t& size = sizes_[term.labels[dim]];
      const int64_t own = term.tensor.shape()[dim];
      if (size != 1 && own != 1 && own != size) {
        range_error({"the subscripts \"", text, "\" give the size ", own,
                     " where an earlier operand has ", size});
      }
      if (own != 1) size = own;
    }
    terms_.push_back(term);
  }

  void choose_output(const std::optional<std::string>& text) {
    output_ = parse_labels(text.value_or("..."), ellipsis_dims_);
    for (char letter = 'A'; !text && letter <= 'z'; ++letter) {
      if (std::ranges::count(all_labels_, letter) == 1) output_ += letter;
    }
    const LabelSet chosen = set_of(output_);
    if (chosen.count() != output_.size() || (chosen & ~set_of(all_labels_)).any()) {
      range_error({"the result's subscripts must differ, and appear in the operands"});
    }
    require_rank(output_.size());
  }

  Dims shape_of(const Labels& labels) const {
    require_rank(labels.size());
    Dims shape;
    for (const char label : labels) shape.push_back(sizes_[label]);
    return shape;
  }

  LabelSet needed_without(size_t first, size_t second) const {
    LabelSet needed = set_of(output_);
    for (size_t i = 0; i < terms_.size(); ++i) {
      if (i != first && i != second) needed |= set_of(terms_[i].labels);
    }
    return needed;
  }

  /// The pair whose product is smallest.
  std::pair<size_t, size_t> cheapest_pair() const {
    std::pair<size_t, size_t> cheapest = {0, 1};
    double least = -1;
    for (size_t second = 1; second < terms_.size() && terms_.size() > 2; ++second) {
      for (size_t first = 0; first < second; ++first) {
        const LabelSet left =
            set_of(terms_[first].labels + terms_[second].labels) & needed_without(first, second);
        double size = 1;
        for (size_t label = 0; label < left.size(); ++label)
          size *= left[label] ? static_cast<double>(sizes_[label]) : 1;
        if (least >= 0 && size >= least) continue;
        least = size;
        cheapest = {first, second};
      }
    }
    return cheapest;
  }

  Term contract(const Term& a, const Term& b, const LabelSet& needed) const {
    const LabelSet shared = set_of(a.labels) & set_of(b.labels);
    const Labels batch = among(a.labels, shared & needed);
    const Labels summed = among(a.labels, shared & ~needed);
    const Labels rows = among(a.labels, ~shared);
    const Labels columns = among(b.labels, ~shared);
    const auto matrices = [&](const Term& term, const Labels& down, const Labels& across) {
      Dims shape = shape_of(batch);
      require_rank(shape.size() + 2);
      shape.push_back(count_elements(shape_of(down)));
      shape.push_back(count_elements(shape_of(across)));
      return reshape(term.ordered(batch + down + across), shape);
    };
    const Tensor left = matrices(a, rows, summed);
    const Tensor right = matrices(b, summed, columns);
    const Labels labels = batch + rows + columns;
    return {reshape(summed.empty() ? mul(left, right) : matmul(left, right), shape_of(labels)),
            labels};
  }

  std::vector<Term> terms_;
  std::array<int64_t, LabelSet().size()> sizes_;
  Labels all_labels_;
  Labels output_;
  size_t ellipsis_dims_ = 0;
};

}  // namespace

Tensor einsum(std::string_view equation, std::span<const Tensor> operands) {
  return Einsum(equation, operands).run();
}

}  // namespace tensorlane
