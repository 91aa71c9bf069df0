// Making tensors from JS values, viewing them and reading them back.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "./support/compare.mjs";
import { NUMBERS } from "./support/dtypes.mjs";
import { layouts } from "./support/layouts.mjs";
import { Random } from "./support/random.mjs";

test("JS values pick their dtype and come back unchanged", () => {
  const rows = [
    [[[1.5], [-0]], "float32", [2, 1]],
    [[-(2n ** 63n), 2n ** 53n + 1n], "int64", [2]],
    [[true, false], "bool", [2]],
    [[new tl.Complex(1, -2)], "complex64", [1]],
    [7, "float32", []],
    [[], "float32", [0]],
    [[[], []], "float32", [2, 0]],
  ];
  for (const [data, dtype, shape] of rows) {
    const x = tl.tensor(data);
    assert.deepEqual([x.toArray(), x.dtype.name, x.shape, x.weakType], [data, dtype, shape, false]);
  }
  assert.equal(tl.tensor(2n ** 64n - 1n, { dtype: tl.uint64 }).item(), 2n ** 64n - 1n);
  assert.equal(tl.tensor(0.1, { dtype: tl.float64 }).item(), 0.1);
  assert.equal(tl.tensor(2 ** 24 + 1, { dtype: tl.int32 }).item(), 2 ** 24 + 1);
});

test("typed arrays keep their dtype and are copied both ways", () => {
  const signed = [Int8Array, Int16Array, Int32Array, BigInt64Array, Float32Array, Float64Array];
  for (const Type of [...signed, Uint8Array, Uint16Array, Uint32Array, BigUint64Array]) {
    const make = (...values) => Type.from(values, Type.name.startsWith("Big") ? BigInt : Number);
    const data = make(9, 1, 2, 3).subarray(1);
    const x = tl.tensor(data);
    assert.equal(x.dtype.name, Type.name.replace(/Big|Array/g, "").toLowerCase());
    data.reverse();
    x.toTypedArray().reverse();
    assert.deepEqual(x.toTypedArray(), make(1, 2, 3));
  }
  assert.deepEqual(tl.tensor([0.5], { dtype: tl.bfloat16 }).toTypedArray(), Float32Array.of(0.5));
  assert.deepEqual(tl.tensor([new tl.Complex(1, 2)]).toTypedArray(), Float32Array.of(1, 2));
});

test("bad data is refused", () => {
  for (const ragged of [
    [[1], [2, 3]],
    [[1], 2],
    [1, [2]],
  ]) {
    assertThrows(() => tl.tensor(ragged), RangeError, /ragged/);
  }
  for (const wrong of [null, undefined, {}, [1, null], new Array(2), [1, 2n]]) {
    assertThrows(() => tl.tensor(wrong), TypeError, /^tensor: /);
  }
  for (const beyond of [[256], [-1], [256n], Int16Array.of(300)]) {
    assertThrows(() => tl.tensor(beyond, { dtype: tl.uint8 }), RangeError, /does not fit uint8/);
  }
  assertThrows(() => tl.tensor([1, 2, 3], { shape: [2, 2] }), RangeError, /\[2, 2\]/);
  assertThrows(() => tl.tensor([1], { type: "int8" }), TypeError, /"type"/);
  assertThrows(() => tl.fromBytes(new Uint8Array(3), { dtype: "int16" }), RangeError, /3 bytes/);
  assertThrows(() => tl.full([1], 300, { dtype: tl.uint8 }), RangeError, /300/);
  assertThrows(() => tl.arange(0, 1, 0), RangeError, /step/);
});

test("bytes survive a round trip through every layout", () => {
  const random = new Random("bytes");
  for (const dtype of NUMBERS) {
    const bytes = random.bytes(1 + 35 * tl.dtype(dtype).itemsize).subarray(1);
    const x = tl.fromBytes(bytes, { dtype, shape: [5, 7] });
    for (const place of Object.values(layouts)) assert.deepEqual(place(x).toBytes(), bytes);
  }
  const flags = tl.fromBytes(Uint8Array.of(0, 2, 255), { dtype: tl.bool });
  assert.deepEqual(flags.toBytes(), Uint8Array.of(0, 1, 1));
});

test("long ranges are right across their blocks", () => {
  const indices = new Int32Array(5003).map((_, i) => i);
  assertTensor(tl.arange(5003), tl.tensor(indices));
  assertTensor(tl.linspace(0, 2501, 5003), tl.tensor(Float32Array.from(indices, (i) => i / 2)));
  assertTensor(tl.arange(2n ** 62n, 2n ** 62n + 2n), [2n ** 62n, 2n ** 62n + 1n], {
    dtype: "int64",
  });
});

test("long channels stack along a last dim, with promotion", () => {
  const ramp = tl.arange(5000).reshape(50, 100);
  const channels = [
    ramp.to(tl.uint8),
    ramp.flip(1).to(tl.int16),
    ramp.T.contiguous().T.to(tl.int8),
  ];
  const pixels = tl.stack(channels, -1);
  assert.deepEqual(pixels.strides, [300, 3, 1]);
  for (const [i, channel] of channels.entries())
    assertTensor(pixels.get("...", i), channel.to(tl.int16));
});

