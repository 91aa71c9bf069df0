import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { assertTensor, assertThrows } from "./support/compare.mjs";
import { COMPLEX, DTYPES, FLOATS, INTEGERS, NUMBERS, REALS, UNSIGNED } from "./support/dtypes.mjs";
import { layouts } from "./support/layouts.mjs";
import { Random } from "./support/random.mjs";

const one = (dtype) => tl.ones([1], { dtype });
const typeOf = (x) => `${x.weakType ? "weak " : ""}${x.dtype}`;

test("dtypes are singletons that are found by name or NumPy code", () => {
  for (const name of DTYPES) {
    const dtype = tl[name];
    assert.equal(tl.dtype(name), dtype);
    assert.equal(one(name).dtype, dtype);
    assert.equal(one(name).toBytes().length, dtype.itemsize);
    if (name === "bfloat16") assert.equal(dtype.numpyCode, null);
    else
      for (const mark of ["", "<", "=", "|"]) assert.equal(tl.dtype(mark + dtype.numpyCode), dtype);
  }
  assert.deepEqual(
    [tl.bool.numpyCode, tl.uint16.numpyCode, tl.complex128.numpyCode],
    ["b1", "u2", "c16"],
  );
  assert.deepEqual([tl.byte, tl.intp, tl.uintp], [tl.uint8, tl.int32, tl.uint32]);
  assert.throws(() => tl.dtype("float33"), /float33/);
});

test("dtype classes", () => {
  const members = {
    eq: DTYPES,
    ord: REALS,
    number: NUMBERS,
    addable: NUMBERS,
    real: REALS,
    integer: INTEGERS,
    unsigned: UNSIGNED,
    float: FLOATS,
    complex: COMPLEX,
    signed: NUMBERS.filter((name) => !UNSIGNED.includes(name)),
    inexact: [...FLOATS, ...COMPLEX],
  };
  for (const [className, names] of Object.entries(members)) {
    assert.deepEqual(
      DTYPES.filter((name) => tl[name].is(className)),
      names,
      className,
    );
  }
  assert.throws(() => tl.int8.is("whole"), /whole/);
});

test("weak scalars adopt a tensor's dtype, or else give a weak result", () => {
  const i = new tl.Complex(0, 1);
  const rows = [
    ["uint8", 2, "uint8"],
    ["uint8", 2n, "uint8"],
    ["uint8", true, "uint8"],
    ["uint8", new tl.TypedInt(2, tl.int64), "uint8"],
    ["uint8", 0.5, "weak float32"],
    ["uint8", -0, "weak float32"],
    ["uint8", 2 ** 53, "weak float32"],
    ["uint8", new tl.TypedFloat(2), "weak float32"],
    ["uint8", new tl.TypedFloat(2, tl.float64), "weak float64"],
    ["int64", 0.5, "weak float64"],
    ["bool", 2, "weak int32"],
    ["bool", 2n, "weak int64"],
    ["bool", 2 ** 40, "weak int64"],
    ["float16", new tl.TypedFloat(2, tl.float64), "float16"],
    ["float16", i, "complex64"],
    ["float64", i, "complex128"],
    ["int32", i, "weak complex64"],
    ["uint64", i, "weak complex128"],
  ];
  for (const [dtype, scalar, expected] of rows) {
    assert.equal(typeOf(one(dtype).add(scalar)), expected, `${dtype} + ${scalar}`);
    assert.equal(typeOf(tl.add(scalar, one(dtype))), expected, `${scalar} + ${dtype}`);
    assert.equal(tl.resultType(one(dtype), scalar).name, expected.replace("weak ", ""));
  }
});

