// Registration, state dicts and ownership.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "../support/compare.mjs";

const { nn } = tl;
const names = (entries) => entries.map(([name]) => name);
const snapshot = (module) => tl.scope(() => tl.saveSafetensors(module.stateDict()));

class Model extends nn.Module {
  body = new nn.Sequential(new nn.Linear(3, 3), new nn.ReLU(), new nn.BatchNorm2d(2));
  head = new nn.Linear(3, 3, false);
  notAMember = 5;

  constructor() {
    super();
    this.registerBuffer("steps", tl.arange(3));
    this.registerBuffer("cache", tl.ones([2]), { persistent: false });
    this.registerBuffer("unset", null);
    this.scale = new nn.Parameter(tl.ones([3]));
    this.head.weight = this.body[0].weight;
    this.head.parent = this;
  }
}

test("fields register themselves, in PyTorch's order", () => {
  const model = new Model();
  const parameters = ["scale", "body.0.weight", "body.0.bias", "body.2.weight", "body.2.bias"];
  const statistics = ["running_mean", "running_var", "num_batches_tracked"].map(
    (key) => `body.2.${key}`,
  );
  assert.deepEqual(names(model.namedParameters()), parameters);
  assert.deepEqual(names(model.namedParameters({ removeDuplicate: false })), [
    ...parameters,
    "head.weight",
  ]);
  assert.deepEqual(names(model.namedParameters("net", false)), ["net.scale"]);
  assert.deepEqual(names(model.namedBuffers()), ["steps", "cache", ...statistics]);
  assert.deepEqual(names(model.namedChildren()), ["body", "head"]);
  assert.deepEqual(names(model.namedModules()), ["", "body", "body.0", "body.1", "body.2", "head"]);
  const keys = ["scale", "steps", ...parameters.slice(1), ...statistics, "head.weight"];
  assert.deepEqual(Object.keys(model.stateDict()), keys);
  assert.equal(model.body[2].runningMean, model.body[2].running_mean);
  model.scale = null;
  assert.deepEqual(names(model.namedParameters()), parameters.slice(1));
});

test("registerBuffer refuses bad names and values", () => {
  const model = new Model();
  for (const name of ["", "a.b", "scale", "forward", "__proto__"]) {
    assertThrows(() => model.registerBuffer(name, tl.ones([1])), RangeError, /^registerBuffer/);
  }
  assertThrows(() => model.registerBuffer("x", [1]), TypeError, /must be a tensor/);
  assertThrows(() => Object.assign(model, { steps: 3 }), TypeError, /"steps" must be a tensor/);
  assertThrows(() => model.forward(), TypeError, /does not define/);
});

test("a parameter is a strong view of its data, with a life of its own", () => {
  const data = tl.ones([2]);
  const parameter = new nn.Parameter(data);
  assert.ok(parameter instanceof tl.Tensor && tl.sharesMemory(parameter, data));
  data.dispose();
  assertTensor(parameter, [1, 1]);
  assert.equal(new nn.Parameter(tl.arange(2).mul(0.5)).weakType, false);
  assertThrows(() => new nn.Parameter([1]), TypeError, /expected a tensor/);
});

test("members outlive scopes and compiled functions, and dispose frees them", () => {
  for (const run of [tl.scope, (fn) => tl.compile(fn)()]) {
    const before = tl.memory();
    const model = run(() => {
      const made = new nn.Sequential(new nn.Linear(64, 64), new nn.BatchNorm2d(2));
      made[1].runningVar.dispose();
      made[1].runningVar = tl.full([2], 7);
      return made.to(tl.float64);
    });
    tl.scope(() => {
      assertTensor(model[1].running_var, [7, 7], { dtype: "float64" });
      assert.ok(model[0].weight.abs().amax().item() > 0.1);
    });
    model.dispose();
    assert.deepEqual([tl.memory().tensors, tl.memory().bytes], [before.tensors, before.bytes]);
    assertThrows(() => model.stateDict(), Error, /disposed/);
  }
});

test("a state dict holds views, which can be freed", () => {
  const layer = new nn.Linear(2, 2);
  const { weight } = layer.stateDict();
  weight.fill_(3).dispose();
  assert.equal(layer.weight.sum().item(), 12);
});

