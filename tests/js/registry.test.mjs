// Registered dtypes. open-dtypes.test.mjs sweeps every function with them.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertThrows } from "./support/compare.mjs";
import { Q8_DEFINITION, q8 } from "./support/q8.mjs";

const register = (name, changes) => tl.registerDType({ ...Q8_DEFINITION, name, ...changes });
const fixed = (values) => tl.tensor(values, { dtype: q8 });
const described = (x) => [x.dtype.name, x.toArray()];
const same = (value) => value;

test("a definition is registered once, and checked", () => {
  assert.equal(tl.registerDType({ ...Q8_DEFINITION, classes: ["ord", "number"] }), q8);
  assert.equal(tl.dtype("q8_8"), q8);
  assert.deepEqual([q8.itemsize, q8.numpyCode], [2, null]);
  for (const changes of [{ decode: same }, { storage: tl.int32 }, { classes: ["float"] }]) {
    assertThrows(() => register("q8_8", changes), RangeError, /taken/);
  }
  for (const name of ["float32", "f4", "byte", "string", "float8_e5m2"]) {
    assertThrows(() => register(name), RangeError, /taken/);
  }
  assertThrows(() => register("a b"), RangeError, /letters/);
  assertThrows(() => register("bad", { classes: ["prime"] }), RangeError, /class/);
  assertThrows(() => register("bad", { classes: ["integer"] }), TypeError, /computed in float32/);
  assertThrows(() => register("bad", { storage: tl.string }), TypeError, /built-in/);
  assertThrows(() => register("bad", { encode: 1 }), TypeError, /encode: expected a function/);
  assertThrows(() => tl.dtype("bad"), TypeError, /not a dtype/);
});

test("classes are closed, and decide which ops take a dtype", () => {
  const all = "eq ord number addable real integer unsigned float complex signed inexact".split(" ");
  const classesOf = (dtype) => all.filter((name) => dtype.is(name)).join(" ");
  assert.equal(classesOf(q8), "eq ord number addable");
  assert.equal(classesOf(tl.string), "eq ord addable");
  assert.equal(classesOf(register("floating", { classes: ["float"] })), classesOf(tl.float32));
  const rank = tl.tensor([2, 1], { dtype: register("rank", { classes: ["ord"] }) });
  assert.deepEqual(described(rank.msort()), ["rank", [1, 2]]);
  assertThrows(() => rank.add(rank), TypeError, /"addable", got rank/);
  assertThrows(() => rank.sum(), TypeError, /"number", got rank/);
  assertThrows(() => fixed([1]).floor(), TypeError, /"real", got q8_8/);
});

test("promotion keeps the dtype only with itself and weak operands", () => {
  const x = fixed([1.5, -2.25]);
  assert.deepEqual(described(x.add(x)), ["q8_8", [3, -4.5]]);
  assert.deepEqual(described(tl.sub(0.001, x)), ["q8_8", [-1.5, 2.25]]);
  assert.deepEqual(described(x.add(tl.arange(2))), ["float32", [1.5, -1.25]]);
  assert.deepEqual(described(tl.cat([x, x.to(tl.float8_e5m2)])), [
    "float32",
    [1.5, -2.25, 1.5, -2],
  ]);
  assert.equal(x.mul(new tl.Complex(0, 1)).dtype, tl.complex64);
  assert.equal(tl.resultType(x, 0.5), q8);
  assert.equal(tl.promoteTypes(q8, tl.float64), tl.float64);
  assert.equal(tl.infer((y) => y.mul(2).sum(1), tl.spec(q8, ["N", 3])).dtype, q8);
  const scaled = tl.compile((y) => y.add(1).to(q8).mul(2).to(tl.float32).neg());
  assert.equal(
    scaled(tl.full([100_000], 0.001))
      .get(-1)
      .item(),
    -2,
  );
});

test("a float dtype is kept with every real weak scalar", () => {
  const scalars = [2, 2n, 0.5, new tl.TypedInt(2, tl.int64), new tl.TypedFloat(2, tl.float64)];
  const half = register("halfFloating", { classes: ["float"], compute: tl.float16 });
  for (const dtype of [half, tl.float8_e4m3fn, q8]) {
    const x = tl.tensor([1, 2], { dtype });
    for (const [i, scalar] of [...scalars, ...scalars].entries()) {
      const apply = () => [
        x.mul(scalar),
        tl.div(scalar, x),
        x.clamp(scalar),
        x.where(x.gt(1), scalar),
      ];
      for (const result of tl.withX64(i < scalars.length, apply)) assert.equal(result.dtype, dtype);
    }
  }
});

test("an integer dtype is never truncated by a weak float", () => {
  const parts = { compute: tl.int32, classes: ["integer"], decode: same, encode: same };
  const x = tl.tensor([1, 3], { dtype: register("count", parts) });
  assert.deepEqual(described(x.mul(2)), ["count", [2, 6]]);
  for (const halved of [x.mul(0.5), x.div(2)]) {
    assert.deepEqual(described(halved), ["float32", [0.5, 1.5]]);
  }
  assertThrows(() => x.mul_(0.5), TypeError, /cannot store a float32 result/);
  assert.deepEqual(x.toArray(), [1, 3]);
});

