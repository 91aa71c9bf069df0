#include "exec/table_pass.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "exec/tile_grid.h"
#include "kernels/copy.h"
#include "kernels/look_up.h"

namespace tensorlane {
namespace {

constexpr size_t kCodes = 256;
constexpr size_t kMaxTableBytes = size_t{16} << 10;
constexpr size_t kMinUsesOfEntry = 16;
constexpr size_t kMinRun = 32;
constexpr size_t kLookUpCost = 6;

class TablePass {
 public:
  TablePass(const Program& program, const LoopNest& loops, size_t codes)
      : program_(program),
        codes_(codes),
        out_(program.operands().size() - 1),
        itemsize_(program.operands().back().itemsize) {
    Loop over_codes = {kCodes, {}};
    over_codes.strides[codes] = 1;
    over_codes.strides[out_] = static_cast<ptrdiff_t>(itemsize_);
    filling_.push_back(over_codes);
    for (const Loop& loop : loops) add_loop(loop);
  }

  bool serves() const {
    return table_bytes() <= kMaxTableBytes && run_ != nullptr &&
           count_iterations(reading_) / kMinUsesOfEntry >= count_iterations(filling_);
  }

  void run() {
    alignas(kernels::kStepBytes) std::byte tables[kMaxTableBytes];
    fill(tables);
    read(tables);
  }

 private:
  /// The operands of the look-up.
  enum Role : uint8_t { kCodesRole, kTablesRole, kOutRole, kRoles };

  uint64_t table_bytes() const { return uint64_t{count_iterations(filling_)} * itemsize_; }

  void add_loop(Loop loop) {
    Loop& reading = reading_.append_uninitialized();
    reading = {loop.size, {loop.strides[codes_], 0, loop.strides[out_]}};
    loop.strides[codes_] = 0;
    if (std::ranges::all_of(std::span(loop.strides).first(out_), std::logical_not())) {
      if (run_ == nullptr && loop.size >= kMinRun) run_ = &reading;
    } else if (table_bytes() <= kMaxTableBytes) {
      reading.strides[kTablesRole] = loop.strides[out_] = static_cast<ptrdiff_t>(table_bytes());
      loop.size = std::min(loop.size, kMaxTableBytes);
      filling_.push_back(loop);
    }
  }

  void fill(std::byte* tables) {
    uint8_t every_code[kCodes + kernels::kStepBytes] = {};
    std::iota(every_code, every_code + kCodes, 0);
    InlineVector<Strided, kMaxOperands> operands(program_.operands());
    operands[codes_].data = reinterpret_cast<std::byte*>(every_code);
    operands[out_].data = tables;
    if (filling_.size() == 1) filling_.push_back({1, {}});
    TileGrid(filling_, operands.size(), {1, kCodes, false}).map(program_, operands);
  }

  void read(std::byte* tables) {
    // The loops inside the run, such as that over channels, take turns within a tile.
    std::rotate(reading_.data(), run_, run_ + 1);
    const Strided operands[kRoles] = {
        program_.operands()[codes_], {tables, nullptr, itemsize_}, program_.operands()[out_]};
    constexpr size_t kTileColumns = 1024;
    constexpr size_t kTileRows = 4;
    const TileGrid grid(reading_, kRoles,
                        {kTileRows, std::min(reading_[0].size, kTileColumns), false});
    grid.for_each(operands, [&](const Tile& tile) {
      for (size_t row = 0; row < tile.rows; ++row) {
        const auto start = [&](Role role) {
          return kernels::TargetPlane{tile.pointers[role], grid.rows.strides[role], 0}.at(row, 0);
        };
        kernels::look_up({start(kOutRole), grid.columns.strides[kOutRole], itemsize_},
                         start(kTablesRole),
                         {start(kCodesRole), grid.columns.strides[kCodesRole], 1}, tile.columns);
      }
    });
  }

  const Program& program_;
  size_t codes_;  // This and the next are indices of operands.
  size_t out_;
  size_t itemsize_;
  LoopNest filling_;
  LoopNest reading_;
  Loop* run_ = nullptr;  // The innermost long loop that stays with one table.
};

}  // namespace

bool try_table_pass(const Program& program, const LoopNest& loops) {
  const std::span<const Strided> operands = program.operands();
  // A guard could refuse a code that no element has.
  if (program.cost() <= kLookUpCost || program.has_guards()) return false;
  // Costs are by the vector, which holds so many bytes that their own kernels beat a look-up.
  if (program.widest_itemsize() == 1) return false;
  for (size_t codes = 0; codes + 1 < operands.size(); ++codes) {
    if (operands[codes].itemsize != 1) continue;
    TablePass pass(program, loops, codes);
    if (!pass.serves() || may_overlap_itself(*operands.back().layout)) continue;
    pass.run();
    return true;
  }
  return false;
}

}  // namespace tensorlane
