#include "exec/plan.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <numeric>

#include "base/hash.h"

namespace tensorlane {
namespace {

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

size_t count_reads(const Instructions& instructions, uint8_t id) {
  size_t reads = 0;
  for (const Instruction& instruction : instructions) {
    const size_t arity = instruction.kernel != nullptr ? instruction.kernel->arity : 1;
    reads += std::count(instruction.sources.begin(), instruction.sources.begin() + arity, id);
  }
  return reads;
}

/// Lets an instruction do the work of the one that computes its operand, where a kernel does both.
/// That one is then unused.
void combine_pairs(Instructions& instructions, Slots slots) {
  for (Instruction& outer : instructions) {
    for (size_t side = 0; side < 2 && outer.kernel != nullptr; ++side) {
      const uint8_t id = outer.sources[side];
      const auto inner = std::ranges::find(instructions, id, &Instruction::result);
      if (inner == instructions.end() || !is_pure(*inner, slots)) continue;
      const bool constant_first = slots[inner->sources[0]].origin == Origin::kConstant;
      const kernels::Pair pair =
          kernels::pair_kernel(*inner->kernel, *outer.kernel, side == 1, constant_first);
      if (pair.kernel == nullptr || count_reads(instructions, id) != 1) continue;
      outer.kernel = pair.kernel;
      outer.sources = {inner->sources[pair.exchanges ? 1 : 0],
                       inner->sources[pair.exchanges ? 0 : 1], outer.sources[1 - side]};
      // It stays only until unused instructions are dropped, and must not count as a reader.
      inner->sources.fill(id);
    }
  }
}

/// Walking backwards, a value comes alive at its last use and dies where it is computed.
Plan without_unused(const Instructions& instructions, Slots slots) {
  Plan plan;
  std::bitset<Program::kMaxValues> alive;
  for (size_t i = instructions.size(); i-- > 0;) {
    const Instruction& instruction = instructions[i];
    if (is_pure(instruction, slots) && !alive[instruction.result]) continue;
    plan.instructions.push_back(instruction);
    for (const uint8_t source : instruction.sources) {
      if (slots[source].origin == Origin::kComputed) alive[source] = true;
    }
    plan.registers = std::max(plan.registers, alive.count());
    if (instruction.kernel != nullptr) alive[instruction.result] = false;
  }
  std::ranges::reverse(plan.instructions);
  return plan;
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
    Instructions instructions = without_repeats(program.instructions(), program.slots());
    combine_pairs(instructions, program.slots());
    entry = std::ranges::min_element(set, {}, &CachedPlan::last_use);
    *entry = {hash, 0, {key.begin(), key.end()}, without_unused(instructions, program.slots())};
    ++made;
  }
  entry->last_use = ++uses;
  return entry->plan;
}

size_t plans_made() { return made; }

}  // namespace tensorlane
