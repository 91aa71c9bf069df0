// What the oracle's `layers` family cannot record: initial values, errors, tracing and leaks.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "../support/compare.mjs";

const { nn } = tl;

test("weights start with PyTorch's distributions", () => {
  tl.manualSeed(1);
  const attention = new nn.MultiheadAttention(64, 4);
  for (const [values, bound] of [
    [new nn.Linear(100, 50).weight, 0.1],
    [new nn.Linear(4, 5000).bias, 0.5],
    [new nn.Conv2d(32, 64, [2, 4], { groups: 4 }).weight, 1 / 8],
    [attention.in_proj_weight, Math.sqrt(6 / 256)],
    [attention.out_proj.weight, 1 / 8],
  ]) {
    const [low, high, deviation] = [values.amin(), values.amax(), values.std()].map(
      (x) => x.item() / bound,
    );
    assert.ok(low > -1.0001 && low < -0.99 && high > 0.99 && high < 1.0001, `${low} to ${high}`);
    assert.ok(Math.abs(deviation - 1 / Math.sqrt(3)) < 0.02);
  }
  assert.equal(tl.cat([attention.inProjBias, attention.outProj.bias]).any().item(), false);
  const { weight } = new nn.Embedding(100, 100, -1);
  assert.ok(Math.abs(weight.std().item() - 1) < 0.03);
  assert.deepEqual(weight.any(1).logicalNot().nonzero().toArray(), [[99]]);
});

test("layers take a dtype and a device, and follow the x64 mode", () => {
  const layer = new nn.TransformerEncoderLayer(4, 2, { dtype: "bfloat16", device: "meta" });
  const kinds = layer.parameters().map(({ dtype, device }) => `${dtype} ${device}`);
  assert.deepEqual(kinds, Array(12).fill("bfloat16 meta"));
  assert.equal(tl.withX64(true, () => new nn.Linear(1, 1)).weight.dtype, tl.float64);
  assertTensor(new nn.Linear(0, 2).bias.abs(), [0, 0]);
});

test("bad arguments are refused by name", () => {
  const attention = new nn.MultiheadAttention(4, 2);
  const x = tl.zeros([3, 2, 4]);
  const attend = (options) => attention.forward(x, x, x, options);
  for (const [make, type, message] of [
    [() => new nn.Linear(3), TypeError, /^Linear: outFeatures must be/],
    [() => new nn.Linear(3, 1.5), RangeError, /outFeatures .* got 1.5/],
    [() => new nn.Linear(3, 2, { inFeatures: 3 }), TypeError, /by position and by name/],
    [() => new nn.Linear(3, 2, { biased: true }), TypeError, /unknown option "biased"/],
    [() => new nn.Linear(3, 2, { dtype: tl.int8 }), TypeError, /float or complex/],
    [() => new nn.Linear(3, 2, { device: "gpu" }), RangeError, /^Linear: "gpu" is not a device/],
    [() => new nn.Embedding(2 ** 20, 2 ** 20), RangeError, /^Embedding: .* at most/],
    [() => new nn.LayerNorm(4, { device: "cuda" }), Error, /^LayerNorm: .* not available/],
    [() => new nn.BatchNorm2d(2 ** 31, { affine: false }), RangeError, /^BatchNorm2d: /],
    [() => new nn.TransformerEncoderLayer(4, 2, { device: 1 }), TypeError, /^Transformer\w+: dev/],
    [() => new nn.ReLU(true, true), TypeError, /too many/],
    [() => new nn.GELU("fast"), RangeError, /"none", "tanh"/],
    [() => new nn.Embedding(3, 2, 3), RangeError, /paddingIdx/],
    [() => new nn.Conv2d(3, 4, 1, { groups: 2 }), RangeError, /groups must divide/],
    [() => new nn.Conv2d(3, 4, [1, 2, 3]), RangeError, /kernelSize/],
    [() => new nn.Conv2d(3, 4, 1, 2, "same"), RangeError, /stride of 1/],
    [() => new nn.MultiheadAttention(5, 2), RangeError, /do not divide/],
    [() => new nn.BatchNorm2d(2).forward(x), RangeError, /\[N, C, H, W\]/],
    [() => attention.forward(x, x), TypeError, /value must be a tensor/],
    [() => attention.forward(x, x.get(":", ":1"), x), RangeError, /key .* \[length, 2, 4\]/],
    [() => attention.forward(x, x, x.get(":1")), RangeError, /value .* \[3, 2, 4\]/],
    [() => attend({ attnMask: tl.zeros([1, 3]) }), RangeError, /attnMask .* \[3, 3\]/],
    [() => attend({ attnMask: tl.zeros([2, 3, 3]) }), RangeError, /attnMask .* \[4, 3, 3\]/],
    [() => attend({ keyPaddingMask: tl.zeros([3, 2]) }), RangeError, /keyPaddingMask .* \[2, 3\]/],
    [() => attend({ attnMask: tl.eye(3, { dtype: "int32" }) }), TypeError, /bool or float/],
  ]) {
    assertThrows(make, type, message);
  }
});

