// Compiled functions against the same functions run eagerly.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "./support/compare.mjs";
import { layouts } from "./support/layouts.mjs";
import { Random } from "./support/random.mjs";

// Large enough to be recorded, and square so that transposes fit everything.
const SIZE = 52;
const DTYPES = [
  "float32",
  "float32",
  "float64",
  "float16",
  "uint8",
  "int32",
  "int64",
  "bool",
  "complex64",
];
const UNARY = [
  "neg",
  "abs",
  "exp",
  "sqrt",
  "tanh",
  "square",
  "floor",
  "isnan",
  "sigmoid",
  "nanToNum",
  "clone",
];
const BINARY = [
  "add",
  "sub",
  "mul",
  "add",
  "sub",
  "mul",
  "div",
  "maximum",
  "lt",
  "eq",
  "remainder",
  "pow",
];
const SCALARS = [2, 0.5, -0, -3, 7n, true, 300];
const VIEWS = [
  (x) => x.T,
  (x) => x.get("::-1"),
  (x) => x.get(3),
  (x) => x.get("...", 5, null),
  (x) => x.flatten().unflatten(0, [SIZE, -1]),
  (x) => x.diagonal(),
  (x) => x.expand(SIZE, SIZE),
  (x) => x.reshape(4, -1).get(":", "::-1").reshape(x.shape),
  (x) => x.roll(3, 0),
];

/** A step takes a way to choose earlier values, and gives a new value. */
function randomStep(random) {
  const [unary, binary, scalar] = [UNARY, BINARY, SCALARS].map((list) => random.pick(list));
  const [view, dtype, dim] = [VIEWS, DTYPES, [0, -1]].map((list) => random.pick(list));
  return random.pick([
    (a) => a[unary](),
    (a, b) => a[binary](b),
    (a, b) => a[binary](b),
    (a, b) => a[binary](b, { dtype }),
    (a) => a[binary](scalar),
    (a) => tl[binary](scalar, a),
    (a, b) => a.add(b, { alpha: scalar }),
    (a, b, c) => tl.where(a.ne(0), b, c),
    (a, b, c) => tl.addN([a, b, c]),
    (a) => a.to(tl[dtype]),
    view,
    view,
    // These reductions are exact in any order.
    (a) => a.amax(dim, true),
    (a) => a.gt(0).sum(dim),
    (a, b) => a.add_(b),
    (a, b) => a.get("1:").copy_(b.get(":-1")).amin(),
    (a, b, c) => a.mul(b, { accumulate: c }),
  ]);
}

function randomFunction(random) {
  const steps = Array.from({ length: random.integer(2, 40) }, () => ({
    step: randomStep(random),
    // Mostly the newest value, so that chains form.
    ages: [0, 1, 2].map((i) => (i === 0 && random.uniform() < 0.7 ? 0 : random.integer(0, 9))),
  }));
  const returned = [0, random.integer(0, 9)];
  return (...inputs) => {
    const values = [...inputs];
    const errors = [];
    const aged = (age) => values.at(-1 - (age % values.length));
    for (const [index, { step, ages }] of steps.entries()) {
      try {
        values.push(step(...ages.map(aged)));
      } catch (error) {
        errors.push(`${index}: ${error.message}`);
      }
    }
    return { results: returned.map(aged), errors };
  };
}

test("random graphs give the same bits, strides, errors and writes, as infer predicts", () => {
  const random = new Random("compile");
  const generator = new tl.Generator(1);
  const before = tl.memory();
  let inferredRounds = 0;
  for (let round = 0; round < 600; round++) {
    tl.scope(() => {
      const fn = randomFunction(random);
      const makers = [0, 1, 2].map(() => {
        const values = tl.randn([SIZE, SIZE], { generator }).mul(4).to(tl[random.pick(DTYPES)]);
        const arrange = random.pick(Object.values(layouts));
        return () => arrange(values);
      });
      const [eagerInputs, inputs] = [0, 1].map(() => makers.map((make) => make()));
      const eager = fn(...eagerInputs);
      const compiled = tl.compile(fn)(...inputs);
      assert.deepEqual(compiled.errors, eager.errors);
      const expected = [...eager.results, ...eagerInputs];
      for (const [i, actual] of [...compiled.results, ...inputs].entries()) {
        const { strides, weakType } = expected[i];
        assertTensor(actual, expected[i], { label: `round ${round}`, strides, weakType });
      }

      // Without data or strides, inference meets no error that depends on those.
      const inferred = tl.infer(fn, ...inputs);
      if (String(inferred.errors) !== String(eager.errors)) return;
      inferredRounds++;
      const specs = eager.results.map(({ dtype, shape, weakType }) => ({ dtype, shape, weakType }));
      assert.deepEqual(inferred.results, specs, `round ${round}`);
    });
  }
  assert.ok(inferredRounds > 400, `only ${inferredRounds} rounds checked inference`);
  assert.deepEqual([tl.memory().tensors, tl.memory().bytes], [before.tensors, before.bytes]);
});

