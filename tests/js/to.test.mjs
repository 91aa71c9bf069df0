// `to()`, `parseTo` and devices. The strides of copies are among the oracle's "views" cases.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "./support/compare.mjs";

const x = tl.arange(6, { dtype: tl.float32 }).view(2, 3);
const onMeta = tl.zeros([2], { dtype: tl.int8, device: "meta" });

test("parseTo reads each form by position and by name", () => {
  const rows = [
    [[], "null null false"],
    [[null, null], "null null false"],
    [["cuda:1"], "cuda:1 null false"],
    [[tl.device("meta"), tl.float16, true], "meta float16 true"],
    [[undefined, tl.int8], "null int8 false"],
    [["cpu", { dtype: "float16" }], "cpu float16 false"],
    [[{ device: "cpu", nonBlocking: true }], "cpu null true"],
    [[tl.float64, true], "null float64 true"],
    [[Number], "null float64 false"],
    [[BigInt], "null int64 false"],
    [[Boolean], "null bool false"],
    [[onMeta, true], "meta int8 true"],
    [[{ tensor: x }], "cpu float32 false"],
    [[1.5], "cpu float64 false"],
    [[true], "cpu bool false"],
    [[3, true], "cpu int64 true"],
  ];
  for (const [args, expected] of rows) {
    const { device, dtype, nonBlocking, memoryFormat } = tl.parseTo(...args);
    assert.equal(`${device} ${dtype} ${nonBlocking}`, expected);
    assert.equal(memoryFormat, null);
  }
  assert.equal(tl.parseTo({ memoryFormat: tl.channelsLast }).memoryFormat, tl.channelsLast);
});

test("arguments that fit no form are refused with the forms", () => {
  const wrong = [
    [tl.float16, { device: "cpu" }],
    [tl.float16, "cpu"],
    [tl.float16, 1],
    [tl.float16, null],
    ["cpu", true],
    ["cpu", { device: "cpu" }],
    ["cpu", "float16"],
    [x, { dtype: tl.int8 }],
    [tl.channelsLast],
    [{ memory_format: tl.channelsLast }],
    [{ memoryFormat: "channelsLast" }],
    [[1]],
    ["cpu", tl.int8, false, false, false],
  ];
  for (const args of wrong) {
    assertThrows(() => x.to(...args), TypeError, /^to: .*\(tensor, nonBlocking/s);
    assertThrows(() => tl.parseTo(...args), TypeError, /^parseTo: /);
  }
  assert.throws(() => x.to("float16"), /tl\.float16/);
  assert.throws(() => tl.parseTo(0), /accelerator/);
  assert.throws(() => tl.parseTo({ copy: false }), /copy/);
});

test("with nothing to change, to() returns the same object", () => {
  for (const args of [[], ["cpu"], ["cpu:0"], [tl.float32], [x.T], [{ memoryFormat: null }]]) {
    assert.equal(x.to(...args), x);
  }
  assert.equal(x.contiguous(), x);
  for (const copy of [x.to({ copy: true }), x.to(tl.float32, false, true), x.to(x, false, true)]) {
    assert.equal(tl.sharesMemory(copy, x), false);
    assertTensor(copy, x);
  }
});

test("a requested memory format is always delivered", () => {
  assertTensor(x.T.to({ memoryFormat: tl.contiguousFormat }), x.T, { strides: [2, 1] });
  const batch = tl.arange(120).view(2, 3, 4, 5);
  assertTensor(batch.to({ memoryFormat: tl.channelsLast }), batch, { strides: [60, 1, 15, 3] });
  assertTensor(x.get("::-1").to({ copy: true }), x.get("::-1"), { strides: [3, 1] });
  assertThrows(() => x.to({ memoryFormat: tl.channelsLast }), RangeError, /4 dims/);
  assertThrows(() => batch.to({ memoryFormat: tl.channelsLast3d }), RangeError, /5 dims/);
});

test("devices follow PyTorch's grammar", () => {
  const device = tl.device("cuda:1");
  assert.deepEqual([device.type, device.index, String(device)], ["cuda", 1, "cuda:1"]);
  assert.equal(tl.device("mps").index, null);
  assert.ok(device.equals(tl.device("cuda", 1)));
  assert.ok(!device.equals(tl.device("cuda")));
  for (const text of [
    "",
    "gpu",
    "CPU",
    "cuda:",
    "cuda:-1",
    "cuda:01",
    "cuda:1:2",
    " cpu",
    "cuda:128",
  ]) {
    assertThrows(() => tl.device(text), RangeError, /device/);
  }
  assert.throws(() => x.to("cuda"), /cuda.*not available/);
  assert.throws(() => tl.zeros([1], { device: "mps" }), /mps.*not available/);
});

test("meta tensors have shapes and dtypes, but no data", () => {
  const before = tl.memory().bytes;
  const huge = tl.ones([2 ** 20, 2 ** 20], { device: "meta" });
  const result = huge.T.get("::2").add_(1).gt(huge.get(0)).to(tl.int8).reshape(-1);
  assert.deepEqual([result.shape, result.dtype, result.device.type], [[2 ** 39], tl.int8, "meta"]);
  assert.equal(tl.memory().bytes, before);
  assertThrows(() => huge.add(onMeta), RangeError, /cannot broadcast/);

  const reads = ["item", "toArray", "toTypedArray", "toBytes"].map((name) => (t) => t[name]());
  reads.push(
    (t) => t.to("cpu"),
    (t) => t.withData(() => {}),
    (t) => x.clone().copy_(t),
  );
  for (const read of reads) assert.throws(() => read(onMeta.get(0)), /meta/);
  assert.throws(() => x.T.add(onMeta), /meta/);
});
