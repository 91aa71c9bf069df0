import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "./support/compare.mjs";

const COUNT = 200_000;

/** Asserts that a mean of `COUNT` values of at most this spread is within five standard errors. */
function assertMean(x, expected, spread = 1) {
  const mean = x.to(tl.float64).mean().item();
  assert.ok(
    Math.abs(mean - expected) < (5 * spread) / Math.sqrt(COUNT),
    `${mean} is not ${expected}`,
  );
}

test("uniform and normal values have their moments, in every float dtype", () => {
  tl.manualSeed(1);
  for (const dtype of ["float16", "bfloat16", "float32", "float64"]) {
    const uniform = tl.rand([COUNT], { dtype });
    assert.ok(uniform.ge(0).logicalAnd(uniform.lt(1)).all().item());
    assertMean(uniform, 0.5 - tl.finfo(dtype).eps / 4, 0.29);
    const normal = tl.randn([COUNT], { dtype }).to(tl.float64);
    assertMean(normal, 0);
    assertMean(normal.square(), 1, 1.42);
    assertMean(normal.pow(4), 3, 9.8);
    for (const lag of [1, 2, 4]) assertMean(normal.mul(normal.roll(lag)), 0);
  }
  assertMean(tl.randn([COUNT], { dtype: "complex64" }).abs().square(), 1);
});

test("integers cover their range evenly, up to 64 bits", () => {
  tl.manualSeed(2);
  const dice = tl.randint(-2, 4, [COUNT], { dtype: "int8" });
  for (let face = -2; face < 4; face++) assertMean(dice.eq(face), 1 / 6, 0.38);
  for (const high of [3n << 62n, 1n << 64n]) {
    const wide = tl.randint(high, [COUNT], { dtype: "uint64" });
    assertMean(wide.to(tl.float64).div(Number(high)), 0.5, 0.29);
    assertMean(wide.remainder(3n).eq(0), 1 / 3, 0.48);
  }
  assertThrows(() => tl.randint(0, 300, [1], { dtype: "uint8" }), RangeError, /cannot hold/);
  assertThrows(() => tl.randint(5, 5, [1]), RangeError, /less than/);
  assertThrows(() => tl.randint(0.5, 5, [1]), RangeError, /whole numbers/);
  assertThrows(() => tl.randint(2 ** 53, [1], { dtype: "int64" }), RangeError, /must be a bigint/);
  assertThrows(() => tl.randint(-(2 ** 60), 0, [1]), RangeError, /must be a bigint/);
});

test("multinomial follows the weights, and never draws one of zero", () => {
  tl.manualSeed(3);
  const weights = tl.tensor([0, 1, 0, 3, 0]);
  const drawn = weights.multinomial(COUNT, true);
  assert.deepEqual(drawn.unique().toArray(), [1, 3]);
  assertMean(drawn.eq(3), 0.75, 0.44);
  const pairs = weights.expand(COUNT, 5).multinomial(2);
  assertMean(pairs.select(1, 0).eq(3), 0.75, 0.44);
  assert.ok(pairs.sum(1).eq(4).all().item());
  assertThrows(() => weights.multinomial(3), RangeError, /positive weights/);
  assertThrows(() => weights.sub(1).multinomial(1), RangeError, /negative/);
});

test("a generator outlives its scope, repeats with its seed, and stands still on an error", () => {
  const generator = tl.scope(() => [new tl.Generator(7)])[0];
  assertThrows(() => tl.randperm(300, { generator, dtype: "int8" }), RangeError, /cannot hold/);
  const first = tl.randperm(500, { generator });
  assert.ok(!first.equal(tl.randperm(500, { generator })));
  tl.manualSeed(7);
  assertTensor(tl.randperm(500), first);
  assertTensor(tl.randperm(500, { generator: generator.manualSeed(7n) }), first);
  assert.ok(
    !tl
      .rand([9], { generator: new tl.Generator() })
      .equal(tl.rand([9], { generator: new tl.Generator() })),
  );
  assertThrows(() => tl.manualSeed(1.5), RangeError, /whole number/);
});

test("a tensor is no generator, and a generator no tensor", () => {
  const lookalike = tl.zeros([2], { dtype: "uint64" });
  assertThrows(() => tl.rand([4], { generator: lookalike }), TypeError, /must be a tl.Generator/);
  assert.deepEqual(lookalike.toArray(), [0n, 0n]);
  assertThrows(() => tl.fill_(new tl.Generator(1), 0), TypeError, /must be a tensor/);
  assert.deepEqual(tl.rand([4], { generator: null }).shape, [4]);
});

test("every order of three is as likely as the others", () => {
  const generator = new tl.Generator(3);
  const counts = new Map();
  for (let i = 0; i < 6000; i++) {
    const order = String(tl.randperm(3, { generator }).toArray());
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  assert.equal(counts.size, 6);
  for (const count of counts.values()) assert.ok(Math.abs(count - 1000) < 120, `${count} of 6000`);
});