test("isCausal needs no mask", () => {
  const attention = new nn.MultiheadAttention(4, 2, { batchFirst: true });
  const x = tl.randn([2, 3, 4]);
  const attnMask = tl.ones([3, 3], { dtype: tl.bool }).triu(1);
  const [expected] = attention.forward(x, x, x, { attnMask });
  for (const options of [{}, { needWeights: false }, { keyPaddingMask: tl.zeros([2, 3]) }]) {
    const [output] = attention.forward(x, x, x, { ...options, isCausal: true });
    assertTensor(output, expected, { atol: 1e-6 });
  }
});

const selfAttention = (settings, options) => {
  const layer = new nn.MultiheadAttention(32, 4, settings);
  return (x) => layer.forward(x, x, x, options?.(x))[0];
};
const forwardOf = (layer) => (x) => layer.forward(x);
const padding = (x) => x.get("...", 0).gt(1);

/** Each takes its shape, with "N" as 5 and "L" as 20, and keeps those symbols in its result. */
const forwards = [
  [
    ["N", "L", 32],
    forwardOf(new nn.Sequential(new nn.Linear(32, 40), new nn.GELU(), new nn.RMSNorm(40))),
  ],
  [["N", 4, 12, 12], forwardOf(new nn.Conv2d(4, 4, 3, { padding: 1, paddingMode: "reflect" }))],
  [["N", 4, 12, 12], forwardOf(new nn.BatchNorm2d(4, { trackRunningStats: false }))],
  [
    ["L", "N", 32],
    forwardOf(new nn.TransformerEncoderLayer(32, 4, 48, { activation: new nn.GELU() })),
  ],
  [["L", "N", 32], selfAttention({}, () => ({ isCausal: true }))],
  [["L", 32], selfAttention({ addBiasKv: true, addZeroAttn: true })],
  [
    ["N", "L", 32],
    selfAttention({ batchFirst: true }, (x) => ({
      keyPaddingMask: padding(x),
      isCausal: true,
      needWeights: false,
    })),
  ],
];
const known = (shape) => shape.map((size) => ({ N: 5, L: 20 })[size] ?? size);

for (const [index, [shape, forward]] of forwards.entries()) {
  test(`forward ${index} runs under compile and infer, and leaves only its result`, () => {
    tl.manualSeed(index);
    const x = tl.randn(known(shape));
    const expected = forward(x);
    assertTensor(tl.compile(forward)(x), expected, { atol: 1e-5 });
    assert.deepEqual(known(tl.infer(forward, tl.spec(tl.float32, shape)).shape), expected.shape);
  });
}

test("constructors and forward free their temporaries", () => {
  const ids = tl.randint(5, [2, 3]);
  const before = tl.memory().tensors;
  const model = new nn.Sequential(
    new nn.Embedding(5, 8, { paddingIdx: 0, maxNorm: 1 }),
    new nn.TransformerEncoderLayer(8, 2, 8),
    new nn.Conv2d(2, 2, 3, { padding: 1, paddingMode: "circular" }),
    new nn.Flatten(),
  );
  model.forward(ids).dispose();
  model.dispose();
  assert.equal(tl.memory().tensors, before);
});

test("the functions are only in nn.functional, and a mode sees them by name", () => {
  assert.deepEqual(
    Object.keys(tl).filter((name) => name.startsWith("nn")),
    ["nn"],
  );
  const { functional, ...classes } = nn;
  for (const [name, op] of Object.entries({ ...functional, ...classes }))
    assert.equal(op.name, name);
  const [layer, x, seen] = [new nn.Linear(1, 1), tl.ones([1]), []];
  tl.withMode(
    (op) => seen.push(op),
    () => layer.forward(x),
  );
  assert.deepEqual(seen, [nn.functional.linear]);
});