test("a chain with a closing reduction makes no temporary tensors", () => {
  const column = tl.ones([20_000, 1]);
  const before = tl.memory().heapBytes;
  const total = tl.compile((x) => x.add(x.T).mul(0.25).square().mean(1).amax())(column);
  assert.equal(total.item(), 0.25);
  assert.ok(tl.memory().heapBytes - before < 50e6, "each temporary would take 1.6 GB");
});

test("fused sums agree with eager ones", () => {
  const generator = new tl.Generator(2);
  for (const shape of [[9001], [3001, 3], [3, 3001], [70, 1100], [40, 30, 20]]) {
    const x = tl.randint(0, 9, shape, { generator, dtype: "uint8" });
    for (const dims of [[], [0], [-1]]) {
      const fn = (a) => a.sub(0.5).mul(a.get(-1)).T.sum(dims);
      assertTensor(tl.compile(fn)(x), fn(x));
      const floats = x.to(tl.float32);
      for (const term of [(a, b) => a.mul(b), (a, b) => b.sub(a).square(), (a) => a.square()]) {
        const paired = (a) => term(a, a.get(-1)).sum(dims);
        assertTensor(tl.compile(paired)(floats), paired(floats));
      }
    }
  }
});

test("long chains, and loops that drop their results, run in bounded memory", () => {
  const x = tl.ones([250_000]);
  const chain = tl.compile((start) => {
    let sum = start;
    for (let i = 0; i < 10_000; i++) sum = sum.get(":3000").add(1);
    return sum;
  });
  assert.equal(chain(x).amin().item(), 10_001);
  tl.compile(() => {
    for (let i = 0; i < 1000; i++) tl.ones([250_000]).get(":4000").add(x.get(":4000"));
  })();
  assert.ok(tl.memory().heapBytes < 512 * 2 ** 20);
});

test("kept tensors are computed, even after a throw, and lent memory is up to date", () => {
  const x = tl.ones([5000]);
  let kept;
  const failing = tl.compile(() => {
    kept = tl.keep(x.mul(2));
    throw new SyntaxError("mine");
  });
  assertThrows(failing, SyntaxError, /mine/);
  const writing = tl.compile(() => {
    const before = x.add(1);
    x.withData((data) => data.fill(5));
    return before.add(kept);
  });
  assertTensor(writing(), tl.full([5000], 4));
  assertThrows(() => tl.compile(async () => {}), TypeError, /async/);
});

test("n-ary ops promote all operands together", () => {
  const bytes = tl.full([3000], 200, { dtype: "uint8" });
  assertTensor(tl.addN([bytes, bytes, tl.ones([1], { dtype: "int16" })]).amax(), 401, {
    dtype: "int16",
  });
  assertTensor(tl.addN([bytes, bytes], { dtype: "int32" }).amax(), 400, { dtype: "int32" });
  assertTensor(tl.meanN([bytes, bytes, 50]).amax(), 150, { dtype: "float32" });
  assertTensor(tl.addN(Array(500).fill(bytes.to(tl.int32))).amin(), 100_000, { dtype: "int32" });
  const large = tl.full([2], 60_000, { dtype: "float16" });
  assertTensor(tl.meanN([large, large]), large);
  assert.ok(!tl.sharesMemory(tl.mulN([bytes]), bytes));
  assertThrows(() => tl.addN([bytes, 100]), RangeError, /overflow/);
  assertThrows(() => tl.addN([100, bytes]), RangeError, /overflow/);
  assertThrows(() => tl.maximumN([300, bytes]), RangeError, /does not fit/);
});
