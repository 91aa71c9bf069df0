// Programs that need a heap of their own. `node scenarios.mjs NAME` runs one, and fails if it does.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import * as tl from "tensorlane";
import { Random } from "../support/random.mjs";
import { loops, runLoop } from "./loops.mjs";

const MB = 1e6;
const MIB = 2 ** 20;
const GIB = 2 ** 30;

const filled = (bytes, value) => tl.full([bytes / 4], value, { dtype: "float32" });
/** Untouched pages cost no time, and the allocator cannot tell. */
const blank = (bytes) => tl.empty([Math.floor(bytes / 4)]);
const ends = (x) => x.withData((data) => [data[0], data.at(-1)]);
const use = (x) => x.withData(() => {});

function assertHeapAtMost(bytes) {
  const { heapBytes } = tl.memory();
  assert.ok(heapBytes <= bytes, `the heap has grown to ${Math.round(heapBytes / MIB)} MiB`);
}

function evictedDuring(work) {
  const before = tl.memory().evictedBytes;
  work();
  return tl.memory().evictedBytes - before;
}

export const scenarios = {
  "loops that never dispose stay under 600 MB of process memory"() {
    for (const name of Object.keys(loops)) runLoop(tl, name, 0.008);
    assert.ok(tl.memory().evictedBytes > 1000 * MB);
    assert.ok(tl.memory().tensors < 10_000);
    assert.ok(1024 * process.resourceUsage().maxRSS < 600 * MB);
  },

  "the heap starts small, and freed blocks of mixed sizes are reused"() {
    assertHeapAtMost(4 * MIB);
    const address = (x) => x.withData((data) => data.byteOffset);
    const x = filled(MB, 1);
    const addresses = Array.from({ length: 20 }, () => tl.scope(() => address(x.add(1))));
    assert.equal(new Set(addresses.slice(1)).size, 1);

    const random = new Random("mixed");
    const live = [];
    let peak = 0;
    for (let i = 0; i < 50_000; i++) {
      const slot = random.integer(0, 64);
      live[slot]?.dispose();
      live[slot] = blank(2 ** random.uniform(4, 22));
      peak = Math.max(peak, tl.memory().bytes);
    }
    assertHeapAtMost(1.5 * peak + 4 * MIB);
  },

  "dropped results of growing sizes, with small tensors between them"() {
    const small = [];
    for (const size of [4, 30, 30, 60, 100, 140, 200, 300, 120, 310]) {
      blank(size * MB);
      small.push(filled(64, size), filled(8000, size).get("1:"));
      assertHeapAtMost(512 * MIB);
    }
    assert.deepEqual(ends(small[1]), [4, 4]);
  },

  "dropped results of a 240 MB operand that was made in a used heap"() {
    for (let i = 0; i < 40; i++) blank(4 * MB).get("1:");
    const x = filled(240 * MB, 1);
    for (let i = 0; i < 3; i++) assert.deepEqual(ends(x.add(i)), [1 + i, 1 + i]);
    assertHeapAtMost(512 * MIB);
  },

  "temporaries of 110 MB that come back once"() {
    const x = blank(110 * MB);
    for (let i = 0; i < 3; i++) {
      const [first, second] = [tl.emptyLike(x), tl.emptyLike(x)];
      first.maximum(second);
    }
    assertHeapAtMost(512 * MIB);
  },

  "temporaries that come back once, 250 MB later"() {
    const queue = [];
    for (let i = 0; i < 80; i++) {
      queue.push(blank(10 * MB));
      if (queue.length > 25) use(queue.shift());
    }
    assertHeapAtMost(512 * MIB);
  },

  "dropped results beside 440 MB of live tensors"() {
    const live = Array.from({ length: 44 }, () => blank(10 * MB));
    for (let pass = 0; pass < 2; pass++) for (const x of live) tl.emptyLike(x);
    assertHeapAtMost(512 * MIB);
  },

  "a working set of 640 MB settles in its first pass, and leaves once it is dropped"() {
    const live = Array.from({ length: 80 }, (_, i) => filled(8 * MB, i));
    const results = 80 * 2 * MB;
    const pass = () => {
      for (const x of live) x.get(`:${MB / 2}`).add(1);
    };
    pass();
    assert.ok(evictedDuring(pass) <= results + 128 * MIB);
    assert.ok(evictedDuring(pass) <= results + 8 * MB);
    for (const [i, x] of live.entries()) assert.deepEqual(ends(x), [i, i]);
    for (let i = 0; i < 30; i++) blank(50 * MB);
    assert.ok(tl.memory().bytes < 256 * MIB);
  },

  "running out of memory is quick, gives the size and does no harm"() {
    const witness = tl.arange(5);
    const [one, large] = [tl.ones([1]), blank(2.5 * GIB)];
    const refusals = [
      [() => large.add(1), 2.5 * GIB],
      [() => large.to(tl.float64), 5 * GIB],
      [() => tl.zeros([2 ** 31 - 1], { dtype: tl.complex128 }), 16 * (2 ** 31 - 1)],
      [() => one.expand(2 ** 30).toTypedArray(), 4 * GIB],
    ];
    for (const [run, bytes] of refusals.slice(0, 3)) {
      assert.throws(run, { name: "RangeError", message: new RegExp(`\\b${bytes} bytes`) });
    }
    large.dispose();
    assert.throws(refusals[3][0], { name: "RangeError", message: /4294967296 bytes/ });
    assert.ok(tl.memory().evictedBytes < MB);
    blank(3.9 * GIB).dispose();
    assert.deepEqual(witness.add(1).toArray(), [1, 2, 3, 4, 5]);
  },

  "everything works above 2 GiB, and no returned array is detached"() {
    const early = tl.arange(3);
    const copies = [early.toTypedArray(), early.toBytes(), early.withData((data) => data)];
    // Coming back earns it a stay, during which later tensors and their headers lie above it.
    const floor = blank(2.1 * GIB);
    const high = (make) => {
      const x = make();
      use(floor);
      return x;
    };
    const small = Array.from({ length: 1500 }, (_, i) => high(() => tl.tensor([i, 2, 3, 4])));
    const x = small.at(-1);
    assert.ok(x.withData((data) => data.byteOffset) > 2 * GIB);
    x.withData((data) => data.fill(1, 0, 1));
    const view = x.reshape(2, 2).T;
    const readBack = () => [view.toArray().flat(), [...view.toTypedArray()], view.get(0, 1).item()];
    assert.deepEqual(readBack(), [[1, 3, 2, 4], [1, 3, 2, 4], 3]);
    assert.match(String(x.add(x).mul(2)), /4\.,\s+8\.,\s+12\.,\s+16\./);
    assert.deepEqual(tl.fromBytes(x.toBytes(), { dtype: "float32" }).toArray(), [1, 2, 3, 4]);
    const image = { data: new Uint8ClampedArray([9, 8, 7, 6]), width: 1, height: 1 };
    assert.deepEqual(tl.fromImageData(image).toImageData(), image);
    assert.throws(() => x.get("x".repeat(100_000)), { name: "RangeError", message: /^get: / });
    assert.throws(() => x.add(view), /cannot broadcast \[4\] with \[2, 2\]/);

    const medium = high(() => tl.arange(1000));
    assert.ok(evictedDuring(() => Array.from({ length: 5000 }, () => tl.zeros([4]))) > 4000);
    view.add_(1);
    assert.deepEqual([x.toArray(), ends(medium)].flat(), [2, 3, 4, 5, 0, 999]);
    const last = floor.get("-2:").fill_(7);
    assert.deepEqual([ends(last), ends(floor)[1]], [[7, 7], 7]);
    assert.deepEqual([...copies[0], copies[1][8], ...copies[2]], [0, 1, 2, 2, 0, 1, 2]);
  },
};

if (process.argv[1] === fileURLToPath(import.meta.url)) scenarios[process.argv[2]]();
