// Reductions at sizes that cross the engine's tiles, against plain loops.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "./support/compare.mjs";
import { expanded, layouts } from "./support/layouts.mjs";
import { Random } from "./support/random.mjs";

const SHAPES = [
  [70001],
  [20011, 3],
  [3, 20011],
  [301, 67],
  [37, 1100],
  [5, 130, 9],
  [600, 2, 2],
  [7, 1, 33, 12],
];
const DTYPES = ["uint8", "int8", "uint16", "int32", "int64", "float16", "float32", "float64"];

/** Small whole numbers, whose sums are exact in any order. */
function wholeNumbers(random, shape, dtype) {
  const low = dtype.startsWith("u") ? 0 : -50;
  const length = shape.reduce((a, b) => a * b);
  const values = Float64Array.from({ length }, () => random.integer(low, 50));
  return { values, tensor: tl.tensor(values, { shape, dtype }) };
}

/** For each result, the flat positions of the elements that it combines. */
function lines(shape, dims) {
  const groups = [];
  const length = shape.reduce((a, b) => a * b);
  for (let flat = 0; flat < length; flat++) {
    let group = 0;
    let weight = 1;
    for (let dim = shape.length - 1, rest = flat; dim >= 0; dim--) {
      if (!dims.includes(dim)) {
        group += weight * (rest % shape[dim]);
        weight *= shape[dim];
      }
      rest = Math.floor(rest / shape[dim]);
    }
    groups[group] ??= [];
    groups[group].push(flat);
  }
  return groups;
}

const total = (values) => values.reduce((a, b) => a + b, 0);
const largest = (values) => values.reduce((a, b) => Math.max(a, b));
const smallest = (values) => values.reduce((a, b) => Math.min(a, b));

/** Exact up to the last division, for whole numbers. */
const variance = (row) =>
  (row.length * total(row.map((v) => v * v)) - total(row) ** 2) / row.length ** 2;

function check(actual, expected, options) {
  const wanted = tl.tensor(Float64Array.from(expected)).to(actual.dtype);
  assertTensor(actual.reshape(-1), wanted, { anyZeroSign: true, ...options });
}

for (const shape of SHAPES) {
  test(`reductions of [${shape}] along every set of dims`, () => {
    const random = new Random(shape);
    for (let set = 1; set < 2 ** shape.length; set++) {
      const dims = [...shape.keys()].filter((dim) => (set >> dim) & 1);
      const groups = lines(shape, dims);
      for (const [layout, arrange] of Object.entries(layouts)) {
        tl.scope(() => {
          const dtype = random.pick(DTYPES);
          const { values, tensor } = wholeNumbers(random, shape, dtype);
          const x = arrange(tensor);
          const rows = groups.map((group) => group.map((flat) => values[flat]));
          const label = `${dtype} ${layout} along ${dims}`;
          check(x.sum(dims), rows.map(total), { label });
          check(x.amax(dims), rows.map(largest), { label });
          check(x.amin(dims), rows.map(smallest), { label });
          const variances = rows.map(variance);
          check(x.var(dims, { correction: 0 }), variances, { label, ulps: 16 });
          if (dims.length === 1) checkAlongOneDim(x, dims[0], groups, rows, label);
        });
      }
    }
  });
}

function checkAlongOneDim(x, dim, groups, rows, label) {
  const firstLargest = rows.map((row) => row.indexOf(largest(row)));
  check(x.argmax(dim), firstLargest, { label });

  const running = new Float64Array(x.numel);
  const weights = new Float64Array(x.numel);
  for (const [line, row] of rows.entries()) {
    const top = row[firstLargest[line]];
    const scale = total(row.map((value) => Math.exp(value - top)));
    let sum = 0;
    for (const [i, value] of row.entries()) {
      sum += value;
      running[groups[line][i]] = sum;
      weights[groups[line][i]] = Math.exp(value - top) / scale;
    }
  }
  check(x.cumsum(dim), running, { label });
  check(x.softmax(dim, { dtype: "float32" }), weights, { label, ulps: 24 });
}

test("float sums stay accurate along every dim", () => {
  const tenth = Math.fround(0.1);
  for (const shape of [[3e6], [1e6, 3], [3e4, 100], [3000, 1100]]) {
    const x = tl.full(shape, tenth);
    for (const view of [x, x.get("::-1"), expanded(x.get(0), shape[0])]) {
      const sums = view.sum(0);
      assertTensor(sums, tl.fullLike(sums, shape[0] * tenth), { ulps: 8 });
    }
    const last = x.cumsum(0).get(-1);
    assertTensor(last, tl.fullLike(last, shape[0] * tenth), { ulps: 1 });
  }
});

test("the variance of data far from zero is not lost in the mean's rounding", () => {
  const x = tl.arange(40001).remainder(3).to(tl.float32);
  assertTensor(x.add(8e6).var(), x.var(), { rtol: 1e-5 });
});

test("sums of narrow integers do not wrap", () => {
  const count = 9_000_000;
  assert.equal(tl.full([count], 255, { dtype: "uint8" }).sum().item(), 255n * BigInt(count));
  const lowest = tl.full([200_000, 2], -32768, { dtype: "int16" });
  assert.deepEqual(lowest.sum(0).toArray(), [-6553600000n, -6553600000n]);
  assert.equal(
    tl
      .full([5], 2 ** 31 - 1, { dtype: "int32" })
      .mean()
      .item(),
    2 ** 31,
  );
});

