// Assertions on tensors.
import assert from "node:assert/strict";
import * as tl from "tensorlane";

/** Bits of precision, and the exponent of the smallest subnormal. */
const FORMATS = {
  float16: [11, -24],
  bfloat16: [8, -133],
  float32: [24, -149],
  float64: [53, -1074],
  complex64: [24, -149],
  complex128: [53, -1074],
};

/** The gap between neighbouring values of a float dtype, around `value`. */
export function ulp(value, dtype) {
  const [precision, lowest] = FORMATS[dtype];
  const magnitude = Math.abs(value);
  let exponent = Math.floor(Math.log2(magnitude));
  if (2 ** exponent > magnitude) exponent--; // log2 rounds up just below a power of two.
  return 2 ** Math.max(exponent - precision + 1, lowest);
}

function isClose(actual, expected, scale, dtype, { ulps = 0, rtol = 0, atol = 0, anyZeroSign }) {
  if (Object.is(actual, expected)) return true;
  if (actual === expected) return anyZeroSign === true;
  if (!(dtype in FORMATS) || !Number.isFinite(actual) || !Number.isFinite(expected)) return false;
  return Math.abs(actual - expected) <= Math.max(ulps * ulp(scale, dtype), rtol * scale, atol);
}

/** The row-major index of the first element that is out of tolerance, or -1. */
function firstMismatch(actual, expected, tolerance = {}) {
  if (Buffer.compare(actual.toBytes(), expected.toBytes()) === 0) return -1;
  const dtype = expected.dtype.name;
  const parts = dtype.startsWith("complex") ? 2 : 1;
  const got = actual.toTypedArray();
  const wanted = expected.toTypedArray();
  const size = (i) => (Number.isFinite(wanted[i]) ? Math.abs(wanted[i]) : 0);
  for (let i = 0; i < wanted.length; i++) {
    const scale = parts === 2 ? Math.max(size(i), size(i ^ 1)) : size(i);
    if (!isClose(got[i], wanted[i], scale, dtype, tolerance)) return Math.floor(i / parts);
  }
  return -1;
}

function elementText(tensor, index) {
  const value = tensor.reshape(-1).get(index).item();
  return Object.is(value, -0) ? "-0" : String(value);
}

/**
 * Asserts equal dtypes, shapes and elements. `expected` is a tensor, or nested arrays that are read
 * as `options.dtype`, which defaults to that of `actual`. All NaNs are equal, and 0 is not -0.
 *
 * Options: the tolerances `ulps`, `rtol`, `atol` and `anyZeroSign`; `weakType` and `strides` to
 * check those too; a `label` and the `operands`, to show on failure.
 */
export function assertTensor(actual, expected, options = {}) {
  const { label = "tensor", operands = [] } = options;
  assert.ok(actual instanceof tl.Tensor, `${label}: expected a tensor`);
  if (!(expected instanceof tl.Tensor)) {
    const dtype = options.dtype ?? actual.dtype;
    return tl.scope(() => assertTensor(actual, tl.tensor(expected, { dtype }), options));
  }

  const check = (property, value) => {
    if (value === undefined || String(actual[property]) === String(value)) return;
    assert.fail(`${label}: ${property} is ${actual[property]}, expected ${value}`);
  };
  check("dtype", expected.dtype);
  check("shape", expected.shape);
  check("weakType", options.weakType);
  check("strides", options.strides);

  const index = firstMismatch(actual, expected, options);
  if (index < 0) return;
  const from = operands.filter((x) => x.numel === expected.numel).map((x) => elementText(x, index));
  assert.fail(
    `${label}: element ${index} is ${elementText(actual, index)}, expected ` +
      elementText(expected, index) +
      (from.length > 0 ? `, from ${from.join(" and ")}` : ""),
  );
}

/** Asserts that `fn` throws exactly this class of error, with a message that matches. */
export function assertThrows(fn, type, message) {
  assert.throws(fn, { name: type.name, message });
}
