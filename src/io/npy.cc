#include "io/npy.h"

#include <algorithm>

#include "base/checked.h"
#include "io/dtype_names.h"
#include "ops/views.h"

namespace tensorlane::io {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kLengthOffset = 8;
constexpr size_t kAlignment = 64;

/// Far more than 16 dims need. Only a structured dtype makes a header grow.
constexpr uint32_t kMaxDictBytes = 1 << 20;
constexpr size_t kMaxQuotedBytes = 32;

/// NumPy leaves room for the outermost size to reach this many digits, so that a file can grow.
constexpr size_t kGrowthDigits = 21;

uint8_t byte_at(std::string_view start, size_t index) {
  if (index >= start.size()) range_error({"the file is truncated inside its header"});
  return static_cast<uint8_t>(start[index]);
}

size_t dict_offset(std::string_view start) {
  const uint8_t major = byte_at(start, kMagic.size());
  const uint8_t minor = byte_at(start, kMagic.size() + 1);
  if (!start.starts_with(kMagic)) range_error({"this is not a .npy file"});
  if (major < 1 || major > 3 || minor != 0) {
    range_error({"the file is damaged or too new: its .npy version is ", major, ".", minor,
                 "; expected 1.0, 2.0 or 3.0"});
  }
  return kLengthOffset + (major == 1 ? 2 : 4);
}

/// Reads the few Python literals that a header holds.
class DictParser {
 public:
  explicit DictParser(std::string_view text) : rest_(text) {}

  StoredArray parse() {
    StoredArray array;
    bool has_descr = false;
    bool has_order = false;
    bool has_shape = false;
    expect("{");
    while (!accept("}")) {
      const std::string_view key = quoted();
      expect(":");
      if (key == "descr") {
        read_descr(array);
        has_descr = true;
      } else if (key == "fortran_order") {
        array.fortran_order = boolean();
        has_order = true;
      } else if (key == "shape") {
        array.shape = sizes();
        has_shape = true;
      } else {
        fail("the key descr, fortran_order or shape");
      }
      end_item("}");
    }
    if (!has_descr || !has_order || !has_shape) fail("the keys descr, fortran_order and shape");
    skip_spaces();
    if (!rest_.empty()) fail("nothing after the }");
    return array;
  }

 private:
  [[noreturn]] static void fail(std::string_view expected) {
    range_error({"the .npy header is damaged: expected ", expected});
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool is_next(std::string_view token) {
    skip_spaces();
    return rest_.starts_with(token);
  }

  bool accept(std::string_view token) {
    if (!is_next(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(token);
  }

  void end_item(std::string_view closing) {
    if (!accept(",") && !is_next(closing)) fail(join({"a comma or ", closing}));
  }

  std::string_view quoted() {
    if (!is_next("'") && !is_next("\"")) fail("a string");
    const size_t closing = rest_.find(rest_[0], 1);
    if (closing > kMaxQuotedBytes) fail("a closing quote");
    const std::string_view text = rest_.substr(1, closing - 1);
    if (std::ranges::any_of(text, [](char c) { return c < ' ' || c > '~'; })) fail("ASCII text");
    rest_.remove_prefix(closing + 1);
    return text;
  }

  bool boolean() {
    if (accept("True")) return true;
    if (!accept("False")) fail("True or False");
    return false;
  }

  int64_t size() {
    skip_spaces();
    const size_t digits = std::min(rest_.find_first_not_of("0123456789"), rest_.size());
    if (digits == 0) fail("a size in the shape");
    int64_t value = 0;
    for (const char digit : rest_.substr(0, digits)) {
      value = 10 * value + (digit - '0');
      if (value > kMaxSize) range_error({"a size in the shape is too large"});
    }
    rest_.remove_prefix(digits);
    accept("L");  // Python 2 marked its long integers.
    return value;
  }

  Dims sizes() {
    Dims shape;
    size_t rank = 0;
    expect("(");
    for (; !accept(")"); ++rank) {
      const int64_t next = size();
      if (rank < kMaxRank) shape.push_back(next);
      end_item(")");
    }
    require_rank(rank);
    return shape;
  }

  void read_descr(StoredArray& array) {
    if (is_next("[") || is_next("(")) {
      type_error({"structured arrays are not supported; save each field as an array of its own"});
    }
    const std::string_view descr = quoted();
    array.big_endian = descr.starts_with('>');
    const std::string_view code = descr.substr(descr.find_first_of("<>=|") == 0 ? 1 : 0);
    if (!code.starts_with('U') && !code.starts_with('S')) {
      array.dtype = dtype_from_npy(descr);
      return;
    }
    DictParser width(code.substr(1));
    array.dtype = DType::kString;
    array.text_width = width.size();
    array.character_size = code.starts_with('U') ? 4 : 1;
    if (!width.rest_.empty()) fail("the width of the strings");
  }

  std::string_view rest_;
};

}  // namespace

size_t npy_header_size(std::string_view start) {
  const size_t offset = dict_offset(start);
  uint32_t length = 0;
  for (size_t i = offset; i > kLengthOffset; --i) length = (length << 8) | byte_at(start, i - 1);
  if (length > kMaxDictBytes) {
    range_error({"the .npy header is damaged: it claims ", length, " bytes, and the limit is ",
                 kMaxDictBytes});
  }
  return offset + length;
}

StoredArray parse_npy_header(std::string_view start) {
  const size_t size = npy_header_size(start);
  byte_at(start, size - 1);  // Refuses a header that is cut short.
  return DictParser(start.substr(0, size).substr(dict_offset(start))).parse();
}

bool saves_in_fortran_order(const Tensor& tensor) {
  return !tensor.is_contiguous() && reverse_dims(tensor).is_contiguous();
}

std::string npy_header(const Tensor& tensor, int64_t text_width) {
  const Dims& shape = tensor.shape();
  const bool fortran_order = saves_in_fortran_order(tensor);
  const std::string descr =
      tensor.dtype() == DType::kString ? join({"<U", text_width}) : npy_descr(tensor.dtype());
  std::string dict =
      join({"{'descr': '", descr, "', 'fortran_order': ", fortran_order ? "True" : "False",
            ", 'shape': ("});
  for (size_t i = 0; i < shape.size(); ++i) append_text(dict, {i == 0 ? "" : ", ", shape[i]});
  dict += shape.size() == 1 ? ",), }" : "), }";
  if (!shape.empty()) {
    dict.append(kGrowthDigits - join({shape[fortran_order ? shape.size() - 1 : 0]}).size(), ' ');
  }

  // Version 1.0 always has room. As in NumPy, a header that is aligned already gets a full block.
  const size_t unpadded = kLengthOffset + 2 + dict.size() + 1;
  dict.append(kAlignment - unpadded % kAlignment, ' ');
  dict += '\n';
  const char version_and_length[] = {1, 0, static_cast<char>(dict.size() & 0xFF),
                                     static_cast<char>(dict.size() >> 8)};
  return join({kMagic, std::string_view(version_and_length, sizeof version_and_length), dict});
}

}  // namespace tensorlane::io