test("loading copies and casts into the same parameters", () => {
  for (const dtype of [tl.float32, tl.float16]) {
    const layer = new nn.Linear(2, 1);
    const { weight } = layer;
    const state = { weight: tl.tensor([[1, 2]], { dtype }), bias: tl.tensor([3], { dtype }) };
    const before = tl.memory().tensors;
    assert.deepEqual(layer.loadStateDict(state), { missingKeys: [], unexpectedKeys: [] });
    assert.equal(tl.memory().tensors, before);
    state.weight.fill_(0).dispose();
    assert.equal(layer.weight, weight);
    assertTensor(weight, [[1, 2]], { dtype: "float32" });
  }
});

test("loading a module's own tensors under other keys exchanges them", () => {
  const norm = new nn.LayerNorm(2);
  norm.loadStateDict({ weight: norm.bias, bias: norm.weight });
  assert.deepEqual(
    [norm.weight.toArray(), norm.bias.toArray()],
    [
      [0, 0],
      [1, 1],
    ],
  );
});

test("a load that fails changes nothing", () => {
  const layer = new nn.Linear(2, 2);
  const before = snapshot(layer);
  const weight = tl.zeros([2, 2]);
  const gone = tl.zeros([2]);
  gone.dispose();
  for (const [state, type, message] of [
    [{ weight, extra: weight }, RangeError, /missing keys "bias"; unexpected keys "extra"/],
    [{ weight, bias: tl.zeros([1]) }, RangeError, /"bias" has the shape \[1\], but .* \[2\]/],
    [{ weight, bias: [0, 0] }, TypeError, /"bias" must be a tensor/],
    [{ weight, bias: tl.zeros([2], { device: "meta" }) }, Error, /meta in the state dict/],
    [{ weight, bias: gone }, Error, /disposed/],
    [Promise.resolve({}), TypeError, /plain object/],
  ]) {
    assertThrows(() => layer.loadStateDict(state), type, message);
    assert.deepEqual(snapshot(layer), before);
  }
});

test("a lenient load reports the keys that did not match", () => {
  const norm = new nn.BatchNorm2d(1);
  assert.deepEqual(norm.loadStateDict({ bias: tl.ones([1]), x: tl.ones([1]) }, false), {
    missingKeys: ["weight", "running_mean", "running_var"],
    unexpectedKeys: ["x"],
  });
  assertTensor(norm.bias, [1]);
});

test("assign fills a module on meta with copies, and keeps its ties", () => {
  const source = new Model().to(tl.float16);
  const model = new Model().to("meta");
  assertThrows(() => model.loadStateDict(source.stateDict()), Error, /assign: true/);
  tl.scope(() => model.loadStateDict(source.stateDict(), { assign: true }));
  assert.deepEqual(snapshot(model), snapshot(source));
  assert.equal(model.head.weight, model.body[0].weight);
  assert.ok(model.scale instanceof nn.Parameter && !tl.sharesMemory(model.scale, source.scale));
});

test("lists index, iterate and grow", () => {
  const [a, b] = [new nn.ReLU(), new nn.Linear(1, 1)];
  const list = new nn.ModuleList([a]).append(b).extend([a]);
  assert.deepEqual([list.length, list[1] === b, list.at(-1) === a], [3, true, true]);
  assert.deepEqual(
    [...list].map((item) => item === a),
    [true, false, true],
  );
  assertThrows(() => list.at(3), RangeError, /out of range/);
  assertThrows(() => list.extend([a, tl.relu]), TypeError, /must be a module/);
  assertThrows(() => new nn.Sequential([a]), TypeError, /^Sequential: .* must be a module/);
  assert.equal(list.length, 3);
  const named = new nn.Sequential({ act: a, fc: b });
  assert.deepEqual(Object.keys(named.stateDict()), ["fc.weight", "fc.bias"]);
});

test("Sequential leaves alone what a user's module caches", () => {
  class Offset extends nn.Module {
    forward(x) {
      this.cached ??= tl.onesLike(x);
      return x.add(this.cached);
    }
  }
  const model = new nn.Sequential(new nn.Sequential(new Offset()), new nn.ReLU());
  for (let i = 0; i < 2; i++) assertTensor(model.forward(tl.tensor([-3, 1])), [0, 2]);
});
