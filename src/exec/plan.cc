#include "exec/plan.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <numeric>

#include "base/hash.h"

namespace tensorlane {
namespace {

using kernels::LinkOp;
using Instruction = Program::Instruction;
using Instructions = std::vector<Instruction>;
using Origin = Program::Origin;
using Slots = std::span<const Program::Slot>;

/// Whether an instruction only computes a value, rather than being a guard or writing an output.
bool is_pure(const Instruction& instruction, Slots slots) {
  return instruction.kernel != nullptr && slots[instruction.result].origin == Origin::kComputed;
}

Instructions without_repeats(std::span<const Instruction> given, Slots slots) {
  std::array<uint8_t, Program::kMaxValues> first_equal;
  std::iota(first_equal.begin(), first_equal.end(), 0);
  Instructions kept;
  for (Instruction instruction : given) {
    for (uint8_t& source : instruction.sources) source = first_equal[source];
    if (instruction.kernel == nullptr) instruction.result = instruction.sources[0];
    const auto earlier = std::ranges::find_if(kept, [&](const Instruction& other) {
      return other.kernel == instruction.kernel && other.sources == instruction.sources;
    });
    if (earlier != kept.end() && is_pure(instruction, slots)) {
      first_equal[instruction.result] = earlier->result;
    } else {
      kept.push_back(instruction);
    }
  }
  return kept;
}

Instructions without_unused(const Instructions& given, Slots slots) {
  Instructions kept;
  std::bitset<Program::kMaxValues> needed;
  for (size_t i = given.size(); i-- > 0;) {
    if (is_pure(given[i], slots) && !needed[given[i].result]) continue;
    kept.push_back(given[i]);
    for (const uint8_t source : given[i].sources) needed[source] = true;
  }
  std::ranges::reverse(kept);
  return kept;
}

bool reads(const Instruction& instruction, uint8_t id) {
  return std::ranges::find(instruction.sources, id) != instruction.sources.end();
}

/// The instruction as a link that takes its running value from one of its sources.
Instruction as_link(Instruction instruction, size_t side) {
  const bool is_square = instruction.sources[0] == instruction.sources[1];
  instruction.link = instruction.kernel != nullptr
                         ? kernels::link_op(*instruction.kernel, side == 0)
                         : LinkOp::kNone;
  if (is_square && instruction.link == LinkOp::kMultiply) instruction.link = LinkOp::kSquare;
  const uint8_t operand = instruction.sources[1 - side];
  instruction.sources = {instruction.sources[side], operand, operand};
  return instruction;
}

/// Takes from `rest` the links that lead up to `last`. A link's result can have no other reader.
Instructions take_chain(Instructions& rest, Instruction last, std::span<const Instruction> later,
                        Slots slots) {
  Instructions chain;
  for (size_t i = rest.size(); i-- > 0 && chain.size() + 1 < kernels::kMaxLinks;) {
    const uint8_t id = rest[i].result;
    if (!is_pure(rest[i], slots) || !reads(last, id) || as_link(rest[i], 0).link == LinkOp::kNone)
      continue;
    const Instruction link = as_link(last, last.sources[0] == id ? 0 : 1);
    const auto also_reads = [&](const Instruction& other) { return reads(other, id); };
    if (link.link == LinkOp::kNone || (link.sources[1] == id && link.link != LinkOp::kSquare) ||
        std::ranges::any_of(rest, also_reads) || std::ranges::any_of(chain, also_reads) ||
        std::ranges::any_of(later, also_reads)) {
      continue;
    }
    chain.push_back(link);
    last = rest[i];
    rest.erase(rest.begin() + static_cast<ptrdiff_t>(i));
  }
  chain.push_back(chain.empty() ? last : as_link(last, 0));
  if (chain.size() > 1) chain.back().chain_length = static_cast<uint8_t>(chain.size());
  return chain;
}

/// Moves the links of each chain together, to where its last one was.
Instructions in_chains(Instructions rest, Slots slots) {
  Instructions backwards;
  while (!rest.empty()) {
    const Instruction last = rest.back();
    rest.pop_back();
    for (const Instruction& link : take_chain(rest, last, backwards, slots))
      backwards.push_back(link);
  }
  std::ranges::reverse(backwards);
  return backwards;
}

/// Walking backwards, a value comes alive at its last use and dies where it is computed.
size_t count_registers(const Instructions& instructions, Slots slots) {
  size_t most = 0;
  std::bitset<Program::kMaxValues> alive;
  for (size_t i = instructions.size(); i-- > 0;) {
    for (const uint8_t source : instructions[i].sources)
      alive[source] = slots[source].origin == Origin::kComputed;
    most = std::max(most, alive.count());
    if (instructions[i].kernel != nullptr) alive[instructions[i].result] = false;
  }
  return most;
}

using Key = InlineVector<uint64_t, 2 * Program::kMaxValues>;

/// Everything on which a plan depends: each instruction, and where each of its values comes from.
Key key_of(const Program& program) {
  Key key;
  for (const Instruction& instruction : program.instructions()) {
    uint64_t fields =
        static_cast<uint64_t>(instruction.fault) << 8 | index_of(instruction.fault_dtype);
    const auto add_value = [&](uint8_t id) {
      fields = fields << 10 | static_cast<uint64_t>(program.slots()[id].origin) << 8 | id;
    };
    for (const uint8_t source : instruction.sources) add_value(source);
    add_value(instruction.result);
    key.push_back(reinterpret_cast<uintptr_t>(instruction.kernel));
    key.push_back(fields);
  }
  return key;
}

struct CachedPlan {
  uint64_t hash = 0;
  uint64_t last_use = 0;
  std::vector<uint64_t> key;
  Plan plan;
};

/// The hash picks a set of this many entries, of which the least recently used is replaced.
constexpr size_t kWays = 4;

std::array<CachedPlan, kMaxCachedPlans> cache;
uint64_t uses = 0;
size_t made = 0;

}  // namespace

const Plan& plan_for(const Program& program) {
  const Key key = key_of(program);
  const uint64_t hash = Hasher().add(key).result();
  const std::span<CachedPlan> set(&cache[hash % (kMaxCachedPlans / kWays) * kWays], kWays);
  auto entry = std::ranges::find_if(set, [&](const CachedPlan& cached) {
    return cached.hash == hash && std::ranges::equal(cached.key, key);
  });
  if (entry == set.end()) {
    const Slots slots = program.slots();
    const Instructions instructions =
        in_chains(without_unused(without_repeats(program.instructions(), slots), slots), slots);
    entry = std::ranges::min_element(set, {}, &CachedPlan::last_use);
    *entry = {
        hash, 0, {key.begin(), key.end()}, {instructions, count_registers(instructions, slots)}};
    ++made;
  }
  entry->last_use = ++uses;
  return entry->plan;
}

size_t plans_made() { return made; }

}  // namespace tensorlane
