import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { test } from "node:test";
import * as tl from "../../dist/tensorlane.js";

const F = tl.nn.functional;
const bundle = new URL("../../dist/tensorlane.js", import.meta.url).href;

function runModule(source, ...flags) {
  const program = `import * as tl from "${bundle}"; ${source}`;
  const args = [...flags, "--input-type=module", "--eval", program];
  return execFileSync(process.execPath, args, { encoding: "utf8", timeout: 60_000 }).trim();
}

tl.manualSeed(1);
const x = tl.randn([701, 1003]);
const y = tl.randn([701, 1003]);
const pixels = tl.randint(256, [401, 603, 3]).to(tl.uint8);
const images = tl.randn([2, 24, 61, 67]);
const lastImages = images.to({ memoryFormat: tl.channelsLast });
const kernel = tl.randn([40, 24, 3, 3]);
const depthwise = tl.randn([24, 1, 3, 3]);
const heads = tl.randn([2, 6, 130, 32]);
const rows = tl.randint(701, [2000]);

const largeOps = {
  add: () => x.add(y),
  "in place": () => x.clone().mul_(y).exp_(),
  "mixed dtypes": () => pixels.mul(x.get(0, ":3")),
  transposed: () => x.T.add(y.T.contiguous()),
  "channels first": () => pixels.permute(2, 0, 1).contiguous(),
  "half floats": () => x.to(tl.float16).tanh(),
  float8: () => x.to(tl.float8_e4m3fn).to(tl.float32),
  comparison: () => x.lt(y),
  fused: tl.compile(() => x.mul(y).add(1).sigmoid().sub(y).sum(1)),
  sum: () => x.sum(),
  "sum down": () => x.sum(0),
  variance: () => x.var(0),
  argmax: () => x.argmax(),
  "argmax down": () => x.argmax(0),
  cumsum: () => x.cumsum(1),
  "cumsum down": () => x.cumsum(0),
  softmax: () => x.softmax(1),
  matmul: () => x.matmul(y.T),
  "matrix by vector": () => x.matmul(y.get(0)),
  "vector by matrix": () => y.get(":", 0).matmul(x),
  sort: () => x.sort(1).indices,
  "one long sort": () => x.flatten().argsort(),
  topk: () => x.topk(7).indices,
  indexSelect: () => x.indexSelect(0, rows),
  cat: () => tl.cat([x, y], 1),
  flip: () => pixels.flip(1),
  "overlapping windows": () => {
    const line = tl.zeros([701 + 1002]);
    line.unfold(0, 1003, 1).copy_(x);
    return line;
  },
  "a mid-sized costly op": () => x.get(":20").contiguous().tanh(),
  "tiny products": () => tl.matmul(...[x, y].map((z) => z.get(":", ":992").reshape(-1, 4, 4))),
  gather: () => x.gather(1, x.argsort(1)),
  arange: () => tl.arange(0.5, 300_000),
  repeat: () => x.get(":99", "::-3").repeat(2, 3, 2),
  fill: () => tl.full([1001, 1001], 3),
  random: () => tl.randn([300_001], { generator: new tl.Generator(7) }),
  convolution: () => F.conv2d(images, kernel, null, { padding: 1 }),
  "channels-last convolution": () => F.conv2d(lastImages, kernel),
  "depthwise convolution": () => F.conv2d(images, depthwise, null, { groups: 24 }),
  "channels-last depthwise": () => F.conv2d(lastImages, depthwise, null, { groups: 24 }),
  attention: () => F.scaledDotProductAttention(heads, heads, heads),
  layerNorm: () => F.layerNorm(x, [1003]),
  pooling: () => F.maxPool2d(images, 3, 2),
  resizing: () => F.interpolate(images, { size: [97, 101], mode: "bilinear" }),
};

test("by default, there is a thread for each core, up to eight", () => {
  assert.equal(tl.getNumThreads(), Math.min(availableParallelism(), 8));
});

test("results do not depend on the number of threads", async () => {
  const bytesOf = (op) => tl.scope(() => Buffer.from(op().toBytes()));
  assert.equal(await tl.setNumThreads(1), 1);
  const expected = Object.values(largeOps).map(bytesOf);
  for (const count of [2, 5, 3]) {
    assert.equal(await tl.setNumThreads(count), count);
    assert.equal(tl.getNumThreads(), count);
    for (const [i, [name, op]] of Object.entries(largeOps).entries()) {
      assert.ok(bytesOf(op).equals(expected[i]), `${name} on ${count} threads`);
    }
  }
});

test("a check that fails in any task throws, and writes nothing", async () => {
  await tl.setNumThreads(3);
  for (const at of [0, 500_000, 999_999]) {
    const divisors = tl.ones([1e6], { dtype: "int32" });
    divisors.set([at], 0);
    const target = tl.full([1e6], 7, { dtype: "int32" });
    assert.throws(() => target.remainder_(divisors), /division by zero/);
    assert.equal(target.eq(7).all().item(), true);
  }
});

test("workers reach memory that has only just been added", async () => {
  await tl.setNumThreads(3);
  const kept = [];
  for (let i = 0; i < 12; i++) {
    kept.push(tl.full([2e6], i).clone());
    assert.equal(kept.at(-1).amin().item(), i);
  }
});

test("idle workers sleep", () => {
  const program = `
    await tl.setNumThreads(4);
    tl.rand([4e6]).sin();
    const pause = () => new Promise((resolve) => setTimeout(resolve, 500));
    await pause();
    const before = process.cpuUsage();
    await pause();
    console.log(process.cpuUsage(before).user);`;
  const microseconds = Number(runModule(program));
  assert.ok(microseconds < 100_000, `${microseconds} µs of CPU in half a second`);
});

test("workers start by themselves, and never keep Node alive", () => {
  const program = `
    process.on("worker", () => console.log("started"));
    tl.ones([10]).exp();
    await new Promise((resolve) => setTimeout(resolve, 20));
    console.log("small");
    tl.ones([1e6]).exp();
    await new Promise((resolve) => setTimeout(resolve, 20));`;
  const workers = Math.min(availableParallelism(), 8) - 1;
  assert.deepEqual(runModule(program).split("\n"), ["small", ...Array(workers).fill("started")]);
});

test("without shared memory, or if it cannot be reserved, one thread does everything", () => {
  const program = "console.log(await tl.setNumThreads(4), tl.ones([1e6]).exp().log().sum().item())";
  const refusing = `const { Memory } = WebAssembly;
    WebAssembly.Memory = function (limits) {
      if (limits.shared) throw new RangeError("could not allocate memory");
      return new Memory(limits);
    };`;
  for (const before of ["delete globalThis.SharedArrayBuffer", refusing]) {
    const flag = `--import=data:text/javascript,${encodeURIComponent(before)}`;
    const [threads, sum] = runModule(program, flag).split(" ").map(Number);
    assert.equal(threads, 1);
    assert.ok(Math.abs(sum - 1e6) < 1);
  }
});

test("a count must be a whole number of at least 1", async () => {
  await assert.rejects(tl.setNumThreads("2"), TypeError);
  for (const count of [0, -1, 1.5, Number.NaN, Infinity]) {
    await assert.rejects(tl.setNumThreads(count), RangeError);
  }
});

test("returned arrays are never shared", () => {
  for (const array of [x.toTypedArray(), x.toBytes(), pixels.toOrt().data, x.withData((a) => a)]) {
    assert.ok(array.buffer instanceof ArrayBuffer);
  }
});
