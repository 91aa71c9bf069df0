// Errors have the contract's class, name the op and the cause, and leak nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertThrows } from "./support/compare.mjs";

const x = tl.zeros([2, 3]);
const pair = tl.zeros([2]);
const transposed = x.T;
const tall = tl.zeros([1, 1]).expand(2 ** 16, 1);
const wide = tall.T;
const deep = tl.zeros(Array(16).fill(1));

const typeErrors = [
  [() => x.add(), /^add: .*other/],
  [() => x.add(null), /^add: .*null/],
  [() => x.add([1, 2, 3]), /^add: .*\[1, 2, 3\]/],
  [() => x.add(1, 2, 3), /^add: /],
  [() => x.add(1, { alhpa: 2 }), /^add: .*alhpa/],
  [() => x.bitwiseAnd(x), /^bitwiseAnd: .*"integer".*float32/],
  [() => tl.where(x, 1, 2), /^where: .*bool/],
  [() => x.transpose("0", 1), /^transpose: /],
  [() => x.get({}), /^get: /],
  [() => tl.Tensor.prototype.reshape.call({}, 6), /^reshape: /],
  [() => new tl.Tensor([1]), /tl\.tensor/],
  [() => tl.zeros(2, 3), /^zeros: .*the shape goes in one array/],
  [() => tl.ones([2], tl.int8), /^ones: .*\{ dtype \}/],
  [() => tl.tensor([1], tl.int8), /^tensor: .*plain object.*\{ dtype, /],
  [() => x.get(pair), /^get: .*float32.*to\(tl\.int32\)/],
];

const rangeErrors = [
  [() => x.add(pair), /^add: cannot broadcast \[2, 3\] with \[2\]$/],
  [() => transposed.view(6), /^view: .*reshape/],
  [() => x.reshape(4, -1), /^reshape: .*\[4, -1\]/],
  [() => x.reshape(-1, -1), /^reshape: /],
  [() => x.permute(0, 0), /^permute: /],
  [() => x.permute(0), /^permute: .*2 dims/],
  [() => x.transpose(0, 2), /^transpose: .*2/],
  [() => x.unsqueeze(-4), /^unsqueeze: .*-4/],
  [() => x.expand(4, 3), /^expand: .*\[2, 3\].*\[4, 3\]/],
  [() => x.expand(-1, 2, 3), /^expand: /],
  [() => pair.mT, /2 dims/],
  [() => x.get(2), /^get: .*2/],
  [() => x.get(0, 0, 0), /^get: .*too many/],
  [() => x.get("::0"), /^get: .*step/],
  [() => x.get("1:2:3:4"), /^get: .*slice/],
  [() => x.get("...", "..."), /^get: /],
  [() => x.item(), /^item: .*\[2, 3\]/],
  [() => tl.zeros([-1]), /^zeros: .*-1/],
  [() => tl.zeros(Array(17).fill(1)), /^zeros: .*16/],
  [() => deep.unsqueeze(0), /^unsqueeze: .*16/],
  [() => tl.zeros([2 ** 31], { dtype: tl.uint8 }), /^zeros: .*elements/],
  [() => tl.zeros([2 ** 40, 2 ** 40]), /^zeros: /],
  [() => tl.empty([2 ** 30], { dtype: tl.float64 }), /^empty: /],
  [() => tall.add(wide), /^add: .*elements/],
];

for (const [type, rows] of [
  [TypeError, typeErrors],
  [RangeError, rangeErrors],
]) {
  for (const [run, message] of rows) {
    test(`${type.name}: ${String(run).replace("() => ", "")}`, () => {
      const { tensors, bytes } = tl.memory();
      assertThrows(run, type, message);
      assert.deepEqual([tl.memory().tensors, tl.memory().bytes], [tensors, bytes]);
    });
  }
}

test("unique along a dim with no slices ignores how long they would be", () => {
  const result = tl.zeros([0, 2 ** 40]).unique({ dim: 0 });
  assert.deepEqual(result.shape, [0, 2 ** 40]);
});
