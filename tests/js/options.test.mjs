import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "./support/compare.mjs";
import { INTEGERS } from "./support/dtypes.mjs";
import { layouts } from "./support/layouts.mjs";
import { Random } from "./support/random.mjs";

const random = new Random("options");
const of = (dtype, values) => tl.tensor(values, { dtype });
const sample = (dtype, shape) =>
  tl.tensor(random.bytes(shape.reduce((a, b) => a * b)), { shape }).to({ dtype });

test("in place, out and accumulate write into a target of any layout, and return it", () => {
  for (const dtype of ["uint8", "int64", "float16", "float32", "complex128"]) {
    for (const shape of [
      [3, 5],
      [131, 67],
    ]) {
      const [a, b] = [sample(dtype, shape), sample(dtype, shape.slice(1))];
      const difference = a.sub(b);
      for (const [name, place] of Object.entries(layouts)) {
        const check = (run, expected) => {
          const target = place(a);
          assert.equal(run(target), target);
          assertTensor(target, expected, { label: `${run} on ${name} ${dtype} [${shape}]` });
        };
        check((target) => target.sub_(b), difference);
        check((out) => tl.sub(a, b, { out }), difference);
        check((accumulate) => tl.sub(a, b, { accumulate }), a.add(difference));
        check((target) => target.where_(a.eq(b), b), b.expand(shape));
      }
    }
  }
});

test("a strided target's neighbours are left alone", () => {
  for (const dtype of ["uint8", "float16", "float32", "float64"]) {
    for (const width of [1, 3, 17, 67]) {
      const frame = tl.zeros([40, width + 2], { dtype });
      frame.get("1:-1", "1:-1").add_(tl.ones([width, 38], { dtype }).T);
      const inside = (i, size) => i > 0 && i < size - 1;
      const row = (i) =>
        Array.from({ length: width + 2 }, (_, k) => inside(i, 40) && inside(k, width + 2));
      assertTensor(
        frame,
        Array.from({ length: 40 }, (_, i) => row(i)),
      );
    }
  }
});

test("overlapping operands behave as if they were copied first", () => {
  for (const size of [5, 150]) {
    const head = `:${size - 1}`;
    const views = [
      (x) => x.get(head, head),
      (x) => x.get("1:", "1:"),
      (x) => x.get(head, "1:"),
      (x) => x.get(head, head).T,
      (x) => x.get(":0:-1", ":0:-1"),
      (x) =>
        x
          .view(-1)
          .get(`:${(size - 1) ** 2}`)
          .view(size - 1, -1),
      (x) =>
        x
          .view(-1)
          .get(`2:${(size - 1) ** 2 + 2}`)
          .view(size - 1, -1),
    ];
    const broadcasts = [(x) => x.get(0, head), (x) => x.get(head, ":1"), (x) => x.get(1, 1)];
    const writes = [
      (target, source) => target.sub_(source),
      (target, source) => tl.sub(source, 1, { out: target }),
      (target, source) => tl.mul(source, target, { accumulate: target }),
      (target, source) => target.copy_(source),
    ];
    const original = sample("float32", [size, size]);
    for (const targetOf of views) {
      for (const sourceOf of [...views, ...broadcasts]) {
        for (const write of writes) {
          tl.scope(() => {
            const [actual, expected] = [original.clone(), original.clone()];
            const shape = targetOf(actual).shape;
            write(targetOf(actual), sourceOf(actual).expand(shape));
            write(targetOf(expected), sourceOf(original).expand(shape));
            assertTensor(actual, expected, { label: `${write} with ${targetOf} and ${sourceOf}` });
          });
        }
      }
    }
  }
});

test("arithmetic computes in a wider dtype that is asked for; other ops only cast", () => {
  const x = of("uint8", [200, 3]);
  assertTensor(x.mul(x, { dtype: "float32" }), [40000, 9], { dtype: "float32" });
  assertTensor(x.mul(2, { out: tl.empty([2], { dtype: tl.int32 }) }), [400, 6]);
  assertTensor(x.add(x, { accumulate: of("int16", [1, 1]) }), [401, 7]);
  assertTensor(x.div(3, { dtype: tl.float64 }), [200 / 3, 1], { dtype: "float64" });
  assertTensor(x.bitwiseLeftShift(1, { dtype: tl.int32 }), [144, 6], { dtype: "int32" });
  assertTensor(of("float32", [1.5]).mul(3, { dtype: tl.int8 }), [4], { dtype: "int8" });
  assertTensor(x.gt(5, { accumulate: of("int32", [7, 7]) }), [8, 7]);
});

