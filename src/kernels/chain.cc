#include "kernels/chain.h"

#include <array>
#include <utility>

#include "kernels/convert.h"
#include "kernels/functors/arithmetic.h"
#include "kernels/functors/division.h"
#include "kernels/functors/selection.h"
#include "kernels/functors/unary.h"

namespace tensorlane::kernels {
namespace {

struct MultiplyAdd : Hot {
  template <class V>
  HWY_INLINE V operator()(V a, V b, V c) const {
    return functors::Add()(functors::Mul()(a, b), c);
  }
};

/// A link with the choice of its code made: twice its op, plus 1 if its operand is repeated.
struct Step {
  uint32_t code;
  const std::byte* data;
  const std::byte* second = nullptr;  // An addend or a scale.
  const std::byte* third = nullptr;
};

constexpr uint32_t code_of(LinkOp op, bool repeated) {
  return 2 * static_cast<uint32_t>(op) + (repeated ? 1 : 0);
}

/// A product and a sum use different units of the processor, so one step does both. Its code is
/// this, plus 1 if the factor is repeated and 2 if the addend is.
constexpr uint32_t kMultiplyAdd = code_of(LinkOp::kFromUint8, true) + 1;

constexpr uint32_t scaled_code_of(LinkOp op) {
  return kMultiplyAdd + 3 + static_cast<uint32_t>(op);
}

/// Two steps of Horner's rule, which load their factor only once.
constexpr uint32_t kHornerPair = scaled_code_of(LinkOp::kMultiply) + 1;

/// The running values of `kVectors` vectors at a byte offset in the spans.
template <class T, size_t kVectors>
struct Registers {
  std::array<Vec<T>, kVectors> values;
  size_t offset;

  template <bool kRepeated, class Functor>
  HWY_INLINE void apply(const std::byte* operand, Functor functor) {
    const std::byte* const span = operand + (kRepeated ? 0 : offset);
    const Vec<T> first = load_bytes<T>(span);
    HWY_UNROLL(16)
    for (size_t i = 0; i < kVectors; ++i) {
      values[i] =
          functor(values[i], kRepeated || i == 0 ? first : load_bytes<T>(span + i * kVectorBytes));
    }
  }

  template <class Functor>
  HWY_INLINE void apply_alone(Functor functor) {
    HWY_UNROLL(16)
    for (Vec<T>& value : values) value = functor(value);
  }

  template <class From>
  HWY_INLINE void convert_from(const std::byte* span) {
    span += offset / (sizeof(T) / sizeof(From));
    HWY_UNROLL(8)
    for (size_t i = 0; i < kVectors; i += 2) {
      const Octet<T> octet =
          convert<T, From>(read_octet<From>(span + i * kLanes<T> * sizeof(From)));
      values[i] = octet[0];
      values[i + 1] = octet[1];
    }
  }

  HWY_INLINE void start(const Step& step) {
    const auto replace = [](Vec<T> /*x*/, Vec<T> y) { return y; };
    if (step.code == code_of(LinkOp::kNone, false)) return apply<false>(step.data, replace);
    if constexpr (std::is_same_v<T, float>) {
      if (step.code == code_of(LinkOp::kFromUint8, false)) return convert_from<uint8_t>(step.data);
      if (step.code == code_of(LinkOp::kFromInt32, false)) return convert_from<int32_t>(step.data);
    }
    apply<true>(step.data, replace);
  }

  template <bool kRepeatedFactor, bool kRepeatedAddend>
  HWY_INLINE void multiply_add(const Step& step) {
    apply<kRepeatedFactor>(step.data, functors::Mul());
    apply<kRepeatedAddend>(step.second, functors::Add());
  }

  template <class Functor>
  HWY_INLINE void apply_scaled(const Step& step, Functor functor) {
    const Vec<T> scale = load_bytes<T>(step.second);
    apply<false>(step.data,
                 [&](Vec<T> x, Vec<T> y) { return functor(x, functors::Mul()(y, scale)); });
  }

  HWY_INLINE void horner_pair(const Step& step) {
    const Vec<T> first = load_bytes<T>(step.second);
    const Vec<T> second = load_bytes<T>(step.third);
    apply<false>(step.data, [&](Vec<T> x, Vec<T> y) {
      return MultiplyAdd()(MultiplyAdd()(x, y, first), y, second);
    });
  }

