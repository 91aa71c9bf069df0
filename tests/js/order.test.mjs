// Ordering at lengths and spreads that reach every algorithm, against JavaScript's stable sort.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor } from "./support/compare.mjs";
import { Random } from "./support/random.mjs";

const random = new Random("order");

const spreads = {
  uniform: () => random.uniform(-100, 100),
  few: () => random.pick([-0, 0, 1, 2, 100]),
  rising: (i) => i,
  falling: (i) => -i,
  constant: () => 3,
  // Most values differ only in bits far below those that set the outliers apart.
  clustered: (i) =>
    i % 97 === 0 ? random.pick([-1e18, 1e18, Number.NaN]) : 1000 + random.uniform() ** 9,
};

const isNan = (value) => typeof value === "number" && Number.isNaN(value);
const compare = (a, b) => isNan(a) - isNan(b) || (a > b) - (a < b);

for (const dtype of ["float16", "float32", "float64", "int8", "uint32", "int64"]) {
  test(`sort, topk and median of ${dtype}`, () => {
    for (const length of [1, 7, 20, 21, 33, 64, 97, 129, 700, 2048, 4096, 9001]) {
      for (const [spread, next] of Object.entries(spreads)) {
        tl.scope(() => {
          const x = tl.tensor(Float64Array.from({ length }, (_, i) => next(i))).to(tl[dtype]);
          const values = x.toArray();
          const options = { label: `${length} ${spread}` };
          const rising = [...values.keys()].sort((i, j) => compare(values[i], values[j]));
          const falling = [...values.keys()].sort((i, j) => compare(values[j], values[i]));
          assertTensor(x.argsort(), rising, options);
          assertTensor(x.msort(), x.get(rising), options);
          assertTensor(x.sort({ descending: true }).values, x.get(falling), options);
          for (const k of [
            1,
            Math.min(10, length),
            Math.ceil(length / 150),
            Math.ceil(length / 9),
            length - 1,
          ]) {
            assertTensor(x.topk(k).indices, falling.slice(0, k), options);
            assertTensor(x.topk(k, { largest: false }).indices, rising.slice(0, k), options);
          }
          const middle = values.some(isNan) ? rising.at(-1) : rising[(length - 1) >> 1];
          assertTensor(x.median(), x.get(middle), { ...options, anyZeroSign: true });
        });
      }
    }
  });
}

test("many lines are each sorted by themselves", () => {
  const x = tl.randn([300, 130], { generator: new tl.Generator(2) });
  const { values, indices } = x.sort();
  assertTensor(x.gather(1, indices), values);
  assert.ok(values.get(":", "1:").ge(values.get(":", ":-1")).all().item());
  assertTensor(x.topk(5, 1, false).values, values.get(":", ":5"));
  assertTensor(x.T.median(0).values, values.get(":", 64));
});

test("large masks and indices pick what a loop would", () => {
  const x = tl.arange(150_000).reshape(50_000, 3);
  const mask = x.remainder(7).lt(2);
  const expected = x.toTypedArray().filter((value) => value % 7 < 2);
  assertTensor(x.get(mask), tl.tensor(expected));
  assertTensor(x.get(...mask.nonzero().unbind(1)), tl.tensor(expected));
  const reversed = tl.arange(49_999, -1, -1);
  assertTensor(x.get(reversed), x.flip(0));
  assertTensor(x.clone().set([reversed], x), x.flip(0));
  const y = x.clone();
  assertTensor(y.set([reversed], y), x.flip(0));
});

test("repeat works at the highest rank, and where dims of size 1 broadcast", () => {
  const deep = tl.arange(2 ** 16).reshape(Array(16).fill(2));
  assertTensor(deep.repeat([...Array(15).fill(1), 2]), tl.cat([deep, deep], 15));
  const x = tl.arange(12).reshape(2, 1, 3, 2);
  const repeats = [2, 3, 1, 2];
  const joined = repeats.reduce((part, count, dim) => tl.cat(Array(count).fill(part), dim), x);
  assertTensor(x.repeat(repeats), joined);
  const long = tl.arange(600).reshape(3, 200).get("1:", "::-3");
  const row = tl.cat([long, long, long], 1);
  assertTensor(long.repeat(2, 1, 3), tl.stack([row, row]));
});

test("cat and stack place short rows of every width", () => {
  for (const dtype of ["uint8", "int16", "float32", "float64"]) {
    for (const width of [1, 2, 3, 4, 8, 16]) {
      const whole = tl
        .arange(37 * 3 * width)
        .remainder(251)
        .reshape(37, 3, width)
        .to({ dtype });
      const parts = whole.unbind(1).map((part) => part.contiguous());
      assertTensor(tl.stack(parts, 1), whole);
      assertTensor(tl.cat(parts, 1), whole.flatten(1));
    }
  }
});

test("searchsorted puts NaN last", () => {
  const sorted = tl.tensor([-Infinity, 1, 1, Infinity, Number.NaN, Number.NaN]);
  const values = tl.tensor([Number.NaN, 1, Infinity, -Infinity]);
  assertTensor(sorted.searchsorted(values), [4, 1, 3, 0]);
  assertTensor(sorted.searchsorted(values, { right: true }), [6, 3, 4, 1]);
});

test("unique gives the same whether it counts or sorts", () => {
  for (const dtype of ["uint8", "int16", "int32"]) {
    const x = tl.randint(0, 80, [5000], { dtype }).mul(3);
    const [values, counts] = x.unique({ returnCounts: true });
    const sorted = x.unique({ returnInverse: true, returnCounts: true });
    assertTensor(values, sorted[0]);
    assertTensor(counts, sorted[2]);
  }
});