test("any integer target takes an integer result", () => {
  for (const operand of INTEGERS) {
    for (const dtype of INTEGERS) {
      const x = of(operand, [2, 5]);
      assertTensor(x.mul(x, { out: of(dtype, [0, 0]) }), [4, 25], { dtype });
      assertTensor(x.add(1, { accumulate: of(dtype, [1, 1]) }), [4, 7], { dtype });
    }
  }
});

test("sameType gives a comparison in its operating dtype", () => {
  const x = of("float16", [1, 5, Number.NaN]);
  assertTensor(x.gt(2, { sameType: true }), [0, 1, 0], { dtype: "float16" });
  assertTensor(of("uint8", [1]).lt(300, { sameType: true }), [1], { dtype: "uint8" });
  assertThrows(() => x.add(x, { sameType: true }), TypeError, /sameType/);
});

test("alpha, roundingMode and one-sided clamps", () => {
  const x = of("int32", [7, -7]);
  assertTensor(x.add(x, { alpha: 2 }), [21, -21]);
  assertTensor(x.sub(3, { alpha: 2 }), [1, -13]);
  assertTensor(x.to(tl.float32).sub_(x, { alpha: 0.5 }), [3.5, -3.5]);
  assertThrows(() => x.add(x, { alpha: 0.5 }), TypeError, /alpha/);
  assertThrows(() => x.add(x, { alpha: 2 ** 30 }), RangeError, /overflow/);
  assertTensor(x.div(2, { roundingMode: "floor" }), [3, -4], { dtype: "int32" });
  assertTensor(x.div(2, { roundingMode: "trunc" }), [3, -3], { dtype: "int32" });
  assertThrows(() => x.div(2, { roundingMode: "up" }), RangeError, /"up"/);
  assertTensor(x.clamp(0), [7, 0]);
  assertTensor(x.clamp(null, 0), [0, -7]);
  assertTensor(x.clamp({ max: 1, min: -1 }), [1, -1]);
  assertThrows(() => x.clamp(), TypeError, /min/);
  assertTensor(x.where(x.gt(0), 1), [7, 1]);
});

test("a wrong target is refused and left as it was", () => {
  const x = of("int32", [1, 2]);
  const wide = tl.zeros([2, 2], { dtype: tl.int32 });
  assertThrows(() => x.add_(0.5), TypeError, /add_: .*float32.*int32/);
  assertThrows(() => x.div_(2), TypeError, /float32/);
  assertThrows(() => x.add_(wide), RangeError, /\[2, 2\].*\[2\]/);
  assertThrows(() => x.add(1, { out: wide }), RangeError, /\[2\].*\[2, 2\]/);
  assertThrows(() => x.add(1, { out: x, accumulate: x }), TypeError, /not both/);
  assertThrows(() => x.add(1, { out: [0, 0] }), TypeError, /out/);
  assert.throws(() => x.expand(2, 2).add_(1), /expand/);
  assertTensor(x, [1, 2]);
  assertTensor(wide, [
    [0, 0],
    [0, 0],
  ]);
});

test("a 0-d operand is repeated, even if it is an element of the target", () => {
  for (const length of [1, 5, 70_001]) {
    const x = tl.arange(2, length + 2).to(tl.float32);
    const two = x.get(0);
    assertTensor(x.sub(two), x.sub(2));
    assertTensor(two.sub(x), tl.sub(2, x));
    assertTensor(tl.where(x.gt(3), two, two.neg()), tl.where(x.gt(3), 2.5, -1.5).sub(0.5), {
      weakType: false,
    });
    assertTensor(tl.where(two.gt(3), two, x), x);
    const expected = x.mul(2);
    assertTensor(x.mul_(two), expected);
    assertThrows(() => two.clone().add_(x), RangeError, /shape/);
  }
});

test("long rows with gaps are written exactly, in place or not", () => {
  for (const columns of [17, 130, 1025]) {
    const frame = tl
      .arange(9 * (columns + 2))
      .reshape(9, -1)
      .to(tl.float32);
    const inner = frame.get("1:-1", "1:-1");
    const column = tl.arange(7).to(tl.float32).unsqueeze(1);
    const expected = inner.contiguous().add(column.expand(inner.shape).contiguous());
    assertTensor(inner.add(column), expected);
    assertTensor(column.add(inner), expected);
    assertTensor(inner.contiguous().add_(column), expected);

    const after = frame.clone().set(["1:-1", "1:-1"], expected);
    inner.add_(column);
    assertTensor(frame, after);
  }
});