  HWY_INLINE void run(const Step& step) {
    using V = Vec<T>;
    const auto subtract_from = [](V x, V y) { return functors::Sub()(y, x); };
#define TENSORLANE_LINK(op, functor)                                        \
  case code_of(LinkOp::op, false): return apply<false>(step.data, functor); \
  case code_of(LinkOp::op, true): return apply<true>(step.data, functor)

    switch (step.code) {
      TENSORLANE_LINK(kAdd, functors::Add());
      TENSORLANE_LINK(kSubtract, functors::Sub());
      TENSORLANE_LINK(kSubtractFrom, subtract_from);
      TENSORLANE_LINK(kMultiply, functors::Mul());
      TENSORLANE_LINK(kDivide, functors::Div());
      TENSORLANE_LINK(kMaximum, functors::Maximum());
      TENSORLANE_LINK(kMinimum, functors::Minimum());
      case code_of(LinkOp::kRelu, true): return apply_alone(functors::Relu());
      case kMultiplyAdd: return multiply_add<false, false>(step);
      case kMultiplyAdd + 1: return multiply_add<true, false>(step);
      case kMultiplyAdd + 2: return multiply_add<false, true>(step);
      case kMultiplyAdd + 3: return multiply_add<true, true>(step);
      case scaled_code_of(LinkOp::kAdd): return apply_scaled(step, functors::Add());
      case scaled_code_of(LinkOp::kSubtract): return apply_scaled(step, functors::Sub());
      case scaled_code_of(LinkOp::kMultiply): return apply_scaled(step, functors::Mul());
      case kHornerPair: return horner_pair(step);
      default: return apply_alone(functors::Square());
    }
#undef TENSORLANE_LINK
  }
};

/// Runs whole groups of vectors from `offset` on, into `out`, and returns the offset after them.
template <class T, size_t kVectors>
HWY_NOINLINE size_t run_groups(std::byte* out, const Step* first, const Step* end, size_t offset,
                               size_t limit) {
  constexpr size_t kBytes = kVectors * kVectorBytes;
  Registers<T, kVectors> registers = {{}, offset};
  for (; registers.offset + kBytes <= limit; registers.offset += kBytes, out += kBytes) {
    registers.start(*first);
    HWY_UNROLL(1)
    for (const Step* step = first + 1; step != end; ++step) registers.run(*step);
    HWY_UNROLL(16)
    for (size_t i = 0; i < kVectors; ++i) store_bytes(registers.values[i], out + i * kVectorBytes);
  }
  return registers.offset;
}

template <class T>
void run_as(std::byte* out, const Step* first, const Step* end, size_t bytes) {
  // As many vectors as leave the engine a few registers of its own.
  constexpr size_t kMany = 12;
  constexpr size_t kFew = kStepBytes / kVectorBytes;
  size_t done = run_groups<T, kMany>(out, first, end, 0, bytes);
  if (bytes - done >= kStepBytes) done = run_groups<T, kFew>(out + done, first, end, done, bytes);
  if (done == bytes) return;
  alignas(kVectorBytes) std::byte last[kStepBytes];
  run_groups<T, kFew>(last, first, end, done, done + kStepBytes);
  copy_short(out + done, last, bytes - done);
}

DType float_of(size_t itemsize) {
  return itemsize == sizeof(float) ? DType::kFloat32 : DType::kFloat64;
}

}  // namespace

LinkOp link_op(const Kernel& kernel, bool x_is_first) {
  const DType dtype = float_of(kernel.out_itemsize);
  const auto is = [&](Op op) { return &op_kernel(op, dtype) == &kernel; };
  const auto converts = [&](DType from) { return &cast_kernel(from, DType::kFloat32) == &kernel; };
  if (is(Op::kAdd)) return LinkOp::kAdd;
  if (is(Op::kMul)) return LinkOp::kMultiply;
  if (is(Op::kSub)) return x_is_first ? LinkOp::kSubtract : LinkOp::kSubtractFrom;
  if (!x_is_first) return LinkOp::kNone;
  if (is(Op::kDiv)) return LinkOp::kDivide;
  if (is(Op::kMaximum)) return LinkOp::kMaximum;
  if (is(Op::kMinimum)) return LinkOp::kMinimum;
  if (is(Op::kSquare)) return LinkOp::kSquare;
  if (is(Op::kRelu)) return LinkOp::kRelu;
  if (converts(DType::kInt32)) return LinkOp::kFromInt32;
  return converts(DType::kUint8) || converts(DType::kBool) ? LinkOp::kFromUint8 : LinkOp::kNone;
}

const Kernel& multiply_add_kernel(size_t itemsize) {
  return itemsize == sizeof(float) ? Map<MultiplyAdd, float, 3>::kKernel
                                   : Map<MultiplyAdd, double, 3>::kKernel;
}

void run_chain(std::byte* out, Source first, std::span<const Link> links, size_t count,
               size_t itemsize) {
  // A repeated operand is converted or scaled once, ahead of the loop.
  alignas(kVectorBytes) std::byte constants[kMaxLinks * kStepBytes];
  std::byte* next_constant = constants;
  const auto precompute = [&](const Kernel& kernel, const Link& link) {
    const Source sources[] = {link.operand, {link.scale, 0}};
    kernel.run_steps(next_constant, sources, 1);
    return std::exchange(next_constant, next_constant + kStepBytes);
  };

  Step steps[kMaxLinks + 1];
  Step* end = steps;
  *end++ = {code_of(LinkOp::kNone, first.stride == 0), first.data};
  for (Link link : links) {
    const bool repeated = link.operand.stride == 0 || ignores_operand(link.op);
    if (repeated && link.scale != nullptr) {
      link = {link.op, {precompute(op_kernel(Op::kMul, float_of(itemsize)), link), 0}};
    }
    Step& before = end[-1];
    if (link.op >= LinkOp::kFromInt32) {
      const DType from = link.op == LinkOp::kFromInt32 ? DType::kInt32 : DType::kUint8;
      before = {
          code_of(link.op, repeated),
          repeated ? precompute(cast_kernel(from, DType::kFloat32), link) : link.operand.data};
    } else if (link.scale != nullptr) {
      *end++ = {scaled_code_of(link.op), link.operand.data, link.scale};
    } else if (link.op == LinkOp::kAdd &&
               before.code / 2 == static_cast<uint32_t>(LinkOp::kMultiply)) {
      before = {kMultiplyAdd + before.code % 2 + (repeated ? 2 : 0), before.data,
                link.operand.data};
      Step& earlier = end[-2];
      if (before.code == kMultiplyAdd + 2 && earlier.code == before.code &&
          earlier.data == before.data) {
        earlier = {kHornerPair, earlier.data, earlier.second, (--end)->second};
      }
    } else {
      *end++ = {code_of(link.op, repeated), link.operand.data};
    }
  }
  (itemsize == sizeof(float) ? run_as<float> : run_as<double>)(out, steps, end, count * itemsize);
}

}  // namespace tensorlane::kernels
