// Where integers must not wrap or round, checked against bigint arithmetic.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "./support/compare.mjs";
import { INTEGERS } from "./support/dtypes.mjs";
import { layouts } from "./support/layouts.mjs";

const ARITHMETIC = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  pow: (a, b) => a ** b,
};
const COMPARISONS = {
  eq: (a, b) => a <= b && a >= b,
  ne: (a, b) => a < b || a > b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

function fitsIn(dtype) {
  const { min, max } = tl.iinfo(dtype);
  return (value) => value >= min && value <= max;
}

/** The limits of a dtype, and the values around which small products and powers cross them. */
function boundaries(dtype) {
  const { bits, min, max } = tl.iinfo(dtype);
  const roots = [2, 3].map((degree) => BigInt(Math.floor(Number(max) ** (1 / degree))));
  const shares = [min, max].flatMap((limit) => [1n, 2n, 3n, -2n].map((by) => BigInt(limit) / by));
  const centres = [0n, BigInt(bits - 1), ...roots, ...roots.map((root) => -root), ...shares];
  return [...new Set(centres.flatMap((x) => [x - 1n, x, x + 1n]))].filter(fitsIn(dtype));
}

test("arithmetic with a bare number throws exactly when an element would overflow", () => {
  for (const dtype of INTEGERS) {
    const fits = fitsIn(dtype);
    for (const element of boundaries(dtype)) {
      const x = tl.tensor([element], { dtype });
      for (const number of [-2, -1, 0, 1, 2, 3].filter(fits)) {
        for (const [op, exact] of Object.entries(ARITHMETIC)) {
          for (const operands of [
            [x, number],
            [number, x],
          ]) {
            const [a, b] = operands.map((operand) => (operand === x ? element : BigInt(number)));
            if (op === "pow" && (b < 0n || b > 70n)) continue;
            const label = `${op}(${a}, ${b}) in ${dtype}`;
            const run = () => tl[op](...operands);
            if (fits(exact(a, b))) assert.equal(BigInt(run().item()), exact(a, b), label);
            else assert.throws(run, { name: "RangeError", message: /tl\.float32/ }, label);
          }
        }
      }
    }
  }
});

test("a tensor, a bigint or a TypedInt wraps", () => {
  const x = tl.tensor([200], { dtype: tl.uint8 });
  for (const two of [2n, new tl.TypedInt(2), tl.tensor(2, { dtype: tl.uint8 })]) {
    assertTensor(x.mul(two), [144], { dtype: "uint8" });
  }
});

test("one bad element is found anywhere, and the target stays as it was", () => {
  const faults = [
    [255, (x) => x.add_(1), /overflow/],
    [0, (x) => tl.floorDivide(9, x, { out: x }), /zero/],
    [0, (x) => tl.remainder(9, x, { accumulate: x }), /zero/],
  ];
  for (const place of Object.values(layouts)) {
    for (const position of [
      [0, 0],
      [77, 130],
      [210, 300],
    ]) {
      for (const [value, run, message] of faults) {
        const x = place(tl.full([211, 301], 3, { dtype: tl.uint8 }));
        x.get(...position).fill_(value);
        const before = x.clone();
        assertThrows(() => run(x), RangeError, message);
        assertTensor(x, before);
      }
    }
  }
});

test("elements outside a view, and an empty result, raise nothing", () => {
  const x = tl.tensor([1, 255, 2, 0], { dtype: tl.uint8 });
  assertTensor(x.get("::2").add(1), [2, 3]);
  assertTensor(tl.fmod(5, x.get(":3")), [0, 5, 1]);
  assert.deepEqual(tl.zeros([0, 1], { dtype: tl.uint8 }).floorDivide(x).shape, [0, 4]);
});

test("a weak int that does not fit is refused", () => {
  const x = tl.ones([2], { dtype: tl.uint8 });
  const weak = tl.tensor(new tl.TypedInt(300));
  for (const other of [300, -1, 300n, new tl.TypedInt(300), weak, 2n ** 70n]) {
    for (const op of ["add", "maximum", "bitwiseAnd"]) {
      assertThrows(() => x[op](other), RangeError, /fit.*uint8/);
    }
    assertThrows(() => x.where(true, other), RangeError, /fit.*uint8/);
  }
});

test("zero divisors and negative exponents are refused", () => {
  for (const dtype of INTEGERS) {
    const x = tl.tensor([4, 0], { dtype });
    for (const op of ["floorDivide", "remainder", "fmod"]) {
      for (const zero of [0, 0n, false, x]) assertThrows(() => x[op](zero), RangeError, /zero/);
    }
    if (dtype.startsWith("u")) continue;
    for (const negative of [-1, x.sub(1)])
      assertThrows(() => x.pow(negative), RangeError, /negative/);
  }
});

test("integer tensors of any two dtypes compare by value", () => {
  for (const left of INTEGERS) {
    for (const right of INTEGERS) {
      const [rows, columns] = [boundaries(left), boundaries(right)];
      const a = tl.tensor(rows, { dtype: left }).unsqueeze(1);
      const b = tl.tensor(columns, { dtype: right });
      for (const [op, holds] of Object.entries(COMPARISONS)) {
        const expected = rows.map((x) => columns.map((y) => holds(x, y)));
        assertTensor(a[op](b), expected, { dtype: "bool", label: `${left} ${op} ${right}` });
      }
    }
  }
});

test("integers compare by value with any scalar", () => {
  const whole = [-1, 0, 128, 300, -(2 ** 31) - 1, 2 ** 32, 2n ** 63n, 2n ** 64n, -(2n ** 80n)];
  const fractional = [0.1, 1 + 1e-9, 127 - 1e-9, 1e-60, 2 ** 31 - 1.5, Infinity, Number.NaN];
  for (const dtype of ["bool", ...INTEGERS]) {
    const values = dtype === "bool" ? [false, true] : boundaries(dtype);
    const x = tl.tensor(values, { dtype });
    for (const scalar of [...whole, ...fractional]) {
      for (const [op, holds] of Object.entries(COMPARISONS)) {
        const check = (actual, predicate) =>
          assertTensor(actual, values.map(predicate), { label: `${dtype} ${op} ${scalar}` });
        const unordered = Number.isNaN(scalar);
        check(x[op](scalar), (value) => (unordered ? op === "ne" : holds(value, scalar)));
        check(tl[op](scalar, x), (value) => (unordered ? op === "ne" : holds(scalar, value)));
      }
    }
  }
});
