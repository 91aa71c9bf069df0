#include "bindings/wire.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <new>

#include "base/checked.h"
#include "ops/tracer.h"

namespace tensorlane::bindings {
namespace {

Tag tag_of(const Cell& cell) { return static_cast<Tag>(static_cast<int>(cell.tag)); }

/// Through a signed integer, to which processors convert more quickly.
size_t count_of(const Cell& cell) { return static_cast<size_t>(static_cast<int64_t>(cell.first)); }

/// Leaves room for the zero that ends the text.
size_t cells_for_text(size_t bytes) { return bytes / sizeof(Cell) + 1; }

double label_of_result(const Tensor& result) {
  Tracer* const tracer = Tracer::current();
  return tracer != nullptr ? static_cast<double>(tracer->result_node(result) + 1) : 0;
}

/// The buffers start with this much room. One that grew later could come to lie above a large
/// block, and split the free space for good.
constexpr size_t kUsualCells = 256;
constexpr size_t kUsualTensors = 32;

}  // namespace

Request::Request() {
  cells_.reserve(kUsualCells);
  arguments_.resize(kUsualCells);
  named_.reserve(kUsualTensors);
  tensors_.reserve(kUsualTensors);
}

Cell* Request::reserve(size_t cells) {
  cells_.resize(cells);
  return cells_.data();
}

void Request::clear() {
  tensors_.clear();
  may_be_traced_ = false;
  has_registered_ = false;
  argument_count_ = 0;
}

void Request::add_short(const Tensor* tensor, double number) {
  Argument* const argument = &arguments_[argument_count_++];
  if (tensor == nullptr) {
    new (argument) Argument(Scalar::from_number(number));
    return;
  }
  new (argument) Argument(*tensor);
  note_tensor(*tensor);
}

void Request::note_tensor(const Tensor& tensor) {
  tensors_.push_back(&tensor);
  may_be_traced_ |= tensor.is_meta();
  has_registered_ |= !is_built_in(tensor.dtype());
}

Arguments Request::decode(size_t cell_count, size_t positional_count, size_t named_count) {
  clear();
  cursor_ = cells_.data();
  labels_.clear();
  named_.clear();
  // Lists point into this vector, so it must not move. No argument takes less than a cell.
  if (arguments_.size() < cell_count) arguments_.resize(cell_count);

  const Argument::List positional = next_list(positional_count);
  for (size_t i = 0; i < named_count; ++i) {
    const std::string_view name = next_text();
    read_into(named_.emplace_back(NamedArgument{name, {}}).value);
  }
  return {{positional.items, positional.size}, named_};
}

Argument::List Request::next_list(size_t count) {
  Argument* const items = arguments_.data() + argument_count_;
  argument_count_ += count;
  for (size_t i = 0; i < count; ++i) read_into(items[i]);
  return {items, count};
}

std::string_view Request::next_text() {
  const size_t bytes = count_of(*cursor_++);
  const std::string_view text(reinterpret_cast<const char*>(cursor_), bytes);
  cursor_ += cells_for_text(bytes);
  return text;
}

Scalar Request::next_scalar() {
  const Cell& cell = *cursor_++;
  switch (tag_of(cell)) {
    case Tag::kNumber: return Scalar::from_number(cell.first);
    case Tag::kBoolean: return cell.first != 0;
    case Tag::kFloat: return cell.first;
    case Tag::kComplex: return std::complex<double>(cell.first, cell.second);
    case Tag::kTyped: return next_scalar().tagged(static_cast<DType>(count_of(cell)));
    default:
      if (std::isnan(cell.second)) return Scalar::from_bigint(cell.first, 0, false);
      const uint64_t bits =
          static_cast<uint64_t>(cell.second) << 32 | static_cast<uint64_t>(cell.third);
      return Scalar::from_bigint(cell.first, bits, true);
  }
}

// Built in place: copying a value whose parts have only just been stored stalls the processor.
void Request::read_into(Argument& argument) {
  const auto set = [&](const auto& value) { new (&argument) Argument(value); };
  switch (tag_of(*cursor_)) {
    case Tag::kAbsent:
      ++cursor_;
      argument = {};
      return;
    case Tag::kNull: ++cursor_; return set(nullptr);
    case Tag::kNumber: return set(Scalar::from_number(cursor_++->first));
    case Tag::kText: {
      const std::string_view text = next_text();
      has_registered_ |= names_a_registered_dtype(text);
      return set(text);
    }
    case Tag::kForeign: return set(Argument::Foreign{next_text()});
    case Tag::kDType:
      has_registered_ |= count_of(*cursor_) >= kDTypeCount;
      return set(static_cast<DType>(count_of(*cursor_++)));
    case Tag::kDevice: ++cursor_; return set(Device::parse(next_text()));
    case Tag::kMemoryFormat: return set(static_cast<MemoryFormat>(count_of(*cursor_++)));
    case Tag::kList: return set(next_list(count_of(*cursor_++)));
    case Tag::kTensor: {
      const double label = cursor_->second;
      const auto* const tensor = reinterpret_cast<const Tensor*>(count_of(*cursor_++));
      labels_.push_back(label);
      may_be_traced_ |= label > 0;
      note_tensor(*tensor);
      return set(*tensor);
    }
    default: return set(next_scalar());
  }
}

void Request::replace_tensor(size_t index, const Tensor& other) {
  const Tensor* const before = tensors_[index];
  std::ranges::replace(tensors_, before, &other);
  for (Argument& argument : std::span(arguments_).first(argument_count_)) {
    if (argument.tensor() == before) argument = other;
  }
  for (NamedArgument& named : named_) {
    if (named.value.tensor() == before) named.value = other;
  }
}

Reply::Reply(const Request& request) : request_(request) { clear(); }

void Reply::clear() {
  constexpr size_t kKeptCapacity = 1024;
  if (cells_.capacity() > kKeptCapacity) {
    cells_ = std::vector<Cell>();
    tensors_ = std::vector<Tensor>();
  }
  if (cells_.capacity() == 0) {
    cells_.reserve(kUsualCells);
    tensors_.reserve(kUsualTensors);
  }
  cells_.clear();
  tensors_.clear();
  taken_ = 0;
}

void Reply::write(Tag tag, double first, double second, double third) {
  cells_.push_back({static_cast<double>(tag), first, second, third});
}

void Reply::write_text(std::string_view text) {
  write(Tag::kText, static_cast<double>(text.size()));
  const size_t start = cells_.size();
  cells_.resize(start + cells_for_text(text.size()));
  std::memcpy(&cells_[start], text.data(), text.size());
}

void Reply::write_scalar(const Scalar& scalar) {
  switch (scalar.kind()) {
    case Kind::kBool: return write(Tag::kBoolean, scalar.real());
    case Kind::kFloat: return write(Tag::kNumber, scalar.real());
    case Kind::kComplex: return write(Tag::kComplex, scalar.real(), scalar.imag());
    default:
      if (itemsize(scalar.dtype()) < 8) return write(Tag::kNumber, scalar.real());
      write(Tag::kBigint, scalar.real(), static_cast<uint32_t>(scalar.bits() >> 32),
            static_cast<uint32_t>(scalar.bits()));
  }
}

void Reply::write_tensor(Tensor&& tensor) {
  // Tensors are numbered through the call's and on through the reply's. Results that share a new
  // storage follow one another.
  const std::vector<const Tensor*>& given = request_.tensors();
  double sibling = -1;
  if (!tensors_.empty() && shares_memory(tensor, tensors_.back())) {
    sibling = static_cast<double>(given.size() + tensors_.size() - 1);
  } else {
    const auto found =
        std::ranges::find_if(given, [&](auto* t) { return shares_memory(tensor, *t); });
    if (found != given.end()) sibling = static_cast<double>(found - given.begin());
  }
  write(Tag::kTensor, static_cast<double>(tensor.storage().bytes()), sibling,
        label_of_result(tensor));
  tensors_.push_back(std::move(tensor));
}

void Reply::write_argument(const Tensor& tensor, bool gains_owner) {
  const std::vector<const Tensor*>& given = request_.tensors();
  const auto index = std::ranges::find(given, &tensor) - given.begin();
  write(Tag::kArgument, static_cast<double>(index), gains_owner ? 1 : 0,
        gains_owner ? 0 : label_of_result(tensor));
}

void Reply::append(Reply&& other) {
  for (size_t i = 0; i < other.cells_.size(); ++i) {
    const Cell& cell = other.cells_[i];
    if (tag_of(cell) == Tag::kTensor) {
      write_tensor(std::move(other.tensors_[other.taken_++]));
    } else if (tag_of(cell) == Tag::kText) {
      write_text({reinterpret_cast<const char*>(&cell + 1), count_of(cell)});
      i += cells_for_text(count_of(cell));
    } else {
      cells_.push_back(cell);
    }
  }
}

void Reply::write_error(ErrorKind kind, std::string_view message) {
  clear();
  write(Tag::kError, static_cast<double>(kind));
  write_text(message);
}

}  // namespace tensorlane::bindings
