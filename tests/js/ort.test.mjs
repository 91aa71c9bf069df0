import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "./support/compare.mjs";
import { INTEGERS } from "./support/dtypes.mjs";
import { layouts } from "./support/layouts.mjs";

test("toOrt gives a row-major copy in the array type that ONNX Runtime expects", () => {
  for (const [type, data] of [
    ["bool", Uint8Array.of(0, 1, 1, 1)],
    ["int64", BigInt64Array.of(0n, 2n, 1n, 3n)],
    ["float16", Uint16Array.of(0, 0x4000, 0x3c00, 0x4200)],
    ["float32", Float32Array.of(0, 2, 1, 3)],
  ]) {
    const x = tl.arange(4).reshape(2, 2).to(tl[type]).T;
    assert.deepEqual(x.toOrt(), { type, data, dims: [2, 2] });
  }
});

test("fromOrt undoes toOrt", () => {
  for (const dtype of ["bool", ...INTEGERS, "float16", "float32", "float64"]) {
    const x = tl.arange(6).reshape(2, 3).to(tl[dtype]);
    for (const view of [layouts.reversed(x), x.get(1, 1), x.get(":0")]) {
      assertTensor(tl.fromOrt(tl.toOrt(view)), view);
    }
  }
});

test("fromOrt reads fields through getters, as Transformers.js has them", () => {
  const wrapper = Object.create({
    get type() {
      return "uint8";
    },
    get data() {
      return Uint8ClampedArray.of(9, 1, 2).subarray(1);
    },
    get dims() {
      return [1, 2];
    },
  });
  assertTensor(tl.fromOrt(wrapper), [[1, 2]], { dtype: "uint8" });
});

test("what does not fit is refused", () => {
  const good = { type: "float32", data: new Float32Array(2), dims: [2] };
  assertThrows(() => tl.fromOrt(null), TypeError, /expected \{ type, data, dims \}/);
  assertThrows(() => tl.fromOrt({ ...good, type: "int4" }), TypeError, /"int4" is not supported/);
  assertThrows(
    () => tl.fromOrt({ ...good, type: "int32" }),
    TypeError,
    /Int32Array, got .*float32/,
  );
  assertThrows(() => tl.fromOrt({ ...good, data: [1, 2] }), TypeError, /got an array/);
  assertThrows(() => tl.fromOrt({ ...good, dims: [3] }), RangeError, /does not fit 2 elements/);
  assertThrows(() => tl.fromOrt({ ...good, dims: [-1] }), RangeError, /negative/);
  assertThrows(() => tl.zeros([1], { dtype: "bfloat16" }).toOrt(), TypeError, /no bfloat16/);
  assertThrows(() => tl.zeros([1], { device: "meta" }).toOrt(), Error, /^toOrt: .*meta/);
});
