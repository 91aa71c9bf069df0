// Tensors and typed scalars as data that `postMessage` can carry.
import { bytesOf } from "./bytes.js";
import { callInternal } from "./call.js";
import { copyIn, type TensorData, tensor } from "./creation.js";
import { meta } from "./device.js";
import { type DType, KnownDType } from "./dtype.js";
import { empty } from "./generated/ops.js";
import { describe, isPlainObject } from "./guard.js";
import { runScoped } from "./memory/scope.js";
import { copyBytes } from "./read.js";
import { Complex, TypedComplex, TypedFloat, TypedInt } from "./scalar.js";
import { isTensor, type Tensor } from "./tensor.js";

const VERSION = 1;
const MAX_DEPTH = 256;

declare const original: unique symbol;

/** What `serialize` makes of a `T`. It survives a structured clone. */
export interface Serialized<T = unknown> {
  readonly tensorlane: number;
  readonly value: unknown;
  readonly [original]?: T;
}

/** Every object but an array or a buffer becomes one, so no data of the user's can pass for one. */
type Tagged = Record<string, unknown>;
type Convert = (value: unknown) => unknown;

/** Maps a value. An object that appears many times is converted once, and so stays shared. */
function mapObjects(
  name: string,
  root: unknown,
  convert: (value: object, inner: Convert) => unknown,
): unknown {
  const known = new Map<object, unknown>();
  const visit = (value: unknown, depth: number): unknown => {
    if (typeof value === "function" || typeof value === "symbol") {
      throw new TypeError(`${name}: ${describe(value)} cannot be sent`);
    }
    if (typeof value !== "object" || value === null || bytesOf(value) !== undefined) return value;
    if (depth === MAX_DEPTH) {
      throw new RangeError(`${name}: the value holds itself, or is nested over ${MAX_DEPTH} deep`);
    }
    if (!known.has(value)) {
      const inner = (item: unknown) => visit(item, depth + 1);
      known.set(value, Array.isArray(value) ? mapItems(value, inner) : convert(value, inner));
    }
    return known.get(value);
  };
  return visit(root, 0);
}

function mapFields(object: object, inner: Convert): object {
  return Object.fromEntries(Object.entries(object).map(([key, item]) => [key, inner(item)]));
}

/** Unlike `every`, it sees a hole, and stops there. */
function holdsOnly(value: unknown, isItem: (item: unknown) => boolean): boolean {
  return Array.isArray(value) && value.findIndex((item) => !isItem(item)) < 0;
}

/** A sparse array goes by its keys, since its length may be in the billions. */
function mapItems(items: unknown[], inner: Convert): unknown[] {
  if (holdsOnly(items, (item) => item !== undefined)) return items.map(inner);
  return Object.assign(new Array(items.length), mapFields(items, inner));
}

function elementsOf(source: Tensor): unknown {
  if (source.device === meta) return null;
  if (source.dtype.name !== "string") return copyBytes("serialize", source);
  return runScoped("serialize", () => source.flatten().toArray());
}

function encode(value: object, inner: Convert): Tagged {
  if (isTensor(value)) {
    const { dtype, shape, weakType } = value;
    return { kind: "tensor", dtype: dtype.name, shape, weakType, data: elementsOf(value) };
  }
  if (value instanceof TypedInt || value instanceof TypedFloat) {
    const kind = value instanceof TypedInt ? "TypedInt" : "TypedFloat";
    return { kind, dtype: value.dtype.name, value: value.valueOf() };
  }
  if (value instanceof TypedComplex) {
    return { kind: "TypedComplex", dtype: value.dtype.name, re: value.re, im: value.im };
  }
  if (value instanceof Complex) return { kind: "Complex", re: value.re, im: value.im };
  if (value instanceof KnownDType) return { kind: "dtype", dtype: value.name };
  if (isPlainObject(value)) return { kind: "object", fields: mapFields(value, inner) };
  throw new TypeError(
    "serialize: expected tensors, scalars, dtypes or typed arrays, alone or in arrays and plain " +
      "objects, got an object of another class",
  );
}

function requireIntact(holds: boolean, part: string): asserts holds {
  if (!holds) throw new TypeError(`deserialize: the data is damaged: ${part} is missing or wrong`);
}

function dtypeOf({ dtype }: Tagged): DType {
  requireIntact(typeof dtype === "string", "a dtype");
  return callInternal("dtype", "deserialize", [dtype]) as DType;
}

function fromElements(data: unknown, dtype: DType, shape: number[]): Tensor {
  if (data === null) return empty(shape, { dtype, device: meta });
  if (dtype.name === "string") {
    const isText = (item: unknown) => typeof item === "string";
    requireIntact(holdsOnly(data, isText), "a tensor's data");
    return tensor(data as TensorData, { dtype, shape });
  }
  const bytes = bytesOf(data);
  requireIntact(bytes !== undefined, "a tensor's data");
  return copyIn("deserialize", bytes, dtype, shape);
}

function decodeTensor(tagged: Tagged): Tensor {
  const { shape, weakType, data } = tagged;
  const dtype = dtypeOf(tagged);
  const isSize = (size: unknown) => Number.isSafeInteger(size) && (size as number) >= 0;
  requireIntact(holdsOnly(shape, isSize), "a tensor's shape");
  requireIntact(weakType === false || (weakType === true && dtype.is("number")), "weakType");
  const strong = fromElements(data, dtype, shape as number[]);
  return weakType ? (callInternal("weakened", "deserialize", [strong]) as Tensor) : strong;
}

function decodeComplex({ re, im }: Tagged): Complex {
  requireIntact(typeof re === "number" && typeof im === "number", "a complex number's part");
  return new Complex(re, im);
}

function decode(value: object, inner: Convert): unknown {
  const tagged = value as Tagged;
  switch (tagged.kind) {
    case "tensor":
      return decodeTensor(tagged);
    case "TypedInt":
      return new TypedInt(tagged.value as number | bigint, dtypeOf(tagged));
    case "TypedFloat":
      return new TypedFloat(tagged.value as number, dtypeOf(tagged));
    case "TypedComplex": {
      const { re, im } = decodeComplex(tagged);
      return new TypedComplex(re, im, dtypeOf(tagged));
    }
    case "Complex":
      return decodeComplex(tagged);
    case "dtype":
      return dtypeOf(tagged);
    default:
      requireIntact(tagged.kind === "object" && isPlainObject(tagged.fields), "an object's kind");
      return mapFields(tagged.fields, inner);
  }
}

/**
 * Copies tensors and typed scalars, also inside arrays and plain objects, into data that
 * `postMessage` and IndexedDB accept. Dtypes, weakness and the meta device are kept.
 *
 * @example
 * worker.postMessage(tl.serialize({ image, gain: 2 }));
 */
export function serialize<T>(value: T): Serialized<T> {
  return { tensorlane: VERSION, value: mapObjects("serialize", value, encode) };
}

/** The value that was passed to `serialize`, with new row-major tensors. */
export function deserialize<T = unknown>(serialized: Serialized<T>): T {
  if (!isPlainObject(serialized) || serialized.tensorlane !== VERSION || !("value" in serialized)) {
    throw new TypeError(
      `deserialize: expected what serialize() returns, got ${describe(serialized)}`,
    );
  }
  return runScoped("deserialize", () => mapObjects("deserialize", serialized.value, decode)) as T;
}
