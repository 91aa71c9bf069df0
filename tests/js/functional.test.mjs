// The kernels of tl.nn.functional at sizes that cross their blocks, against plainer ops.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import * as tl from "tensorlane";
import { layouts } from "./support/layouts.mjs";
import { Random } from "./support/random.mjs";

const F = tl.nn.functional;
const generator = new tl.Generator(1);
const whole = (shape, dtype = "float32") => tl.randint(-3, 4, shape, { generator, dtype });
const normal = (shape, dtype = "float32") => tl.randn(shape, { generator, dtype });
const channelsLast = (x) => x.to({ memoryFormat: tl.channelsLast });
const placements = [...Object.values(layouts), channelsLast, channelsLast, channelsLast];

function assertClose(actual, expected, tolerance, label) {
  assert.deepEqual(actual.shape, expected.shape, label);
  const error = actual.sub(expected).abs().amax().item();
  assert.ok(error <= tolerance, `${label}: off by ${error}`);
}

function forRounds(name, count, check) {
  const random = new Random(name);
  for (let round = 0; round < count; round++) tl.scope(() => check(random));
}

/** A view [N, C, H', W', h, w] of the windows of an image that is padded with `value`. */
function windows(x, kernel, { stride, padding, dilation }, value = 0) {
  const [rows, columns] = padding;
  let view = F.pad(x, [columns, columns, rows, rows], { value });
  for (const i of [0, 1]) view = view.unfold(2 + i, (kernel[i] - 1) * dilation[i] + 1, stride[i]);
  return view.get("...", `::${dilation[0]}`, `::${dilation[1]}`);
}

test("conv2d gives the exact sums of whole numbers", () => {
  forRounds("conv2d", 160, (random) => {
    const pair = (items) => [random.pick(items), random.pick(items)];
    const isDepthwise = random.pick([false, true]);
    const groups = random.pick(isDepthwise ? [2, 4, 7, 32, 37, 72] : [1, 1, 1, 2, 3]);
    const [inputs, outputs] = isDepthwise ? [1, 1] : pair([1, 3, 8, 45, 141]);
    const kernel = pair([1, 1, 2, 3, 5]);
    const how = { stride: pair([1, 1, 2, 3]), padding: pair([0, 0, 1, 4]), dilation: pair([1, 2]) };
    const [batch, dtype] = [random.pick([1, 2]), random.pick(["float32", "float32", "float64"])];
    const size = pair(inputs * outputs > 400 ? [9, 20] : [9, 16, 31, 90]);
    const x = whole([batch, groups * inputs, ...size], dtype);
    const weight = whole([groups * outputs, inputs, ...kernel], dtype);
    const bias = whole([groups * outputs], dtype);

    const patches = windows(x, kernel, how).unflatten(1, [groups, inputs]);
    const sums = tl.einsum("ngcyxhw,gochw->ngoyx", patches, weight.unflatten(0, [groups, outputs]));
    const [a, b] = [x, weight].map((operand) => random.pick(placements)(operand));
    assertClose(
      F.conv2d(a, b, layouts.reversed(bias), { ...how, groups }),
      sums.flatten(1, 2).add(bias.view(-1, 1, 1)),
      0,
      `[${x.shape}] by [${weight.shape}], ${JSON.stringify(how)}`,
    );
  });
});

test("pooling reduces each window", () => {
  forRounds("pooling", 100, (random) => {
    const pair = (items) => [random.pick(items), random.pick(items)];
    const kernel = pair([1, 2, 2, 3, 6]);
    const padding = kernel.map((size) => random.integer(0, Math.floor(size / 2) + 1));
    const how = { stride: pair([1, 2, 3]), padding };
    const size = random.pick([pair([6, 13, 50, 131]), pair([6, 13, 50]), [6, 17000]]);
    const shape = [random.pick([1, 2]), random.pick(size[1] > 131 ? [1] : [1, 2, 3, 21]), ...size];
    const x = random.pick(placements)(normal(shape, random.pick(["float32", "float64"])));
    const label = `[${shape}] by [${kernel}], ${JSON.stringify(how)}`;
    const all = (value) => windows(x, kernel, { ...how, dilation: [1, 1] }, value);
    assertClose(F.maxPool2d(x, kernel, how), all(-Infinity).amax([4, 5]), 0, label);
    assertClose(F.avgPool2d(x, kernel, how), all(0).mean([4, 5]), 2e-6, label);
  });
});

