#include "exec/plan.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <numeric>

#include "base/hash.h"
#include "exec/chaining.h"

namespace tensorlane {
namespace {

using Instruction = Program::Instruction;
using Instructions = std::vector<Instruction>;
using Origin = Program::Origin;
using Slots = std::span<const Program::Slot>;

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
    if (earlier != kept.end() && instruction.is_pure(slots)) {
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
    if (given[i].is_pure(slots) && !needed[given[i].result]) continue;
    kept.push_back(given[i]);
    for (const uint8_t source : given[i].sources) needed[source] = true;
  }
  std::ranges::reverse(kept);
  return kept;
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
