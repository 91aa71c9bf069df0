// Every function, with registered dtypes and strings. Each must agree with the same call on a
// built-in dtype, or refuse the dtype with a TypeError.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as tl from "tensorlane";
import { argumentsFor, functionNamed, functions } from "./support/functions.mjs";
import { q8 } from "./support/q8.mjs";

const WORDS = ["", "a", "ab", "b", "\uffee", "🐈"];

const TAKE_STRINGS = `add add_ addN eq ne lt le gt ge equal maximum maximum_ minimum fmax fmin clamp
  clamp_ maximumN where where_ maskedFill maskedFill_ copy_ fill_ clone contiguous zerosLike gather
  scatter scatter_ indexSelect maskedSelect sort argsort msort topk median searchsorted unique amax
  amin argmax argmin max min split chunk unbind cat stack flip roll repeat reshape permute expand`;

function attempt({ name }, { parameters }, make) {
  const args = argumentsFor(name, parameters, make);
  const hasOperand = args.flat().some((arg) => arg instanceof tl.Tensor);
  if (!hasOperand && parameters.some((p) => p.name === "dtype" && p.byName)) {
    args.push({ dtype: make([1]).dtype });
  }
  tl.manualSeed(1);
  try {
    const result = functionNamed(name)(...args);
    return { results: [result?.indices ? [result.values, result.indices] : result].flat() };
  } catch (error) {
    assert.match(error.name, /^(Type|Range)Error$/, `${name}: ${error.stack}`);
    return { error };
  }
}

function sweep(dtype, make, model, compare) {
  const taken = new Set();
  for (const definition of functions) {
    for (const overload of definition.overloads) {
      const { name } = definition;
      const actual = attempt(definition, overload, make);
      const expected = attempt(definition, overload, (values) => tl.tensor(values).to(model));
      if (actual.error !== undefined) {
        const isRefusal = actual.error instanceof TypeError && actual.error.message.includes(dtype);
        const overflows = /cannot hold/.test(actual.error.message);
        assert.ok(isRefusal || overflows || expected.error, `${name}: ${actual.error}`);
        continue;
      }
      assert.equal(expected.error, undefined, name);
      taken.add(name);
      if (/^(empty|rand$|randLike)/.test(name)) continue;
      for (const [i, result] of actual.results.entries()) {
        if (result instanceof tl.Tensor) compare(result, expected.results[i], name);
        else if (typeof result === "boolean") assert.equal(result, expected.results[i], name);
      }
    }
  }
  return taken;
}

const assertSame = (actual, expected, name) =>
  assert.deepEqual([actual.dtype, actual.toArray()], [expected.dtype, expected.toArray()], name);

for (const dtype of [tl.float8_e4m3fn, q8]) {
  test(`every function on ${dtype}`, () => {
    const make = (values) => tl.tensor(values, { dtype });
    const taken = sweep(dtype.name, make, tl.float32, (actual, expected, name) => {
      assertSame(actual, expected.dtype === tl.float32 ? expected.to(dtype) : expected, name);
    });
    const refused = functions.filter(
      (definition) =>
        !taken.has(definition.name) &&
        !attempt(definition, definition.overloads[0], (values) => tl.tensor(values)).error,
    );
    if (dtype.is("float")) assert.deepEqual(refused, []);
    else assert.ok(taken.has("matmul") && !taken.has("floor"));
  });
}

test("scatterAdd keeps a registered dtype, whatever is added", () => {
  const x = tl.tensor([1, 2], { dtype: q8 });
  const index = tl.tensor([1], { dtype: tl.int32 });
  const sum = x.scatterAdd(0, index, tl.tensor([0.5], { dtype: tl.float64 }));
  assertSame(sum, tl.tensor([1, 2.5], { dtype: q8 }));
});

test("every function on strings", () => {
  const make = (values) =>
    tl.tensor(
      values.map((value) => WORDS[value]),
      { dtype: tl.string },
    );
  const taken = sweep("string", make, tl.int16, (actual, expected, name) => {
    if (name.startsWith("add")) {
      assert.deepEqual(actual.T.flatten().toArray(), ["bab", "a🐈", "\uffee\uffee", "aba"], name);
    } else if (expected.dtype === tl.int16) {
      assertSame(actual, make(expected.flatten().toArray()).reshape(expected.shape), name);
    } else {
      assertSame(actual, expected, name);
    }
  });
  for (const name of TAKE_STRINGS.split(/\s+/)) assert.ok(taken.has(name), name);
  for (const name of ["mul", "sum", "ones", "isnan", "nonzero", "tril", "scatterAdd", "eq_"]) {
    assert.ok(!taken.has(name), name);
  }
});

test("nanToNum keeps within the limits of a registered dtype", () => {
  const dtype = tl.registerDType({
    name: "lopsided",
    storage: tl.float32,
    compute: tl.float64,
    classes: ["float"],
    decode: (stored) => stored,
    encode: (value) => (value > 1000 ? Infinity : value < -7.5 ? -Infinity : value),
  });
  const x = tl.tensor([Number.NaN, Infinity, -Infinity, 1.5], { dtype });
  assert.deepEqual(x.nanToNum().toArray(), [0, 1000, -7.5, 1.5]);
});

test("nanToNum takes a registered dtype that has no infinities and refuses large values", () => {
  const dtype = tl.registerDType({
    name: "quarters",
    storage: tl.int8,
    compute: tl.float32,
    classes: ["float"],
    decode: (stored) => stored / 4,
    encode: (value) => Math.round(value * 4),
  });
  const x = tl.tensor([-32, 0.25, 31.75], { dtype });
  assert.deepEqual(x.nanToNum().toArray(), [-32, 0.25, 31.75]);
  assert.throws(() => x.add(tl.ones([2], { dtype })), /cannot broadcast/);
});

test("nanToNum keeps within the limits of float8_e5m2", () => {
  const x = tl.tensor([Number.NaN, Infinity, -Infinity, 1.5], { dtype: tl.float8_e5m2 });
  assert.deepEqual(x.nanToNum().toArray(), [0, 57344, -57344, 1.5]);
  assert.deepEqual(x.nanToNum_(2, 4).toArray(), [2, 4, -57344, 1.5]);
});
