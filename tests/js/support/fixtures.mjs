// Reads and runs the cases that tests/oracle records.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import * as tl from "tensorlane";
import { assertTensor } from "./compare.mjs";
import { layouts } from "./layouts.mjs";

const folder = new URL("../../oracle/", import.meta.url);

export const families = readdirSync(new URL("families", folder))
  .filter((file) => file.endsWith(".py"))
  .map((file) => file.slice(0, -".py".length));

/** A family's cases. Their tensors are records of `dtype`, `shape` and `bytes`. */
export function loadCases(family) {
  const content = gunzipSync(readFileSync(new URL(`fixtures/${family}.gz`, folder)));
  const heapStart = content.indexOf("\n") + 1;
  const heap = content.subarray(heapStart);
  const bytesOf = ({ span }) => new Uint8Array(heap.subarray(...span));
  return JSON.parse(content.toString("utf8", 0, heapStart), (_, value) => {
    if (value?.$ === "tensor") return { ...value, bytes: bytesOf(value) };
    if (value?.$ === "bytes") return bytesOf(value);
    if (value?.$ === "bigint") return BigInt(value.text);
    if (value?.$ === "number") return Number(value.text);
    return value;
  });
}

export const toTensor = ({ bytes, dtype, shape }) => tl.fromBytes(bytes, { dtype, shape });

const isRecord = (value) => value?.constructor === Object;

function materialize(value, place) {
  if (value?.$ === "tensor") return place(toTensor(value));
  if (Array.isArray(value)) return value.map((item) => materialize(item, place));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, materialize(v, place)]));
}

function assertResult(actual, expected, options) {
  const { label } = options;
  if (expected?.$ === "tensor") {
    const { weakType = false, strides } = expected;
    assertTensor(actual, toTensor(expected), { ...options, weakType, strides });
  } else if (Array.isArray(expected) || isRecord(expected)) {
    const keys = Object.keys(expected);
    assert.deepEqual(Object.keys(actual ?? {}).sort(), keys.toSorted(), `${label}: other members`);
    for (const key of keys) {
      assertResult(actual[key], expected[key], { ...options, label: `${label} [${key}]` });
    }
  } else {
    assert.deepEqual(actual, expected, `${label}: another value`);
  }
}

function describeInputs(inputs) {
  return Object.entries(inputs)
    .filter(([, value]) => value?.$ === "tensor")
    .map(([name, { dtype, shape }]) => `, ${name}: ${dtype}[${shape}]`)
    .join("");
}

/** Runs one case, on every layout unless it opts out. */
export async function runCase({ expression, inputs, expected, tolerance, layouts: everyLayout }) {
  const evaluate = new Function("tl", ...Object.keys(inputs), `return (${expression});`);
  const placements = everyLayout ? layouts : { contiguous: (x) => x };
  for (const [layout, place] of Object.entries(placements)) {
    const label = `${expression}${describeInputs(inputs)} (${layout})`;
    const values = materialize(Object.values(inputs), place);
    const result = (async () => evaluate(tl, ...values))();
    const operands = values.filter((value) => value instanceof tl.Tensor);
    if (expected?.$ === "error") {
      const error = await result.then(
        () => assert.fail(`${label}: expected a ${expected.kind}`),
        (thrown) => thrown,
      );
      const matches = error.name === expected.kind && RegExp(expected.message).test(error.message);
      assert.ok(matches, `${label}: expected ${expected.kind} /${expected.message}/, got ${error}`);
    } else {
      const actual = await result.catch((error) => assert.fail(`${label}: threw ${error}`));
      assertResult(actual, expected, { ...tolerance, label, operands });
    }
    for (const operand of operands) operand.dispose();
  }
}
