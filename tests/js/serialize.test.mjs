// `serialize` and `deserialize`, by way of a real worker.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { Worker } from "node:worker_threads";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "./support/compare.mjs";
import { layouts } from "./support/layouts.mjs";
import { registerTenths } from "./support/tenths.mjs";

const worker = new Worker(new URL("support/echo-worker.mjs", import.meta.url));
after(() => worker.terminate());

/** The value, after the worker has rebuilt and serialized it again. */
async function echo(value) {
  worker.postMessage(tl.serialize(value));
  const [reply] = await once(worker, "message");
  return tl.deserialize(reply);
}

const numericDTypes = Object.values(tl).filter(
  (value) => value?.itemsize !== undefined && (value === tl.bool || value.is("number")),
);

test("tensors of every numeric dtype and layout come back bit for bit", async () => {
  assert.ok(numericDTypes.includes(tl.float8_e5m2));
  for (const dtype of numericDTypes) {
    const bytes = Uint8Array.from({ length: 6 * dtype.itemsize }, (_, i) => (i * 37) ^ 0xff);
    for (const place of Object.values(layouts)) {
      const x = place(tl.fromBytes(bytes, { dtype, shape: [2, 3] }));
      const back = await echo(x);
      assert.deepEqual([back.dtype, back.shape, back.weakType], [dtype, [2, 3], false]);
      assert.deepEqual(back.toBytes(), x.toBytes());
    }
  }
});

test("strings come back as they were", async () => {
  const labels = tl.tensor([
    ["cat", "", "🐈"],
    ["a\0b", "größe", "cat"],
  ]);
  const sent = [labels.T, labels.get(0, 2), labels.get(":0"), labels.to("meta")];
  const describe = (x) => [x.dtype, x.shape, x.device.type === "cpu" && x.toArray()];
  assert.deepEqual((await echo(sent)).map(describe), sent.map(describe));
});

test("a registered dtype goes by name, and must be known to the receiver", async () => {
  const tenths = registerTenths();
  const back = await echo(tl.tensor([1.5, -2], { dtype: tenths }));
  assert.deepEqual([back.dtype, back.toArray()], [tenths, [1.5, -2]]);
  const unknown = tl.serialize(back);
  unknown.value.dtype = "hundredths";
  assert.throws(() => tl.deserialize(unknown), /hundredths/);
});

test("weakness, meta, empty and 0-d tensors are kept", async () => {
  const weak = tl.arange(4).mul(0.5);
  const narrow = tl.tensor(new tl.TypedInt(3, tl.int8));
  const huge = tl.empty([2 ** 20, 2 ** 20], { device: "meta", dtype: tl.int16 });
  const sent = [weak, narrow, weak.to("meta"), huge, tl.zeros([0, 3]), tl.tensor(-0)];
  const describe = (x) => [x.dtype, x.shape, x.weakType, x.device, String(x)];
  assert.deepEqual((await echo(sent)).map(describe), sent.map(describe));
  assert.equal(sent.filter((x) => x.weakType).length, 3);
});

test("scalars and dtypes are kept", async () => {
  const scalars = [
    new tl.TypedInt(2n ** 64n - 1n, tl.uint64),
    new tl.TypedInt(-3, tl.int8),
    new tl.TypedFloat(-0, tl.float64),
    new tl.TypedFloat(Number.NaN, tl.bfloat16),
    new tl.TypedComplex(1, -2, tl.complex128),
    new tl.Complex(3, 4),
    tl.float16,
  ];
  const describe = (value) => [value.constructor, String(value)];
  assert.deepEqual((await echo(scalars)).map(describe), scalars.map(describe));
});

test("containers keep their plain data, and what is shared stays shared", async () => {
  const x = tl.ones([2]);
  const plain = {
    values: [1, 2n, "text", true, null, undefined, new Int16Array([1, 2])],
    lookalike: tl.serialize(x),
    ["__proto__"]: { kind: "tensor" },
  };
  const back = await echo({ plain, tied: [x, { x }] });
  assert.deepEqual(back.plain, plain);
  assertTensor(back.tied[0], x);
  assert.equal(back.tied[0], back.tied[1].x);
});

test("a sparse array costs only as much as its items", () => {
  const sparse = Object.assign(new Array(2 ** 32 - 1), { 5: tl.ones([1]) });
  const back = tl.deserialize(tl.serialize(sparse));
  assert.deepEqual([back.length, Object.keys(back), back[5].item()], [sparse.length, ["5"], 1]);
});

test("the data is a copy, and nothing stays in the heap", () => {
  const x = tl.arange(6).reshape(2, 3).mul(0.5).T;
  const before = tl.memory().tensors;
  const data = tl.serialize(x);
  x.fill_(9);
  const back = tl.deserialize(data);
  assert.deepEqual(back.get(1).toArray(), [0.5, 2]);
  assert.equal(tl.memory().tensors, before + 2);
});

test("what cannot be carried is refused", () => {
  const cycle = [];
  cycle.push(cycle, cycle);
  assertThrows(() => tl.serialize(cycle), RangeError, /holds itself/);
  assertThrows(() => tl.serialize({ f() {} }), TypeError, /a function/);
  assertThrows(() => tl.serialize(new Map([[1, tl.ones([1])]])), TypeError, /another class/);
  const gone = tl.ones([1]);
  gone.dispose();
  assertThrows(() => tl.serialize(gone), Error, /disposed/);
});

test("damaged data is refused, and leaves no tensor behind", () => {
  const intact = tl.serialize([tl.ones([2]), tl.ones([2, 3])]);
  const before = tl.memory().tensors;
  for (const value of [null, 3, {}, [], { tensorlane: 1 }, { ...intact, tensorlane: 2 }]) {
    assertThrows(() => tl.deserialize(value), TypeError, /what serialize\(\) returns/);
  }
  const damages = {
    kind: [undefined, "matrix", "object", "TypedInt", "Complex"],
    dtype: [undefined, 4, "float33", "float64", "string"],
    shape: [undefined, 6, [-1], [7], [1.5, 4], ["N"], [2 ** 40, 2 ** 40], new Array(2)],
    weakType: [undefined, 1],
    data: [undefined, [1, 2, 3, 4, 5, 6], "text", new Uint8Array(23), new Uint8Array(28)],
  };
  for (const [field, values] of Object.entries(damages)) {
    for (const value of values) {
      const damaged = structuredClone(intact);
      damaged.value[1][field] = value;
      assert.throws(() => tl.deserialize(damaged), { name: /^(Type|Range)Error$/ }, field);
    }
  }
  assert.equal(tl.memory().tensors, before);
});