test("a negative zero counts as a whole number where one is needed", () => {
  const x = tl.arange(-0, 3);
  assertTensor(x, [0, 1, 2], { dtype: "int32" });
  assertTensor(x.unsqueeze(-0).get(-0), x);
  assert.deepEqual(tl.zeros([-0]).shape, [0]);
});

test("properties", () => {
  const x = tl.zeros([2, 3, 4], { dtype: tl.int16 });
  assert.deepEqual([x.ndim, x.numel, x.nbytes, x.strides], [3, 24, 48, [12, 4, 1]]);
  assert.deepEqual(
    [x.T.shape, x.mT.shape],
    [
      [4, 3, 2],
      [2, 4, 3],
    ],
  );
  assert.ok(Object.isFrozen(x.shape) && Object.isFrozen(x.strides));
});

test("views write through to their base, and copies do not", () => {
  const x = tl.zeros([2, 3]);
  x.T.get(-1, null, "::-1").copy_(tl.tensor([1, 2]));
  x.view(6).get(0).fill_(7);
  for (const copy of [x.clone(), x.T.reshape(6), x.T.contiguous(), tl.tensor(x)]) {
    assert.equal(tl.sharesMemory(copy.fill_(9), x), false);
  }
  assertTensor(x, [
    [7, 0, 2],
    [0, 0, 1],
  ]);
  assert.ok(tl.sharesMemory(x, x.reshape(3, 2)));
});

test("withData lends the memory and blocks other calls meanwhile", () => {
  const x = tl.arange(6).view(2, 3);
  assert.equal(
    x.get(1).withData((data) => data.fill(9).length),
    3,
  );
  assertTensor(x, [
    [0, 1, 2],
    [9, 9, 9],
  ]);
  assert.throws(() => x.withData(() => x.add(1)), /withData/);
  assert.throws(() => x.withData(() => x.dispose()), /withData/);
  assert.throws(() => x.T.withData(() => {}), /contiguous/);
  assertThrows(() => x.withData(async () => {}), TypeError, /async/);
  assert.equal(x.get(0, 1).item(), 1);
});

test("printing shows weakness, emptiness, meta and disposal", () => {
  const weak = tl.arange(2).mul(0.5);
  assert.equal(inspect(weak), "tensor([0.0000, 0.5000], dtype=float32, weakType=true)");
  assert.equal(String(tl.zeros([0, 2])), "tensor([], shape=[0, 2], dtype=float32)");
  assert.match(String(tl.zeros([2], { device: "meta" })), /meta.*\[2\]/);
  assert.ok(String(tl.zeros([1]).expand(1000, 1000, 1000)).length < 4000);
  weak.dispose();
  assert.match(inspect(weak), /disposed/);
});

test("ImageData goes in as [H, W, 4] and comes out from 1, 3 or 4 channels", () => {
  const image = { data: Uint8ClampedArray.of(1, 2, 3, 4, 5, 6, 7, 8), width: 2, height: 1 };
  const pixels = tl.fromImageData(image);
  assertTensor(
    pixels,
    [
      [
        [1, 2, 3, 4],
        [5, 6, 7, 8],
      ],
    ],
    { dtype: "uint8" },
  );
  assert.deepEqual(pixels.toImageData(), image);
  const bytesOf = (x) => [...x.toImageData().data];
  assert.deepEqual(bytesOf(pixels.get(":", "::-1", ":3")), [5, 6, 7, 255, 1, 2, 3, 255]);
  for (const channel of [0, ":1"]) {
    assert.deepEqual(bytesOf(pixels.get("...", channel)), [1, 1, 1, 255, 5, 5, 5, 255]);
  }
  assertThrows(() => pixels.div(255).toImageData(), TypeError, /uint8/);
  assertThrows(() => pixels.get("...", ":2").toImageData(), RangeError, /channels/);
  assertThrows(() => tl.fromImageData({ ...image, width: 3 }), RangeError, /^fromImageData: /);
  assertThrows(() => tl.fromImageData({ ...image, width: -1 }), RangeError, /negative/);
  assertThrows(() => tl.fromImageData(null), TypeError, /ImageData/);
});

test("a tensor refuses to be a number, but is still text", () => {
  const x = tl.tensor(3);
  for (const misuse of [() => x > 1, () => x * 2, () => Math.sqrt(x), () => Number(x)]) {
    assert.throws(misuse, { name: "TypeError", message: /item\(\)/ });
  }
  assert.equal(`${x}`, x.toString());
  assert.equal(x + x, x.toString().repeat(2));
});

test("JSON.stringify refuses a tensor, and names the ways out", () => {
  const save = () => JSON.stringify({ weights: [tl.ones([2])] });
  assertThrows(save, TypeError, /toArray\(\).*tl\.serialize/);
});

test("a memory format shows its name in Node's console", () => {
  assert.equal(inspect(tl.channelsLast), "tl.channelsLast");
});