test("targets and dtype options", () => {
  const x = fixed([1, 2, 3, 4]);
  const odd = x.get("1::2");
  assert.equal(odd.mul_(1.5), odd);
  tl.add(tl.ones([4]), 0.25, { accumulate: x });
  assert.deepEqual(x.toArray(), [2.25, 4.25, 4.25, 7.25]);
  assert.deepEqual(x.neg({ out: x.get("::-1") }).toArray(), [-2.25, -4.25, -4.25, -7.25]);
  assert.deepEqual(described(x.mul(64, { dtype: "float32" }).get(0)), ["float32", -464]);
  assert.equal(tl.full([100], 0.001).sum({ dtype: "q8_8" }).item(), 0);
  assertThrows(() => x.neg({ out: x, dtype: "float32" }), TypeError, /target is q8_8/);
  assertThrows(() => x.get(":1").expand(3).add_(1), RangeError, /expanded/);
  assert.ok(tl.rand([10_000], { dtype: tl.float8_e5m2 }).amax().item() < 1);
});

test("moving elements keeps their bits, and calls nothing", () => {
  const refuse = () => assert.fail("converted");
  const dtype = register("opaque", { classes: [], decode: refuse, encode: refuse });
  const x = tl.fromBytes(Int16Array.of(1, 2, 3), { dtype });
  x.set([[0]], x.get(2));
  const moved = tl.where(tl.tensor([true, true, false]), x.roll(1), x.flip(0));
  const bytes = tl.stack([x, moved]).T.contiguous().toBytes();
  assert.deepEqual([...new Int16Array(bytes.buffer)], [3, 3, 2, 3, 3, 3]);
});

test("narrow dtypes decode through a table, even if some patterns are invalid", () => {
  let calls = 0;
  const decode = (bits) => {
    calls++;
    return bits;
  };
  const counted = register("counted", { storage: tl.int8, decode });
  const x = tl.fromBytes(new Int8Array(100_000).fill(-3), { dtype: counted });
  assert.equal(x.to(tl.float64).sum().item() + x.get(0).item(), -300_003);
  assert.equal(calls, 256);

  const partial = register("partial", { storage: tl.uint8, decode: (bits) => [10, 20][bits] });
  const read = (...bits) => tl.fromBytes(Uint8Array.from(bits), { dtype: partial }).toArray();
  assert.deepEqual(read(1, 0), [20, 10]);
  assertThrows(() => read(2), TypeError, /partial: decode\(2\) returned undefined/);
});

test("any built-in dtype can store or compute", () => {
  const kinds = [
    [tl.bool, true],
    [tl.bfloat16, 1.5],
    [tl.uint64, 2n ** 64n - 1n],
    [tl.complex128, new tl.Complex(1, -2)],
  ];
  for (const [inner, value] of kinds) {
    const parts = { storage: inner, compute: inner, classes: ["eq"], decode: same, encode: same };
    const x = tl.tensor([value, value], { dtype: register(`wrapped_${inner}`, parts) });
    assert.deepEqual(x.flip(0).toArray(), [value, value]);
    assert.deepEqual(x.toBytes(), x.to(inner).toBytes());
  }
});

test("a callback that fails leaves everything intact", () => {
  let sabotage = null;
  const convert = (value) => (value === 7 && sabotage !== null ? sabotage() : value);
  const dtype = register("fragile", { storage: tl.int32, decode: convert, encode: convert });
  const x = tl.tensor([1, 6, 3], { dtype });
  const seven = tl.tensor([7], { dtype });
  const plain = tl.tensor([5, 7, 9]);
  const failures = [
    [() => JSON.parse("{"), SyntaxError, /JSON/],
    [() => "7", TypeError, /fragile: ..code\(7\) returned "7"/],
    [() => tl.zeros([1e6]), Error, /zeros: cannot be called inside the ..code function of fragile/],
    [() => x.dispose(), Error, /dispose: cannot be called/],
  ];
  const before = tl.memory().tensors;
  for (const [action, type, message] of failures) {
    sabotage = action;
    assertThrows(() => x.add_(1), type, message);
    assertThrows(() => x.copy_(plain), type, message);
    assertThrows(() => x.set([[0, 1, 2]], plain), type, message);
    assertThrows(() => plain.add_(seven), type, message);
    assertThrows(() => plain.to(dtype), type, message);
  }
  assert.equal(tl.memory().tensors, before);
  assert.deepEqual([...x.toArray(), ...plain.toArray()], [1, 6, 3, 5, 7, 9]);
  assertThrows(() => plain.add(tl.ones([2])), RangeError, /broadcast/);
  assertThrows(() => fixed([200]), RangeError, /51200, which int16 cannot hold/);
});

test("an embedding keeps the dtype of its weight", () => {
  const weight = tl.tensor([1, 2, 3, 4], { shape: [2, 2], dtype: tl.float8_e4m3fn });
  const rows = tl.nn.functional.embedding(tl.tensor([1], { dtype: "int32" }), weight);
  assert.deepEqual(described(rows), ["float8_e4m3fn", [[3, 4]]]);
});
