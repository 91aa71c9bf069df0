// Recording, fusion and the plan cache, as a C++ caller sees them.
#include "exec/plan.h"
#include "exec/recording.h"
#include "ops/assign.h"
#include "ops/elementwise.h"
#include "ops/equality.h"
#include "ops/hash.h"
#include "ops/reduce.h"
#include "ops/to.h"
#include "ops/views.h"
#include "tensor_checks.h"

namespace tensorlane {
namespace {

Tensor ramp() { return reshape(arange(0, 70 * 90, 1, {DType::kFloat32}), {70, 90}); }

Tensor formula(const Tensor& x, double gain) {
  const Tensor shifted = reverse_dims(sub(mul(x, gain), select(x, 0, 3)));
  return amax(add(mul(shifted, shifted), cast(mul(reverse_dims(x), gain), DType::kFloat16)),
              {Dims{1}});
}

TEST_CASE("a recorded expression equals the eager one, and a new scalar needs no new plan") {
  const Tensor x = ramp();
  const auto agrees = [&](double gain) {
    return equal(in_one_pass([&] { return formula(x, gain); }), formula(x, gain));
  };
  CHECK(agrees(0.5));
  const size_t made = plans_made();
  CHECK(made > 0);
  for (const double gain : {0.25, 3.0, -7.5}) CHECK(agrees(gain));
  CHECK(plans_made() == made);
}

TEST_CASE("a plan drops repeated and unused instructions, and chains the rest") {
  const Tensor x = ramp();
  Program program;
  const Program::Value input = program.input(x);
  const auto scaled = [&] {
    return program.apply(Op::kMul, input, program.constant(2.0, DType::kFloat32));
  };
  program.apply(Op::kExp, {&input, 1});
  const Program::Value square = program.apply(Op::kMul, scaled(), scaled());
  program.output(program.apply(Op::kAdd, square, input), empty_like(x));
  CHECK(program.instructions().size() == 5);
  CHECK(plan_for(program).instructions.size() == 3);
  CHECK(plan_for(program).instructions[0].chain_length == 3);
}

TEST_CASE("a write does not change what was recorded before it") {
  const Tensor x = ramp();
  const Recording recording;
  const Tensor whole = neg(x);
  const Tensor part = neg(narrow(x, 0, 0, 30));
  assign(x, 1.0);
  const Tensor later = neg(narrow(x, 0, 0, 30));
  assign(x, 2.0);
  CHECK(equal(whole, neg(ramp())));
  CHECK(equal(part, narrow(whole, 0, 0, 30)));
  CHECK(holds_everywhere(eq(later, -1)));
}

TEST_CASE("hashes follow equality") {
  const Argument pair[] = {1, 2.0};
  const Argument same[] = {true, 2};
  const Argument reversed[] = {2, 1};
  CHECK(hash(Argument::List{pair, 2}) == hash(Argument::List{same, 2}));
  CHECK(hash(Argument::List{pair, 2}) != hash(Argument::List{reversed, 2}));
  const Tensor x = ramp();
  CHECK(hash(x) != hash(reverse_dims(x)));
}

}  // namespace
}  // namespace tensorlane
