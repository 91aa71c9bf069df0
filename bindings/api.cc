#include "bindings/api.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/error.h"
#include "bindings/stand_ins.h"
#include "exec/recording.h"
#include "ops/tracer.h"

namespace tensorlane::bindings {
namespace {

Api& mutable_api() {
  static Api* const kApi = new Api();
  return *kApi;
}

constexpr Argument kAbsent{};

/// Hides the steps of an op from a trace for as long as it lives.
class Untraced {
 public:
  Untraced() { Tracer::set_current(nullptr); }
  ~Untraced() { Tracer::set_current(before_); }

 private:
  Tracer* before_ = Tracer::current();
};

}  // namespace

/// Matches a call's arguments to one definition's parameters.
class Api::Binding {
 public:
  /// With `explains` set, a mismatch is thrown instead of returned.
  Binding(const Definition& definition, const Arguments& arguments, bool explains)
      : slots_(definition.slots), explains_(explains) {
    fits_ = arguments.named.empty() && fits_as_it_is(definition, arguments.positional);
    if (fits_) return;
    for (size_t i = 0; i < slots_.size(); ++i) given_[i] = &kAbsent;
    fits_ = place_positional(arguments.positional) && place_named(arguments.named) && check_types();
  }

  bool fits() const { return fits_; }

  /// How far the match got, so that the closest overload can be the one to explain.
  size_t progress() const { return progress_; }

  const Argument* const* given() const { return given_.data(); }

  const Tensor* target() const {
    for (size_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].is_target && given_[i]->tensor() != nullptr) return given_[i]->tensor();
    }
    return nullptr;
  }

 private:
  bool refuse(TextPieces reason) const {
    if (explains_) type_error(reason);
    return false;
  }

  /// The usual call gives the first few parameters, and leaves the others to their defaults.
  bool fits_as_it_is(const Definition& definition, std::span<const Argument> positional) {
    const size_t count = positional.size();
    if (count < definition.fewest || count > definition.most_plain) return false;
    for (size_t i = 0; i < count; ++i) {
      if (!slots_[i].type->accepts(positional[i])) return false;
      given_[i] = &positional[i];
    }
    for (size_t i = count; i < slots_.size(); ++i) given_[i] = &slots_[i].fallback;
    return true;
  }

  bool place_positional(std::span<const Argument> positional) {
    for (size_t i = 0; i < slots_.size() && !slots_[i].by_name_only; ++i) {
      if (slots_[i].is_rest) {
        const bool is_one_array = positional.size() == 1 && positional[0].is<Argument::List>();
        rest_ = Argument::List{positional.data(), positional.size()};
        if (!positional.empty()) given_[i] = is_one_array ? positional.data() : &rest_;
        return true;
      }
      if (positional.empty()) return true;
      given_[i] = positional.data();
      positional = positional.subspan(1);
    }
    for (const Argument& extra : positional) {
      if (!extra.is<Argument::Absent>()) return explains_ && refuse_extra(extra);
    }
    return true;
  }

  bool refuse_extra(const Argument& extra) const {
    const char* way_out = "";
    if (extra.is<Scalar>() && !slots_.empty() && slots_[0].name == "shape") {
      way_out = "; the shape goes in one array";
    } else if (extra.is<DType>() &&
               std::ranges::find(slots_, "dtype", &Slot::name) != slots_.end()) {
      way_out = "; a dtype goes by name, as in { dtype }";
    }
    return refuse({"got one argument too many: ", extra, way_out});
  }

  bool place_named(std::span<const NamedArgument> named) {
    ++progress_;
    for (const auto& [name, value] : named) {
      const auto slot = std::ranges::find(slots_, name, &Slot::name);
      if (slot == slots_.end() || name.empty()) return explains_ && refuse_name(name);
      if (value.is<Argument::Absent>()) continue;
      const Argument*& given = given_[slot - slots_.begin()];
      if (!given->is<Argument::Absent>()) return refuse({name, " is given twice"});
      given = &value;
    }
    return true;
  }

  bool refuse_name(std::string_view name) const {
    std::string known;
    for (const Slot& slot : slots_) {
      if (slot.name.empty() || slot.name == "input") continue;
      append_text(known, {known.empty() ? "" : ", ", slot.name});
    }
    return refuse({"unknown option ", Argument(name), "; expected ",
                   known.empty() ? "none" : "one of ", known});
  }

  bool check_types() {
    for (size_t i = 0; i < slots_.size(); ++i) {
      const Slot& slot = slots_[i];
      if (given_[i]->is<Argument::Absent>()) {
        given_[i] = &slot.fallback;
        if (slot.may_be_absent) continue;
      }
      if (slot.type->accepts(*given_[i]) || (slot.optional && given_[i]->is_none())) continue;
      progress_ += i;
      return explains_ &&
             refuse({slot.name, " must be ", slot.type->expected, ", got ", *given_[i]});
    }
    return true;
  }

  std::span<const Slot> slots_;
  bool explains_;
  bool fits_;
  size_t progress_ = 0;
  Argument rest_;
  std::array<const Argument*, kMaxParameters> given_;
};

