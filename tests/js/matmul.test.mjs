// Products at sizes that cross the kernels' tiles and blocks, against broadcasting and summing.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor } from "./support/compare.mjs";
import { layouts } from "./support/layouts.mjs";
import { Random } from "./support/random.mjs";

const SIZES = [1, 2, 3, 4, 7, 16, 19, 67, 130, 401, 1100];
const DTYPES = ["float32", "float32", "float64", "float16", "bfloat16", "int8", "int32", "int64"];

test("every path gives the exact product of whole numbers", () => {
  const random = new Random("matmul");
  const generator = new tl.Generator(1);
  for (let round = 0; round < 400; round++) {
    const [rows, depth, columns] = [0, 1, 2].map(() => random.pick(SIZES));
    if (rows * depth * columns > 4e6) continue;
    tl.scope(() => {
      const dtype = random.pick(DTYPES);
      const [first, second] = [0, 1].map(() =>
        random.pick(["contiguous", "transposed", ...Object.keys(layouts)]),
      );
      const batch = round % 5 === 0 ? [2] : [];
      const a = tl.randint(-2, 3, [...batch, rows, depth], { generator, dtype });
      const b = tl.randint(-2, 3, [...(round % 2 ? batch : []), depth, columns], {
        generator,
        dtype,
      });
      const expected = a.unsqueeze(-1).mul(b.unsqueeze(-3)).sum(-2, { dtype });
      const label = `${dtype} ${first} [${a.shape}] by ${second} [${b.shape}]`;
      assertTensor(layouts[first](a).matmul(layouts[second](b)), expected, {
        label,
        anyZeroSign: true,
      });
    });
  }
});

test("what lies beside a matrix does not reach its product", () => {
  for (const rows of [1, 2, 9]) {
    const ones = (...shape) =>
      tl
        .full([40, 40], Number.NaN)
        .get(...shape.map((n) => `:${n}`))
        .fill_(1);
    assertTensor(ones(rows, 21).matmul(ones(21, 17)), tl.full([rows, 17], 21));
    assertTensor(ones(rows, 21).matmul(ones(17, 21).T), tl.full([rows, 17], 21));
  }
});

test("a target may be an input", () => {
  const x = tl.arange(4).reshape(2, 2);
  assert.equal(x.matmul(x, { out: x }), x);
  assertTensor(x, [
    [2, 3],
    [6, 11],
  ]);
});

test("a long dot product is summed pairwise", () => {
  const x = tl.full([5e6], 0.1);
  assertTensor(x.dot(tl.onesLike(x)), 5e6 * Math.fround(0.1), { ulps: 8 });
});

test("batches of tiny matrices, and panels of every width", () => {
  const generator = new tl.Generator(2);
  for (const dtype of ["float32", "float64", "float16"]) {
    for (let columns = 1; columns <= 90; columns++) {
      tl.scope(() => {
        const depth = 1 + ((columns + 2) % 4);
        const a = tl.randint(-2, 3, [2, 3, 5, depth], { generator, dtype });
        const b = tl.randint(-2, 3, [3, depth, columns], { generator, dtype });
        const expected = a.unsqueeze(-1).mul(b.unsqueeze(-3)).sum(-2, { dtype });
        for (const [name, layout] of Object.entries(layouts)) {
          const label = `${dtype} ${name} [${b.shape}]`;
          assertTensor(layout(a).matmul(layout(b)), expected, { label, anyZeroSign: true });
        }
      });
    }
  }
});

test("a row times a tall matrix takes in every row, whatever their strides", () => {
  const generator = new tl.Generator(8);
  for (const [rows, dtype] of [
    [1000, "float32"],
    [1007, "float64"],
    [8193, "float16"],
  ]) {
    const whole = (shape) => tl.randint(-1, 2, shape, { generator }).to(tl[dtype]);
    const vector = whole([2 * rows]).get("::2");
    const matrix = whole([rows, rows > 2000 ? 70 : 603]).get(":", "3:");
    assertTensor(vector.matmul(matrix), vector.unsqueeze(1).mul(matrix).sum(0), { label: dtype });
  }
});

test("an outer product is right at every tail length", () => {
  const values = tl.arange(1, 400).div(7);
  for (const columns of [1, 15, 16, 17, 31, 32, 33, 397]) {
    const [a, b] = [values.get("2:"), values.get(`1:${columns + 1}`)];
    assertTensor(tl.outer(a, b), a.unsqueeze(1).mul(b.to(tl.float64)).to(tl.float32));
  }
});
