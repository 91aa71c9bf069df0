#include "exec/recording.h"

#include <cstring>
#include <memory>
#include <utility>

#include "exec/copy.h"
#include "exec/fusion.h"
#include "exec/recorded.h"

namespace tensorlane {
namespace {

/// Below this size, an op costs less to run than to record.
constexpr int64_t kMinElements = 2048;

// Nothing can tell which nodes are dead until the function returns. Past these bounds, which hold
// their memory and that which only they keep alive, ops run at once.
constexpr size_t kMaxNodes = 8192;
constexpr size_t kMaxOrphanedBytes = size_t{64} << 20;

bool recording = false;
size_t node_count = 0;
Recorded* newest = nullptr;

/// Calls `visit(node, tensor)` for each operand that is a view of `storage`.
template <class Visit>
void for_each_reader(const Storage& storage, Visit visit) {
  uint32_t left = storage.readers();
  for (Recorded* node = newest; left != 0; node = node->older) {
    for (Tensor& tensor : node->tensors) {
      if (tensor.storage() != storage) continue;
      --left;
      visit(*node, tensor);
    }
  }
}

/// Before a storage is written, each recorded op that reads it gets a copy of what it reads: of the
/// whole storage, or of just its own view if those are less together.
void detach_readers(const Storage& storage) {
  int64_t viewed_bytes = 0;
  for_each_reader(storage, [&](const Recorded& /*node*/, const Tensor& view) {
    viewed_bytes += view.nbytes();
  });
  Storage snapshot;
  const auto bytes = static_cast<int64_t>(storage.bytes());
  if (viewed_bytes >= bytes) {
    snapshot = Storage(bytes);
    std::memcpy(snapshot.data(), storage.data(), storage.bytes());
  }
  for_each_reader(storage, [&](const Recorded& /*node*/, Tensor& view) {
    Tensor copy = viewed_bytes >= bytes
                      ? Tensor(snapshot, view.layout(), view.type(), view.device())
                      : compact_copy(view, view.dtype());
    copy.storage().add_reader();
    storage.remove_reader();
    view = std::move(copy);
  });
}

struct ReaderRestorer {
  const Storage& storage;
  ~ReaderRestorer() { storage.add_reader(); }
};

Tensor defer(std::unique_ptr<Recorded> node) {
  const Recorded& recorded = *node;
  const int64_t bytes =
      count_elements(recorded.layout.shape) * static_cast<int64_t>(itemsize(recorded.type.dtype));
  return {Storage(bytes, std::move(node)), recorded.layout, recorded.type, Device::cpu()};
}

}  // namespace

Recorded::Recorded(std::span<const Operand> given, ValueType type, const Layout& layout,
                   size_t own_weight)
    : type(type),
      layout(layout),
      weight(own_weight + lighten(given, kMaxWeight - own_weight)),
      older(newest) {
  for (size_t i = 0; i < given.size(); ++i) {
    operands.push_back(given[i]);
    if (given[i].tensor() == nullptr) continue;
    tensors[i] = *given[i].tensor();
    tensors[i].storage().add_reader();
    operands[i] = tensors[i];
  }
  if (older != nullptr) older->newer = this;
  newest = this;
  ++node_count;
}

Recorded::~Recorded() {
  for (const Operand& operand : operands) {
    if (const Tensor* tensor = operand.tensor()) tensor->storage().remove_reader();
  }
  if (older != nullptr) older->newer = newer;
  (newer != nullptr ? newer->older : newest) = older;
  --node_count;
}

Storage Recorded::run() {
  const Recording eager(false);
  if (!pass) return run_fused(*this).storage();
  // Surveying here keeps the pass's large frame out of the recursion. The pass then surveys again,
  // for operands that belong to no node, so this one has to give up being their reader.
  survey(operands, tensors[0].numel(), this);
  const Storage& input = tensors[0].storage();
  input.remove_reader();
  const ReaderRestorer restorer{input};
  return pass(tensors[0]).storage();
}

bool set_recording(bool enabled) {
  set_write_hook(detach_readers);
  return std::exchange(recording, enabled);
}

bool is_recording() { return recording; }

bool should_record(int64_t numel, std::span<const Operand> operands) {
  if (!recording || numel == 0 || (numel < kMinElements && !reads_recorded(operands))) return false;
  return node_count < kMaxNodes && Storage::orphaned_bytes() <= kMaxOrphanedBytes;
}

Tensor record_op(const ElementwiseCall& call, const Layout& result) {
  auto node =
      std::make_unique<Recorded>(call.operands, call.typing.result, result, most_values(call));
  if (call.alpha != nullptr) node->alpha = *call.alpha;
  node->call = {call.op, call.typing, node->operands, node->alpha ? &*node->alpha : nullptr};
  return defer(std::move(node));
}

Tensor record_copy(const Tensor& source, ValueType type, const Layout& result) {
  constexpr size_t kCastWeight = 2;
  const Operand operand = source;
  return defer(std::make_unique<Recorded>(std::span(&operand, 1), type, result, kCastWeight));
}

Tensor record_pass(const Tensor& input, ValueType type, const Dims& shape, Pass pass) {
  const Operand operand = input;
  auto node = std::make_unique<Recorded>(std::span(&operand, 1), type, contiguous_layout(shape),
                                         Recorded::kTensorWeight);
  node->pass = std::move(pass);
  return defer(std::move(node));
}

}  // namespace tensorlane