[[gnu::noinline]] void Api::invoke_with_stand_ins(const Definition& definition,
                                                  const Argument* const* given, Reply& reply) {
  const size_t count = definition.slots.size();
  std::array<BoundArgument, kMaxParameters> bound;
  std::array<const Argument*, kMaxParameters> replaced;
  for (size_t i = 0; i < count; ++i) {
    const Slot& slot = definition.slots[i];
    bound[i] = {slot.name, slot.type->typescript, slot.is_target, *given[i]};
    replaced[i] = &bound[i].value;
  }
  Reply draft(reply.request());
  {
    const Recording eager(false);
    const Untraced untraced;
    const StandIns stand_ins(definition.name, {bound.data(), count});
    definition.invoke(definition.function, replaced.data(), draft);
    stand_ins.finish(draft.first_tensor());
  }
  const auto is_written = [&](const BoundArgument& argument) {
    return argument.is_target && argument.value.tensor() != nullptr;
  };
  if (std::none_of(bound.data(), bound.data() + count, is_written)) reply.append(std::move(draft));
}

void Api::call(size_t index, const Arguments& arguments, Reply& reply) const {
  const Definition* definition = &definitions_[index];
  if (definition->invoke == nullptr) {
    return reinterpret_cast<RawFunction>(definition->function)(arguments, reply);
  }
  const Definition* closest = definition;
  size_t best_progress = 0;
  for (;; ++definition) {
    const Binding binding(*definition, arguments, false);
    if (binding.fits()) {
      if (reply.request().has_registered() && !takes_any_dtype(definition->name)) {
        invoke_with_stand_ins(*definition, binding.given(), reply);
      } else {
        definition->invoke(definition->function, binding.given(), reply);
      }
      if (const Tensor* target = binding.target()) {
        reply.clear();
        reply.write_argument(*target, false);
      }
      return;
    }
    if (binding.progress() > best_progress) {
      best_progress = binding.progress();
      closest = definition;
    }
    if (!definition->has_overload) break;
  }
  const Binding explanation(*closest, arguments, true);
}

void Api::add(std::string_view name, std::initializer_list<Name> names, std::span<const Kind> kinds,
              const char* result, AnyFunction function, Invoker invoke) {
  std::vector<Slot> slots;
  slots.reserve(kinds.size());
  bool by_name_only = false;
  for (const Name& given : names) {
    std::string_view text = given.text;
    by_name_only |= text == "*" || text.empty();
    if (text == "*") continue;
    const bool is_rest = text.starts_with("...");
    if (is_rest) text.remove_prefix(3);

    Argument fallback;
    if (given.word != nullptr) {
      fallback = given.word;
    } else if (given.has_default) {
      fallback = std::visit([](auto value) { return Argument(value); }, given.fallback);
    }
    if (slots.size() == kinds.size()) std::abort();  // More names than parameters.
    const Kind& kind = kinds[slots.size()];
    slots.push_back(
        {kind, text, fallback, is_rest, by_name_only, kind.optional || given.has_default});
  }
  if (slots.size() != kinds.size()) std::abort();  // Fewer names than parameters.
  if (!definitions_.empty()) definitions_.back().has_overload = definitions_.back().name == name;
  size_t fewest = slots.size();
  while (fewest != 0 && slots[fewest - 1].may_be_absent) --fewest;
  size_t plain = 0;
  while (plain < slots.size() && !slots[plain].is_rest && !slots[plain].by_name_only) ++plain;
  definitions_.push_back(
      {std::string(name), std::move(slots), result, function, invoke, fewest, plain, false});
}

void Api::define_raw(std::string_view name, RawFunction function) {
  add(name, {}, {}, "unknown", reinterpret_cast<AnyFunction>(function), nullptr);
}

std::string Api::describe() const {
  std::string json = "[";
  for (const Definition& definition : definitions_) {
    append_text(json, {R"({"name":")", definition.name, R"(","result":")", definition.result,
                       R"(","parameters":[)"});
    for (const Slot& slot : definition.slots) {
      const bool has_default = !slot.fallback.is<Argument::Absent>();
      append_text(json, {R"({"name":")", slot.name, R"(","type":")", slot.type->typescript,
                         R"(","nullable":)", Scalar(slot.optional), R"(,"rest":)",
                         Scalar(slot.is_rest), R"(,"byName":)", Scalar(slot.by_name_only)});
      if (has_default) append_text(json, {R"(,"default":)", slot.fallback});
      json += &slot == &definition.slots.back() ? "}" : "},";
    }
    json += &definition == &definitions_.back() ? "]}" : "]},";
  }
  return json + "]";
}

Family::Family(void (*define)(Api&)) { define(mutable_api()); }

const Api& api() { return mutable_api(); }

}  // namespace tensorlane::bindings
