// The loops that stand in for several kernels, against those kernels run one by one.
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "./support/compare.mjs";
import { layouts } from "./support/layouts.mjs";
import { Random } from "./support/random.mjs";

const generator = new tl.Generator(3);

function assertCompiles(fn, inputs, label) {
  const expected = fn(...inputs);
  assertTensor(tl.compile(fn)(...inputs), expected, { label, strides: expected.strides });
}

/** Each takes the running value, another operand and a number. */
const LINKS = [
  (x, y) => x.add(y),
  (x, y) => tl.sub(y, x),
  (x, y) => x.mul(y),
  (x, y) => x.div(y),
  (x, y) => x.maximum(y),
  (x, y) => x.minimum(y),
  (x) => x.relu(),
  (x, y, c) => x.gt(c).mul(y).add(y).floor(),
  (x) => x.square(),
  (x, y, c) => x.add(y.mul(c)),
  (x, y, c) => x.sub(tl.mul(c, y)),
  (x, y, c) => y.mul(c).mul(x),
  (x, y, c) => y.mul(c).sub(x),
  (x, y, c) => x.mul(y).add(c),
  (x, y, c) => x.mul(y).add(c).mul(y).add(0.3),
  (x, y, c) => x.mul(c).add(y),
];

test("chains of arithmetic give the same bits for spans, repeated values and converted inputs", () => {
  const random = new Random("chains");
  for (let round = 0; round < 400; round++) {
    tl.scope(() => {
      const dtype = random.pick(["float32", "float32", "float64"]);
      const columns = random.integer(690, 760);
      const shapes = [[3, columns], [3, columns], [3, 1], [columns], []];
      const floats = shapes.map((shape) => tl.randn(shape, { generator, dtype }));
      floats[1].set([1, random.integer(0, columns)], Number.NaN);
      const start = random.pick([floats[0], floats[2].expand(3, columns)]);
      const stored = start
        .mul(3)
        .abs()
        .to(tl[random.pick([dtype, "int32", "uint8", "bool"])]);
      const first = random.pick([stored, stored.get(":", ":1").expand(3, columns)]);
      const steps = Array.from({ length: random.integer(1, round % 2 ? 3 : 30) }, () => [
        random.pick(LINKS),
        random.pick(floats),
        random.uniform(-2, 2),
      ]);
      const fn = (x) => steps.reduce((value, [link, y, c]) => link(value, y, c), x.to(tl[dtype]));
      assertCompiles(fn, [first], `round ${round}`);
    });
  }
});

test("a large eager op gives the same bits with its cast or its alpha as after them", () => {
  for (const length of [4096, 4099, 70_001]) {
    const y = tl.randn([length], { generator });
    for (const dtype of ["bool", "uint8", "int32"]) {
      const x = tl
        .randint(0, dtype === "int32" ? 2 ** 31 : 2, [length], { generator })
        .to(tl[dtype]);
      for (const op of ["add", "sub", "mul", "div", "maximum"]) {
        assertTensor(x[op](y), x.to(tl.float32)[op](y), { label: `${op} ${dtype}` });
        assertTensor(y.clone()[`${op}_`](x), y[op](x.to(tl.float32)), { label: `${op}_ ${dtype}` });
      }
    }
    const z = y.flip(0);
    assertTensor(y.sub(z, { alpha: 0.3 }), y.sub(z.mul(0.3)));
    assertTensor(y.clone().add_(z, { alpha: 0.3 }), y.add(z.mul(0.3)));
    assertTensor(y.mul(z, { accumulate: z.clone() }), z.add(y.mul(z)));
  }
});

test("slow functions of bytes give the same bits through tables", () => {
  const mean = tl.rand([3], { generator });
  const gains = tl.rand([2, 1, 1, 1], { generator });
  const formulas = [
    (x) => x.div(255).sub(mean).div(mean.flip(0)),
    (x) => x.div(255).sub(mean).div(0.2).permute(0, 3, 1, 2).contiguous(),
    (x) => x.div(255).abs().pow(2.2).mul(255).round().to(tl.uint8),
    (x) => x.to(tl.float64).mul(gains).add(mean).sin(),
    (x) => x.to(tl.float16).tanh(),
    (x) => x.to(tl.complex128).mul(0.01).exp(),
    (x) => x.div(9).exp().add(x.flip(1)),
  ];
  for (const dtype of ["uint8", "int8", "bool"]) {
    const pixels = tl.randint(0, dtype === "bool" ? 2 : 256, [2, 67, 131, 3], { generator });
    for (const [name, arrange] of Object.entries(layouts)) {
      for (const [index, formula] of formulas.entries()) {
        const label = `${dtype}, ${name}, formula ${index}`;
        tl.scope(() => assertCompiles(formula, [arrange(pixels.to(tl[dtype]))], label));
      }
    }
  }
});

test("a table serves a single op and a write in place, but not a check", () => {
  const bytes = tl.randint(1, 256, [9001], { generator, dtype: "uint8" });
  assertTensor(bytes.log(), bytes.to(tl.float32).log());
  const darken = (x) => x.div(255).pow(1.5).mul(255).to(tl.uint8);
  assertTensor(tl.compile((x) => x.copy_(darken(x)))(bytes.clone()), darken(bytes));
  assertTensor(tl.floorDivide(200, bytes), tl.floorDivide(200, bytes.to(tl.int32)).to(tl.uint8));
  bytes.set([9000], 0);
  assertThrows(() => tl.floorDivide(200, bytes), RangeError, /zero/);
});

test("many rows against one give the sums of their products and distances", () => {
  for (const dtype of ["float32", "float64"]) {
    for (const shape of [
      [4, 1024],
      [7, 384],
      [1501, 40],
      [301, 136],
      [9, 1032],
      [30, 100],
    ]) {
      const rows = layouts.offset(tl.randint(-9, 9, shape, { generator }).to(tl[dtype]));
      const query = rows.get(2).flip(0);
      assertCompiles((a, b) => a.sub(b).square().sum(1), [rows, query], `distance ${shape}`);
      assertCompiles((a, b) => b.mul(a).sum(1), [rows, query], `product ${shape}`);
      assertCompiles((a, b) => a.mul(b.mul(0.5)).sum(1), [rows, rows.flip(0)], `scaled ${shape}`);
    }
  }
});
