#include "kernels/kernel.h"

#include <cstring>

#include "kernels/bytes.h"

namespace tensorlane::kernels {
namespace {

template <class T>
bool any_outside_range(Source values, Vec<T> first, Vec<T> span, size_t count) {
  const auto outside = [&] { return hn::Gt(load_bytes<T>(values.data) - first, span); };
  Mask<T> found = hn::MaskFalse(Tag<T>());
  for (; count >= kLanes<T>; count -= kLanes<T>) {
    found = hn::Or(found, outside());
    values.data += values.stride * kLanes<T>;
  }
  found = hn::Or(found, hn::And(outside(), hn::FirstN(Tag<T>(), count)));
  return !hn::AllFalse(Tag<T>(), found);
}

}  // namespace

void Kernel::run(std::byte* out, const Source* sources, size_t count) const {
  const size_t steps = count >> step_log2;
  const size_t done = steps << step_log2;
  if (steps != 0) run_steps(out, sources, steps);
  if (done == count) return;

  // The tail takes the same instructions as the rest, so no result depends on the length. Unless
  // the op is in place, it steps back to overlap elements that are already done.
  bool steps_back = steps != 0;
  for (size_t i = 0; i < arity; ++i) steps_back &= sources[i].data != out;
  const size_t first = steps_back ? count - (size_t{1} << step_log2) : done;
  Source tails[kMaxArity];
  for (size_t i = 0; i < arity; ++i) {
    tails[i] = {sources[i].data + first * sources[i].stride, sources[i].stride};
  }
  if (steps_back) return run_steps(out + first * out_itemsize, tails, 1);

  alignas(kVectorBytes) std::byte last_step[kStepBytes];
  run_steps(last_step, tails, 1);
  copy_short(out + done * out_itemsize, last_step, (count - done) * out_itemsize);
}

bool any_outside(Source values, size_t itemsize, const std::byte* first, const std::byte* span,
                 size_t count) {
  return with_itemsize<8>(itemsize, [&](auto size) {
    using T = Word<decltype(size)::value>;
    return any_outside_range<T>(values, load_bytes<T>(first), load_bytes<T>(span), count);
  });
}

void repeat_element(std::byte* out, const std::byte* element, size_t itemsize) {
  const Bytes repeated = with_itemsize(
      itemsize, [&](auto size) { return load_repeated<decltype(size)::value>(element); });
  for (size_t i = 0; i < kStepBytes; i += kVectorBytes) store_bytes(repeated, out + i);
}

}  // namespace tensorlane::kernels