test("resizing in float32 agrees with resizing each dim alone in float64", () => {
  forRounds("interpolate", 80, (random) => {
    const pair = () => [0, 1].map(() => random.pick([1, 2, 7, 18, 61, 200]));
    const [shape, size] = [[random.pick([1, 2]), random.pick([1, 2, 3, 9]), ...pair()], pair()];
    const mode = random.pick(["bilinear", "bilinear", "bicubic"]);
    const how = { mode, ...random.pick([{}, {}, { alignCorners: true }, { antialias: true }]) };
    const x = normal(shape);
    const tall = F.interpolate(x.to(tl.float64), [size[0], shape[3]], how);
    assertClose(
      F.interpolate(random.pick(placements)(x), size, how),
      F.interpolate(tall, size, how),
      2e-4,
      `[${shape}] to [${size}], ${JSON.stringify(how)}`,
    );
  });
});

test("bytes are resized as floats, then rounded and clamped", () => {
  const x = tl.randint(0, 2, [1, 3, 9, 9], { generator, dtype: "uint8" }).mul(255);
  const how = { size: [14, 5], mode: "bicubic" };
  const resized = F.interpolate(x, how);
  assert.equal(resized.dtype, tl.uint8);
  assertClose(resized, F.interpolate(x.to(tl.float32), how).clamp(0, 255), 0.5001, "uint8");
});

test("filters are right across the bands of their tables", () => {
  const length = 70_001;
  const ramps = tl.arange(10, { dtype: "float64" }).view(2, 1, 5);
  const expected = tl.linspace(0, 4, length, { dtype: "float64" }).add(ramps.get("...", ":1"));
  const how = { mode: "bilinear", alignCorners: true };
  for (const dtype of [tl.float32, tl.float64]) {
    const images = channelsLast(ramps.unsqueeze(0).expand(1, 2, 3, 5).to(dtype));
    const wide = expected.expand(1, 2, 2, length);
    assertClose(F.interpolate(images, [2, length], how), wide, 2e-6, "across");
    assertClose(F.interpolate(images.mT, [length, 2], how), wide.mT, 2e-6, "down");
  }
  const x = normal([1, 5, 1, length]);
  assertClose(F.maxPool2d(x, [1, 3], 1), x.unfold(3, 3, 1).amax(4), 0, "maximum");
  const short = x.get("...", ":1500");
  assertClose(F.avgPool2d(short, [1, 300], 1), short.unfold(3, 300, 1).mean(4), 1e-6, "mean");
});

test("resizing takes little more memory than its result, and first checks that it fits", () => {
  const program = `
    import assert from "node:assert/strict";
    import * as tl from "tensorlane";
    const { interpolate } = tl.nn.functional;
    const x = tl.ones([1, 1, 1, 4]);
    for (const mode of ["nearest", "area", "bilinear", "bicubic"]) {
      assert.throws(() => interpolate(x, [20, 1e8], { mode }), /allocate 8000000000 bytes/);
    }
    for (const mode of ["area", "bilinear", "bicubic"]) interpolate(x, [1, 3e6], { mode }).dispose();
    assert.ok(tl.memory().heapBytes < 40e6, String(tl.memory().heapBytes));`;
  const flags = ["--input-type=module", "--eval", program];
  const { status, stderr } = spawnSync(process.execPath, flags, { encoding: "utf8" });
  assert.equal(status, 0, stderr);
});

test("pad and nearest resizing take every dtype but string", () => {
  const moves = [
    [(x) => F.pad(x, [1, 0], "reflect"), [1, 0, 1]],
    [(x) => F.interpolate(x, 4), [0, 0, 1, 1]],
  ];
  for (const [move, expected] of moves) {
    for (const dtype of ["bool", "int8", "uint64", "bfloat16", "complex128", "float8_e5m2"]) {
      const result = move(tl.tensor([[[0, 1]]], { dtype }));
      assert.equal(result.dtype.name, dtype);
      assert.deepEqual(result.to(tl.int32).toArray(), [[expected]]);
    }
    assert.throws(() => move(tl.tensor([[["a", "b"]]])), { name: "TypeError", message: /string/ });
  }
});

