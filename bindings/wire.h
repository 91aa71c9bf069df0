// Values cross the boundary as cells of four doubles in wasm memory; js/wire.ts is the other side.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "ops/argument.h"

namespace tensorlane::bindings {

enum class Tag : uint8_t {
  kAbsent,
  kNull,
  kNumber,        // value
  kBoolean,       // 0 or 1
  kBigint,        // nearest double, high 32 bits, low 32 bits; the high bits are NaN if inexact
  kFloat,         // value
  kComplex,       // real part, imaginary part
  kTyped,         // dtype, then a cell with the scalar
  kText,          // byte count, then cells with the UTF-8
  kForeign,       // as text, which describes the value
  kDType,         // index
  kDevice,        // then the device's name as text
  kMemoryFormat,  // index
  kList,          // count, then the items
  kTensor,    // in a call: address, label. In a reply: storage bytes, tensor with the same storage,
              // label
  kRecord,    // count, then a key and a value for each
  kPair,      // then the values and the indices
  kArgument,  // the tensor of the call that is returned, whether it gains an owner, label
  kError,     // kind, then the message as text
};

struct Cell {
  double tag;
  double first;
  double second;
  double third;
};

/// One call's arguments, decoded. They borrow from the cells and from this object.
class Request {
 public:
  Request();

  /// Room for the next call's cells. Growing it keeps those that are already there.
  Cell* reserve(size_t cells);

  Arguments decode(size_t cell_count, size_t positional_count, size_t named_count);

  /// These take the place of `decode` for a few arguments, each a tensor or else a number.
  void clear();
  void add_short(const Tensor* tensor, double number);
  Arguments short_arguments() const { return {{arguments_.data(), argument_count_}}; }

  /// The call's tensors, in the order in which they were written.
  const std::vector<const Tensor*>& tensors() const { return tensors_; }

  /// What JavaScript knows one of them by in a trace.
  double label(size_t index) const { return labels_[index]; }

  /// Whether any of them is on meta, or has a label.
  bool may_be_traced() const { return may_be_traced_; }

  /// Whether any argument has, is or names a dtype that is not built in.
  bool has_registered() const { return has_registered_; }

  /// Puts another tensor in the place of one, in the arguments too.
  void replace_tensor(size_t index, const Tensor& other);

 private:
  void note_tensor(const Tensor& tensor);
  void read_into(Argument& argument);
  Scalar next_scalar();
  std::string_view next_text();
  Argument::List next_list(size_t count);

  std::vector<Cell> cells_;
  const Cell* cursor_ = nullptr;
  std::vector<Argument> arguments_;  // Never shrinks; the call has the first `argument_count_`.
  size_t argument_count_ = 0;
  std::vector<NamedArgument> named_;
  std::vector<const Tensor*> tensors_;
  std::vector<double> labels_;
  bool may_be_traced_ = false;
  bool has_registered_ = false;
};

/// One call's result. New tensors wait here until JavaScript takes them, in order.
class Reply {
 public:
  explicit Reply(const Request& request);

  const Request& request() const { return request_; }

  void clear();
  const Cell* cells() const { return cells_.data(); }

  void write(Tag tag, double first = 0, double second = 0, double third = 0);
  void write_text(std::string_view text);
  void write_scalar(const Scalar& scalar);
  void write_tensor(Tensor&& tensor);
  void write_argument(const Tensor& tensor, bool gains_owner);
  void write_error(ErrorKind kind, std::string_view message);

  /// Null if there is none. It may be replaced only in a reply that is then passed to `append`.
  Tensor* first_tensor() { return tensors_.empty() ? nullptr : tensors_.data(); }
  void append(Reply&& other);

  /// Whether the reply is just one tensor, on a storage of its own.
  bool is_new_tensor() const {
    return cells_.size() == 1 && tensors_.size() == 1 && cells_[0].second < 0;
  }

  void take_tensor(Tensor& into) { into = std::move(tensors_[taken_++]); }

 private:
  const Request& request_;
  std::vector<Cell> cells_;
  std::vector<Tensor> tensors_;
  size_t taken_ = 0;
};

}  // namespace tensorlane::bindings
