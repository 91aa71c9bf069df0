// The transcendental functions over their whole domain, against JavaScript's float64 ones.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor, ulp } from "./support/compare.mjs";
import { Random } from "./support/random.mjs";

/** By a series of positive terms, which is accurate to a few float64 roundings. */
function erf(x) {
  if (!(Math.abs(x) < 6)) return Math.sign(x);
  let sum = x;
  for (let n = 1, term = x; Math.abs(term) > 1e-18 * Math.abs(sum); n++) {
    term *= (2 * x * x) / (2 * n + 1);
    sum += term;
  }
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}

const sigmoid = (x) => (x < 0 ? Math.exp(x) / (1 + Math.exp(x)) : 1 / (1 + Math.exp(-x)));

function silu(x) {
  if (x === -Infinity) return -0;
  // The sigmoid alone would be subnormal, and have lost bits.
  return x < -700 ? x * Math.exp(x / 2) * Math.exp(x / 2) : x * sigmoid(x);
}

const fromMath =
  "exp expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh";

/** By op: the reference, the bound in ULP, and one in epsilons that will also do. */
const functions = {
  ...Object.fromEntries(fromMath.split(" ").map((name) => [name, [Math[name], 4]])),
  exp2: [(x) => 2 ** x, 4],
  rsqrt: [(x) => 1 / Math.sqrt(x), 4],
  erf: [erf, 4],
  sigmoid: [sigmoid, 8],
  silu: [silu, 8],
  softplus: [(x) => (x > 20 ? x : Math.log1p(Math.exp(x))), 8],
  gelu: [(x) => (x < -10 ? 0 : 0.5 * x * (1 + erf(x / Math.SQRT2))), 8, 4],
};

function check(name, x, ulps) {
  const [reference, , epsilons = 0] = functions[name];
  const exact = tl.tensor(Float64Array.from(x.toTypedArray(), reference));
  const { eps } = tl.finfo(x.dtype === tl.float64 ? tl.float64 : tl.float32);
  const options = {
    ulps,
    atol: epsilons * eps,
    anyZeroSign: epsilons > 0,
    label: name,
    operands: [x],
  };
  assertTensor(x[name](), exact.to(x.dtype), options);
}

const everyHalf = Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits);
const stridedFloats = Uint32Array.from({ length: 2 ** 18 }, (_, i) => i * 16381);
const random = new Random("accuracy");
const moderate = Float64Array.from(
  { length: 2 ** 16 },
  (_, i) => random.uniform(-1, 1) * 2 ** (i % 10),
);

for (const [name, [, ulps]] of Object.entries(functions)) {
  test(`${name} is accurate for every half float, and across float32 and float64`, () => {
    tl.scope(() => {
      for (const dtype of ["float16", "bfloat16"])
        check(name, tl.fromBytes(everyHalf, { dtype }), 1);
      check(name, tl.fromBytes(stridedFloats, { dtype: "float32" }), ulps);
      check(name, tl.tensor(moderate, { dtype: "float32" }), ulps);
      // Those two references are too coarse for float64, which the recorded cases cover.
      if (name === "erf" || name === "gelu") return;
      check(name, tl.tensor(moderate).mul(Math.PI / 3), ulps);
      check(name, tl.fromBytes(random.bytes(2 ** 18), { dtype: "float64" }), ulps);
    });
  });
}

test("unusual operands do not change their neighbours' results, in place or not", () => {
  const unusual = [0, -0, 2, 0.5, -1, 90, -110, 800, 7000, 1e30, 1e-40, -Infinity, Number.NaN];
  const draw = (share) =>
    Array.from({ length: 700 }, () =>
      random.uniform() < share ? random.pick(unusual) : random.uniform(0.1, 3),
    );
  const binary = ["pow", "atan2", "logaddexp", "fmod", "remainder"];
  for (const dtype of ["float32", "float64"]) {
    for (const name of [...Object.keys(functions), ...binary]) {
      tl.scope(() => {
        const operands = [0.02, 0.01].map((share) => tl.tensor(draw(share), { dtype }));
        const [x, ...others] = binary.includes(name) ? operands : [operands[0]];
        const alone = x.unbind().map((one, i) => one[name](...others.map((y) => y.get(i))));
        const expected = tl.stack(alone);
        assertTensor(x[name](...others), expected, { label: name });
        assertTensor(x[`${name}_`](...others), expected, { label: `${name}_` });
      });
    }
  }
});

test("remainders are exact on both sides of a short quotient", () => {
  for (const dtype of ["float32", "float64"]) {
    const y = tl.tensor(moderate.subarray(0, 2 ** 14), { dtype });
    // Runs of equal quotients, so that whole steps are short or long.
    const quotients = [
      0.5,
      3,
      2047,
      4095,
      4096,
      4097,
      2 ** 20,
      2 ** 25,
      2 ** 25 + 1,
      2 ** 27 + 1,
    ].map((quotient) => y.mul(quotient));
    for (const x of [...quotients, ...quotients.map((exact) => exact.add(y.mul(0.3)))]) {
      const divisors = y.toTypedArray();
      const rests = x.toTypedArray().map((value, i) => value % divisors[i]);
      assertTensor(x.fmod(y), tl.tensor(rests));
      const wrap = (rest, i) =>
        rest !== 0 && rest < 0 === divisors[i] < 0 ? divisors[i] - rest : -rest;
      assertTensor(x.neg().remainder(y), tl.tensor(rests.map(wrap)), { anyZeroSign: true });
    }
  }
});

test("the power 2 is the square", () => {
  for (const dtype of ["float16", "float32", "float64"]) {
    const x = tl.tensor(moderate.subarray(0, 3001), { dtype });
    const expected = x.pow(tl.fullLike(x, 2));
    assertTensor(x.pow(2), expected);
    assertTensor(tl.compile((a) => a.neg().pow(2))(x), expected);
    assertTensor(x.pow_(2), expected);
  }
});

test("exact results are exact", () => {
  for (const [dtype, most] of [
    ["float32", 10],
    ["float64", 22],
  ]) {
    const whole = tl.arange(most + 1).to(tl[dtype]);
    assertTensor(
      tl
        .tensor(
          whole.toArray().map((n) => Number(`1e${n}`)),
          { dtype },
        )
        .log10(),
      whole,
    );
    assertTensor(whole.sub(5).exp2().log2(), whole.sub(5));
    const zero = tl.zeros([1], { dtype });
    assert.deepEqual(
      [zero.cos(), zero.exp(), zero.cosh(), zero.add(30).tanh()].map((x) => x.item()),
      [1, 1, 1, 1],
    );
    assert.ok(Math.abs(zero.sub(1).acos().item() - Math.PI) < ulp(Math.PI, dtype));
  }
});