test("attention by blocks equals attention on the whole scores", () => {
  forRounds("attention", 60, (random) => {
    const [queries, keys] = [0, 1].map(() => random.pick([1, 3, 64, 65, 130, 333]));
    const [depth, width] = [0, 1].map(() => random.pick([1, 4, 19, 32]));
    const dtype = random.pick(["float32", "float64"]);
    const [q, k, v] = [
      [2, 2, queries, depth],
      [2, 1, keys, depth],
      [1, 2, keys, width],
    ].map((shape) => random.pick(placements)(normal(shape, dtype)));
    const isCausal = random.pick([false, true]);
    const attnMask = random.pick([null, layouts.transposed(normal([2, queries, keys], dtype))]);
    let scores = q.matmul(k.mT).div(Math.sqrt(depth));
    if (attnMask) scores = scores.add(attnMask);
    const future = tl.ones([queries, keys], { dtype: "bool" }).triu(1);
    if (isCausal) scores = scores.maskedFill(future, -Infinity);
    assertClose(
      F.scaledDotProductAttention(q, k, v, { attnMask, isCausal }),
      scores.softmax(-1).matmul(v),
      1e-5,
      `[${q.shape}] on [${v.shape}], causal ${isCausal}`,
    );
  });
});

test("layerNorm is accurate at every length, and beside a large mean", () => {
  for (const length of [2, 3, 4, 5, 17, 384, 4099, 70001]) {
    const x = normal([Math.ceil(1e5 / length), length]).add(1e4);
    const centered = x.to(tl.float64).sub(x.mean(-1, true, { dtype: "float64" }));
    const expected = centered.div(centered.square().mean(-1, true).add(1e-5).sqrt());
    assertClose(F.layerNorm(x, [length]), expected, 1e-5, `length ${length}`);
  }
});

const ones = (x, ...shape) => tl.ones(shape, { device: x.device });
const imageFunctions = {
  conv2d: (x) => F.conv2d(x, ones(x, 5, 3, 3, 3)),
  depthwise: (x) => F.conv2d(x, ones(x, 3, 1, 3, 3), { groups: 3, padding: "same" }),
  batchNorm: (x) => F.batchNorm(x, ones(x, 3), ones(x, 3)),
  maxPool2d: (x) => F.maxPool2d(x, 2),
  avgPool2d: (x) => F.avgPool2d(x, 2),
  adaptiveAvgPool2d: (x) => F.adaptiveAvgPool2d(x, [12, 10]),
  nearest: (x) => F.interpolate(x, { scaleFactor: 2 }),
  bilinear: (x) => F.interpolate(x, 7, { mode: "bilinear" }),
  pad: (x) => F.pad(x, [1, 1, 2, 2], "reflect"),
};
const featureFunctions = {
  linear: (x) => F.linear(x, ones(x, 4, 10), ones(x, 4)),
  layerNorm: (x) => F.layerNorm(x, [10], ones(x, 10)),
  rmsNorm: (x) => F.rmsNorm(x, [10]),
  normalize: (x) => F.normalize(x),
  cosineSimilarity: (x) => F.cosineSimilarity(x, ones(x, 10), -1),
  attention: (x) => F.scaledDotProductAttention(x, x, x, { isCausal: true }),
  embedding: (x) => F.embedding(x.gt(0).to(tl.int32), ones(x, 2, 6)),
  oneHot: (x) => F.oneHot(x.gt(0).to(tl.int32), 2),
};

test("a result is a new tensor in the format of the images", () => {
  for (const memoryFormat of [tl.contiguousFormat, tl.channelsLast]) {
    const x = normal([2, 3, 12, 10]).to({ memoryFormat });
    for (const [name, apply] of Object.entries(imageFunctions)) {
      const result = apply(x);
      assert.ok(result.isContiguous({ memoryFormat }), name);
      assert.ok(!tl.sharesMemory(result, x), name);
    }
  }
});

test("every function works on meta, with a symbolic batch, and under compile", () => {
  const x = normal([2, 3, 12, 10]);
  for (const [name, apply] of Object.entries({ ...imageFunctions, ...featureFunctions })) {
    const expected = apply(x.mul(2));
    assert.deepEqual(apply(x.to("meta")).shape, expected.shape, name);
    const inferred = tl.infer(apply, tl.spec("float32", ["batch", 3, 12, 10]));
    assert.deepEqual(inferred.shape, ["batch", ...expected.shape.slice(1)], name);
    assertClose(tl.compile((y) => apply(y.mul(2)))(x), expected, 1e-6, name);
  }
});
