// Describes a case's inputs, and fills them with the same seeded values for every library.

const arrayNames = {
  bool: "Uint8Array",
  int8: "Int8Array",
  int16: "Int16Array",
  int32: "Int32Array",
  int64: "BigInt64Array",
  uint8: "Uint8Array",
  uint16: "Uint16Array",
  uint32: "Uint32Array",
  uint64: "BigUint64Array",
  float16: "Float16Array",
  float32: "Float32Array",
  float64: "Float64Array",
};

/**
 * An input with values uniform in [min, max), rounded down for integer dtypes.
 * `constant` marks a model's weight, which a library may pack ahead of time.
 */
export function input(dtype, shape, { min = 1, max = 100, constant = false } = {}) {
  return dtype === "bool"
    ? { dtype, shape, min: 0, max: 2, constant }
    : { dtype, shape, min, max, constant };
}

function converterFor(dtype) {
  if (dtype.startsWith("float")) return (value) => value;
  if (dtype.endsWith("64")) return (value) => BigInt(Math.floor(value));
  return Math.floor;
}

export function typedArrayOf(dtype, numbers) {
  return globalThis[arrayNames[dtype]].from(numbers, converterFor(dtype));
}

const countOf = (shape) => shape.reduce((count, dim) => count * dim, 1);

export const byteLength = ({ dtype, shape }) =>
  countOf(shape) * globalThis[arrayNames[dtype]].BYTES_PER_ELEMENT;

/** Whether this engine has a typed array for the input. */
export const canFill = ({ dtype }) => arrayNames[dtype] in globalThis;

/** The input with its `data`, a typed array. */
export function fill(spec, seed) {
  const { dtype, shape, min, max } = spec;
  const data = new globalThis[arrayNames[dtype]](countOf(shape));
  const convert = converterFor(dtype);
  let state = Math.imul(seed + 1, 0x9e3779b9);
  for (let i = 0; i < data.length; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    data[i] = convert(min + ((state >>> 0) / 2 ** 32) * (max - min));
  }
  return { ...spec, data };
}
