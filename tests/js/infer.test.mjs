import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertThrows } from "./support/compare.mjs";

const floats = (...shape) => tl.spec(tl.float32, shape);

test("symbols pass through views, reductions and products", () => {
  const weight = tl.ones([8, 4]);
  for (const [fn, shape] of [
    [(x) => x.matmul(weight).add(weight.get(0)), ["B", "T", 4]],
    [(x) => x.matmul(x.mT).softmax(-1), ["B", "T", "T"]],
    [(x) => x.reshape(x.shape[0], -1, 2, 4).transpose(1, 2), ["B", 2, "T", 4]],
    [(x) => x.reshape("B", "T", -1), ["B", "T", 8]],
    [(x) => x.flatten(0, 1), [null, 8]],
    [(x) => x.unflatten(2, [2, -1]).flatten(2), ["B", "T", 8]],
    [(x) => x.get(-1, "1:", null, "::2"), [null, 1, 4]],
    [(x) => x.mean(1, true).expand(-1, 5, -1), ["B", 5, 8]],
    [(x) => tl.cat([x, x], 1), ["B", null, 8]],
    [(x) => tl.stack(x.chunk(2, -1)), [2, "B", "T", 4]],
    [(x) => x.max(1).indices, ["B", 8]],
    [(x) => x.to("cpu", tl.float16).add_(tl.zeros(x.shape)), ["B", "T", 8]],
  ]) {
    assert.deepEqual(tl.infer(fn, floats("B", "T", 8)).shape, shape, String(fn));
  }
});

test("an op that needs a size says so, and a conflict names both shapes", () => {
  const x = floats("N", 3);
  for (const fn of [
    (a) => a.repeat(2, 1),
    (a) => a.squeeze(),
    (a) => a.unbind(0),
    (a) => a.numel,
  ]) {
    assertThrows(() => tl.infer(fn, x), RangeError, /symbolic/);
  }
  assertThrows(() => tl.infer(tl.add, x, floats(4)), RangeError, /^add: .*\[N, 3\] with \[4\]/);
  assertThrows(() => tl.infer(tl.matmul, x, floats(2, null)), RangeError, /\[N, 3\] by \[2, \?\]/);
  assertThrows(() => tl.infer((a) => a.sum().item(), x), Error, /no data/);
  assertThrows(() => tl.zeros(["N"]), TypeError, /whole number/);
  assertThrows(() => tl.spec(tl.int8, [-1]), RangeError, /size/);
});

test("a trace shows casts, alignment and weights, and leaves nothing behind", () => {
  const weight = tl.ones([3, 2]);
  const before = tl.memory().tensors;
  const graph = tl.trace(
    (x, y) => x.sub(y).mul_(2).matmul(weight).var(0),
    tl.spec(tl.uint8, ["N", 3]),
    tl.spec(tl.float16, [3]),
  );
  assert.deepEqual(String(graph).split("\n"), [
    "%0: uint8[N, 3] = input()",
    "%1: float16[3] = input()",
    "%2: float16[N, 3] = cast(%0)",
    "%3: float16[1, 3] = alignRank(%1)",
    "%4: float16[N, 3] = sub(%2, %3)",
    "%5: float16[1, 1] = constant(2)",
    "%6: float16[N, 3] = mul(%4, %5)",
    "%7: float32[3, 2] = constant()",
    "%8: float32[N, 3] = cast(%6)",
    "%9: float32[N, 2] = matmul(%8, %7)",
    "%10: float32[2] = var(%9)",
  ]);
  assert.equal(tl.memory().tensors, before);
  const mean = tl.trace((...xs) => tl.meanN(xs), floats(2), floats(2), floats(2));
  assert.deepEqual(
    mean.nodes.slice(3).map(({ op }) => op),
    ["add", "add", "constant", "div"],
  );
});

test("a node has the name of its op", () => {
  for (const op of [tl.nn.functional.normalize, tl.linalg.norm, tl.sum]) {
    assert.equal(tl.trace((x) => op(x), floats(2, 3)).nodes.at(-1).op, op.name);
  }
});

test("a trace keeps its edges when its tensors are evicted", () => {
  const { nodes } = tl.trace((x) => {
    const first = x.neg();
    for (let i = 0; i < 6000; i++) x.abs();
    return first.exp();
  }, floats("N"));
  assert.deepEqual(nodes.at(-1).inputs, [1]);
});

test("values that compare equal hash alike", () => {
  for (const equal of [
    [1, 1n, true, new tl.TypedFloat(1), new tl.Complex(1, -0)],
    [2 ** 63, 2n ** 63n],
    [-(2 ** 60), -(2n ** 60n)],
    [2 ** 80, 2n ** 80n],
    [Number.NaN, -Number.NaN, new tl.Complex(0, Number.NaN)],
    [tl.tuple(2, tl.tuple()), Object.freeze([2n, tl.tuple()])],
  ]) {
    assert.equal(new Set(equal.map(tl.hash)).size, 1);
  }
  const different = [
    2n ** 60n,
    2n ** 60n + 1n,
    "",
    "\0",
    "float32",
    tl.float32,
    "cpu",
    tl.device("cpu"),
    null,
    0,
    tl.tuple(),
    tl.tuple(0),
  ];
  assert.equal(new Set(different.map(tl.hash)).size, different.length);
  assertThrows(() => tl.hash(tl.tuple({})), TypeError, /unhashable/);
});

test("a mode sees each op once, with its receiver, and a compiled function runs under it", () => {
  const x = tl.ones([3000]);
  const seen = [];
  const record = (op, args) => {
    seen.push([op.name, args.indexOf(x)]);
    return tl.NotImplemented;
  };
  const fn = tl.compile((a) => a.where(a.isnan(), 0).get([0]).T.sum());
  tl.withMode(record, () => fn(x));
  assert.deepEqual(seen, [
    ["isnan", 0],
    ["where", 1],
    ["get", -1],
    ["permute", -1],
    ["sum", -1],
  ]);
  assertThrows(() => tl.withMode(record, async () => {}), TypeError, /async/);
});