test("the first NaN or the first tie wins, in any block of a long row", () => {
  const x = tl.zeros([1_300_000]);
  for (const position of [1_299_999, 700_000, 1024, 0]) {
    x.get(position).fill_(5);
    assert.equal(x.argmax().item(), position);
  }
  x.get("900000::7").fill_(Number.NaN);
  assert.deepEqual([x.argmax().item(), x.argmin().item()], [900_000, 900_000]);
});

test("running sums of positive values never step back", () => {
  const random = new Random("monotonic");
  const values = Float64Array.from({ length: 5000 }, (_, i) => (i % 3 ? random.uniform() : 0));
  const sums = tl.tensor(values).cumsum(0);
  assert.equal(sums.get("1:").ge(sums.get(":-1")).all().item(), true);
});

test("empty, 0-d and meta inputs", () => {
  const empty = tl.zeros([0, 2]);
  assertTensor(empty.prod(0), [1, 1]);
  assertTensor(empty.all(0), [true, true]);
  assertTensor(empty.logsumexp(0), [-Infinity, -Infinity]);
  assertTensor(empty.std(0), [Number.NaN, Number.NaN]);
  assertTensor(tl.linalg.norm(empty), 0);
  assert.deepEqual(empty.argmax(1).shape, [0]);
  assertThrows(() => empty.argmax(0), RangeError, /empty dim/);

  const one = tl.tensor(3);
  assertTensor(one.sum(0), 3);
  assertTensor(one.cumsum(-1), 3);
  assertTensor(one.softmax(0), 1);
  assertTensor(one.argmax(), 0);

  const meta = tl.zeros([4, 5, 6], { device: "meta" });
  assert.deepEqual(meta.var([0, 2], { keepdim: true }).shape, [1, 5, 1]);
  assert.deepEqual(meta.max(1).indices.shape, [4, 6]);
  assert.deepEqual(tl.linalg.norm(meta, "nuc", [0, 1]).shape, [6]);
  assert.equal(meta.softmax(0).device.type, "meta");
});

test("dtype casts the input, and a target may overlap it", () => {
  const x = tl.tensor([
    [1.5, 2.5],
    [3.5, 4.5],
  ]);
  assertTensor(x.sum({ dtype: "int8" }), 10, { dtype: "int8" });
  const row = x.get(0);
  assert.equal(x.sum(0, { accumulate: row }), row);
  assertTensor(row, [6.5, 9.5]);
  assertThrows(() => x.sum(0, { out: tl.zeros([3]) }), RangeError, /shape/);
  assertThrows(() => x.mean({ dtype: "int32" }), TypeError, /inexact/);
  assertThrows(() => x.to(tl.complex64).amax(), TypeError, /ord/);
});

test("running sums and variances down columns cross their strips", () => {
  for (const columns of [2, 3, 4, 5, 1024, 1025, 1027, 4097]) {
    const steps = tl.arange(columns).to(tl.float32);
    const counts = tl.arange(1, 8).to(tl.float32).unsqueeze(1);
    const x = counts.mul(steps);
    assertTensor(x.cumsum(0), counts.mul(counts.add(1)).div(2).mul(steps));
    assertTensor(x.var(0, { correction: 0 }), steps.square().mul(4), { ulps: 4 });
  }
});

test("running sums down columns keep infinities, NaN and the sign of zero", () => {
  const columns = [-0, 1, 1, 1, 3e38];
  const x = tl.tensor(columns).repeat(20, 1);
  x.set([2, "1:4"], [Infinity, Infinity, Number.NaN]);
  x.set([9, 2], -Infinity);
  const sums = x.cumsum(0);
  assertTensor(sums.get(8), [-0, Infinity, Infinity, Number.NaN, Infinity]);
  assertTensor(sums.get(-1), [-0, Infinity, Number.NaN, Number.NaN, Infinity]);
});

test("one odd element is found at any place in a long row", () => {
  for (const length of [32, 47, 128, 129, 200]) {
    const odd = tl.eye(length, length, { dtype: "bool" });
    const each = (value) => Array(length).fill(value);
    // The rows have gaps, whose elements must not count.
    const inRows = (x, gap) =>
      tl.nn.functional.pad(x, [0, 70], "constant", gap).get(":", `:${length}`);
    assertTensor(inRows(odd, 0).any(1), each(true));
    assertTensor(inRows(odd.logicalNot(), 1).all(1), each(false));
    assertTensor(inRows(tl.zerosLike(odd), 1).any(1), each(false));
    assertTensor(inRows(tl.onesLike(odd), 0).all(1), each(true));
    assertTensor(inRows(odd, 1).countNonzero(1), each(1));
    for (const dtype of ["float32", "float64"]) {
      const rows = (one, others) =>
        inRows(tl.full(odd.shape, others, { dtype }).maskedFill(odd, one), 9);
      assertTensor(rows(2, 1).amax(1), each(2));
      assertTensor(rows(Number.NaN, 1).amin(1), each(Number.NaN));
      assertTensor(rows(Infinity, -Infinity).amax(1), each(Infinity));
    }
  }
});

test("sums of large int32 values are exact", () => {
  const random = new Random("int32");
  for (const next of [() => random.uint32() | 0, () => 2 ** 31 - 1, () => -(2 ** 31), () => -1]) {
    for (const length of [33, 32_768, 100_003]) {
      const values = Int32Array.from({ length }, next);
      assert.equal(tl.tensor(values).sum().item(), BigInt(total(values)));
    }
  }
});