test("weakness survives views and arithmetic, but not comparisons or to(dtype)", () => {
  const weak = one("int8").mul(0.5);
  for (const kept of [
    weak.T,
    weak.get(0),
    weak.expand(3).reshape(3, 1),
    weak.add(weak),
    weak.clone(),
  ]) {
    assert.equal(typeOf(kept), "weak float32");
  }
  assert.equal(typeOf(weak.add(one("float16"))), "float16");
  assert.equal(typeOf(weak.gt(0)), "bool");
  assert.equal(typeOf(weak.to(tl.float32)), "float32");
  assert.equal(typeOf(weak.add(1, { dtype: tl.float32 })), "float32");
  assert.equal(
    typeOf(tl.add(new tl.TypedInt(1, tl.int8), new tl.TypedInt(1, tl.uint8))),
    "weak int16",
  );
  assert.equal(typeOf(tl.tensor(new tl.TypedInt(3, tl.int8))), "weak int8");
});

test("operands of mixed dtypes give what casting them first gives", () => {
  const random = new Random("mixed");
  const sample = (dtype) =>
    tl
      .tensor(random.bytes(3 * 37), { shape: [3, 37] })
      .sub(99n)
      .to({ dtype });
  for (const left of DTYPES) {
    for (const right of DTYPES) {
      const a = random.pick(Object.values(layouts))(sample(left));
      const b = sample(right).get(random.pick(["...", 0]));
      for (const op of ["add", "mul", "div"]) {
        const actual = a[op](b);
        const expected = a.to(actual.dtype)[op](b.to(actual.dtype));
        assertTensor(actual, expected, { label: `${left} ${op} ${right}` });
      }
    }
  }
});

test("typed scalars check their kind and range, and print as in Python", () => {
  assert.equal(String(new tl.TypedInt(3, tl.int8)), "TypedInt(3, dtype=int8)");
  assert.equal(String(new tl.TypedFloat(2, tl.float64)), "TypedFloat(2.0, dtype=float64)");
  assert.equal(String(new tl.TypedComplex(1, 2)), "TypedComplex((1+2j), dtype=complex64)");
  assert.equal(new tl.TypedInt(3).valueOf(), 3);
  assertThrows(() => new tl.TypedInt(128, tl.int8), RangeError, /128 does not fit int8/);
  assertThrows(() => new tl.TypedInt(2n ** 64n), RangeError, /does not fit/);
  assertThrows(() => new tl.TypedInt(1.5), RangeError, /1\.5/);
  assertThrows(() => new tl.TypedInt(1, tl.float32), TypeError, /float32/);
  assertThrows(() => new tl.TypedFloat(1e5, tl.float16), RangeError, /float16/);
  assertThrows(() => new tl.TypedFloat("1"), TypeError, /number/);
});

test("canonicalize tags bare scalars and leaves the rest", () => {
  const bare = [1, 2 ** 31, 1n, 0.5, -0, new tl.Complex(1, 2)];
  const tags = () => bare.map((value) => tl.canonicalize(value).dtype.name).join(" ");
  assert.equal(tags(), "int32 int64 int64 float32 float32 complex64");
  assert.equal(tl.withX64(true, tags), "int64 int64 int64 float64 float64 complex128");
  for (const typed of [new tl.TypedFloat(1, tl.float64), one("int64")]) {
    assert.equal(tl.canonicalize(typed), typed);
  }
});

test("the x64 mode picks defaults and nothing else", () => {
  const defaults = () =>
    [tl.tensor([1]), tl.zeros([1]), tl.arange(2), one("uint8").mul(0.5)].map(typeOf).join(", ");
  assert.equal(tl.withX64(true, defaults), "float64, float64, int64, weak float64");
  assert.equal(defaults(), "float32, float32, int32, weak float32");
  assert.equal(tl.tensor(new Float64Array(1)).dtype, tl.float64);
  assert.equal(tl.withX64(true, () => one("int32").div(one("int32"))).dtype, tl.float32);

  tl.setX64(true);
  const failing = () => assert.fail(defaults());
  assert.throws(() => tl.withX64(false, failing), /weak float32/);
  const restored = tl.zeros([]).dtype;
  tl.setX64(false);
  assert.equal(restored, tl.float64);
  assertThrows(() => tl.withX64(true, async () => {}), TypeError, /async/);
  assertThrows(() => tl.setX64(1), TypeError, /setX64/);
});
