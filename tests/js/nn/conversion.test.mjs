// `Module.to` and `toEmpty`.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "../support/compare.mjs";

const { nn } = tl;
const dtypesOf = (module) => Object.values(module.stateDict()).map(({ dtype }) => dtype.name);

function withSwap(enabled, fn) {
  tl.setSwapModuleParamsOnConversion(enabled);
  try {
    fn();
  } finally {
    tl.setSwapModuleParamsOnConversion(false);
  }
}

test("each form of to() casts the float members only", () => {
  const like = tl.zeros([], { dtype: tl.float16 });
  for (const args of [[tl.float16], ["cpu", tl.float16, true], [like], [{ dtype: "float16" }]]) {
    const norm = new nn.BatchNorm2d(2);
    assert.equal(norm.to(...args), norm);
    assert.deepEqual(dtypesOf(norm), [...Array(4).fill("float16"), "int64"]);
    assertTensor(norm.running_var, [1, 1]);
  }
});

test("bad arguments are refused", () => {
  const layer = new nn.Linear(1, 1);
  assertThrows(() => layer.to(tl.bool), TypeError, /^Module.to: .*float or complex/);
  assertThrows(() => layer.to(tl.float16, { copy: false }), TypeError, /^Module.to: copy/);
  assertThrows(() => layer.to("float16"), RangeError, /tl.float16/);
  assertThrows(() => layer.toEmpty(), TypeError, /device must be/);
  assert.throws(() => layer.to("cuda"), /cuda/);
  assertThrows(() => tl.setSwapModuleParamsOnConversion(1), TypeError, /boolean/);
  assertThrows(() => tl.hasCompatibleShallowCopyType(layer.weight, 1), TypeError, /tensor/);
});

test("a module runs in float8, and its string buffers stay as they are", () => {
  const layer = new nn.Linear(2, 1);
  layer.loadStateDict({ weight: tl.tensor([[1, 2]]), bias: tl.tensor([0.5]) });
  layer.registerBuffer("labels", tl.tensor(["cat"]));
  layer.to(tl.float8_e4m3fn).loadStateDict({ labels: tl.tensor(["dog"]) }, false);
  assert.deepEqual(dtypesOf(layer), ["float8_e4m3fn", "float8_e4m3fn", "string"]);
  assert.deepEqual(layer.labels.toArray(), ["dog"]);
  assertTensor(layer.forward(tl.ones([2])), [3.5], { dtype: "float32" });
  assert.equal(new nn.Linear(2, 1, { dtype: tl.float8_e5m2 }).bias.dtype, tl.float8_e5m2);
  assertThrows(() => layer.to(tl.string), TypeError, /float or complex/);
});

test("a load that mixes strings and numbers changes nothing", () => {
  const norm = new nn.LayerNorm(1);
  const state = { weight: tl.zeros([1]), bias: tl.tensor(["a"]) };
  assertThrows(() => norm.loadStateDict(state), TypeError, /string/);
  assertTensor(norm.weight, [1]);
});

test("a memory format applies to the members of its rank", () => {
  const conv = new nn.Conv2d(3, 4, 2);
  conv.volume = new nn.Parameter(tl.zeros([1, 2, 2, 2, 2]));
  const original = conv.weight.clone();
  const strides = () => conv.parameters().map((parameter) => String(parameter.strides));
  conv.to({ memoryFormat: tl.channelsLast }).to(tl.float64);
  assert.deepEqual(strides(), ["12,1,6,3", "1", "16,8,4,2,1"]);
  conv.to({ memoryFormat: tl.contiguousFormat }).to({ memoryFormat: tl.channelsLast3d });
  assert.deepEqual(strides(), ["12,4,2,1", "1", "16,1,8,4,2"]);
  assertTensor(conv.weight, original.to(tl.float64));
});

test("identity follows the swap flag and the devices, and ties hold either way", () => {
  for (const swap of [false, true]) {
    withSwap(swap, () => {
      assert.equal(tl.getSwapModuleParamsOnConversion(), swap);
      const model = new nn.Sequential(new nn.Linear(2, 2), new nn.Linear(2, 2));
      model[1].weight = model[0].weight;
      const shared = tl.ones([2]);
      for (const layer of model) layer.registerBuffer("mask", shared);
      for (const [convert, keeps] of [
        [() => model.to(tl.bfloat16), true],
        [() => model.to("meta"), swap],
        [() => model.to(tl.float64), true],
        [() => model.toEmpty({ device: "cpu" }), swap],
      ]) {
        const { weight } = model[0];
        tl.scope(convert);
        assert.equal(model[0].weight === weight, keeps);
        assert.ok(model[0].weight instanceof nn.Parameter);
        assert.equal(model[1].weight, model[0].weight);
        assert.equal(model[1].mask, model[0].mask);
      }
      const members = Object.values(model.stateDict());
      assert.deepEqual(
        new Set(members.map((x) => `${x.device} ${x.dtype}`)),
        new Set(["cpu float64"]),
      );
    });
  }
});

test("a conversion that fails half way changes nothing", () => {
  const model = new nn.Sequential(new nn.Linear(2, 2), new nn.Linear(2, 2, { device: "meta" }));
  const before = tl.memory().tensors;
  assertThrows(() => model.to("cpu", tl.float16), Error, /meta/);
  assert.equal(tl.memory().tensors, before);
  assert.deepEqual(dtypesOf(model), Array(4).fill("float32"));
});

test("a replaced parameter leaves the heap, but still serves those that hold it", () => {
  const layer = new nn.LayerNorm(1000);
  const { weight } = layer;
  const before = tl.memory().bytes;
  layer.to("meta");
  assert.equal(tl.memory().bytes, before - 8000);
  assert.equal(weight.sum().item(), 1000);
});

test("a parameter that keeps its identity keeps its owners, and frees its old memory", () => {
  const norm = new nn.RMSNorm(1000);
  const before = tl.memory().bytes;
  const extraOwner = norm.weight.to(tl.float32);
  tl.scope(() => [norm.weight.contiguous(), norm.to(tl.float16)].length);
  assert.equal(tl.memory().bytes, before - 2000);
  extraOwner.dispose();
  assert.equal(norm.weight.dtype, tl.float16);
  norm.dispose();
  assert.equal(tl.memory().bytes, before - 4000);
});

test("a mode sees parseTo, and can change its answer", () => {
  const handler = (op, args) => (op === tl.parseTo ? op(tl.float64) : op(...args));
  const layer = new nn.Linear(1, 1);
  tl.withMode(handler, () => layer.to("cuda"));
  assert.deepEqual(dtypesOf(layer), ["float64", "float64"]);
});
