// Flattens nested arrays of scalars.
import { callInternal } from "./call.js";
import { type DType, KnownDType } from "./dtype.js";
import { describe } from "./guard.js";
import { Complex, type Numeric, TypedScalar } from "./scalar.js";
import { isTensor } from "./tensor.js";

const MAX_RANK = 16;
const MAX_ELEMENTS = 2 ** 31 - 1;

export function isTypedArray(
  value: unknown,
): value is ArrayBufferView & ArrayLike<number | bigint> {
  return ArrayBuffer.isView(value) && !(value instanceof DataView);
}

export function isSequence(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || isTypedArray(value);
}

function toElement(value: unknown): Numeric {
  const type = typeof value;
  if (type === "number" || type === "bigint" || type === "boolean") return value as Numeric;
  if (value instanceof Complex) return value;
  if (value instanceof TypedScalar) return value.valueOf() as Numeric;
  if (isSequence(value))
    throw new RangeError("tensor: the nesting is ragged: some items are deeper");
  const got = isTensor(value) ? "a tensor; join tensors with tl.stack" : describe(value);
  throw new TypeError(`tensor: expected a number, bigint, boolean or complex number, got ${got}`);
}

/** The strings in row-major order. */
export function flattenStrings(data: unknown, shape: readonly number[]): string[] {
  const words: string[] = [];
  forEachRow(data, shape, (row, length) => {
    for (let i = 0; i < length; i++) {
      const item = row[i];
      if (typeof item !== "string") {
        throw new TypeError(`tensor: strings never mix with numbers, got ${toElement(item)}`);
      }
      words.push(item);
    }
  });
  return words;
}

/** The shape that the first item at each depth suggests. */
export function shapeOf(data: unknown): number[] {
  const shape: number[] = [];
  for (let item = data; isSequence(item); item = item[0]) {
    if (shape.push(item.length) > MAX_RANK) {
      throw new RangeError(`tensor: a tensor has at most ${MAX_RANK} dims, but the data is deeper`);
    }
  }
  if (shape.reduce((count, size) => count * Math.max(size, 1), 1) > MAX_ELEMENTS) {
    throw new RangeError(
      `tensor: a cpu tensor has at most ${MAX_ELEMENTS} elements, got [${shape}]`,
    );
  }
  return shape;
}

/** Visits the innermost sequences in row-major order, and throws where the nesting is ragged. */
export function forEachRow(
  data: unknown,
  shape: readonly number[],
  visit: (row: ArrayLike<unknown>, length: number) => void,
  dim = 0,
): void {
  if (!isSequence(data) || data.length !== shape[dim]) {
    const got = isSequence(data) ? data.length : describe(data);
    throw new RangeError(
      `tensor: the nesting is ragged: expected ${shape[dim]} items in dim ${dim}, got ${got}`,
    );
  }
  if (dim === shape.length - 1) visit(data, shape[dim]);
  else for (let i = 0; i < shape[dim]; i++) forEachRow(data[i], shape, visit, dim + 1);
}

/** What kinds of element there are, and the extremes that decide whether they fit a dtype. */
export class Survey {
  numbers = false;
  bigints = false;
  booleans = false;
  complex = false;
  #lowest: number | bigint = 0;
  #highest: number | bigint = 0;
  #nan = false;

  add(row: ArrayLike<unknown>, length: number): void {
    for (let i = 0; i < length; i++) {
      const item = row[i];
      const element = typeof item === "number" ? item : toElement(item);
      if (typeof element === "boolean") this.booleans = true;
      else if (typeof element === "object") this.complex = true;
      else this.#addReal(element);
    }
  }

  #addReal(value: number | bigint): void {
    if (typeof value === "number") this.numbers = true;
    else this.bigints = true;
    if (value < this.#lowest) this.#lowest = value;
    else if (value > this.#highest) this.#highest = value;
    else if (Number.isNaN(value)) this.#nan = true;
  }

  /** Whether every element is an integer of at most 64 bits, signed or not as asked. */
  fits64Bits(signed: boolean): boolean {
    const lowest = signed ? -(2n ** 63n) : 0n;
    return !this.numbers && this.#lowest >= lowest && this.#highest < lowest + 2n ** 64n;
  }

  requireFits(dtype: DType): void {
    if (this.complex && !KnownDType.computeOf(dtype).is("complex")) {
      throw new TypeError(`tensor: cannot store a complex number in ${dtype}`);
    }
    for (const extreme of [this.#lowest, this.#highest, this.#nan ? Number.NaN : 0]) {
      if (extreme !== 0) callInternal("requireFits", "tensor", [extreme, dtype]);
    }
  }
}

/** Copies the elements into an array that holds them exactly, as pairs if `complex` is set. */
export function flattenInto(
  values: Float64Array | BigInt64Array | BigUint64Array,
  data: unknown,
  shape: readonly number[],
  complex: boolean,
): void {
  let next = 0;
  forEachRow(data, shape, (row, length) => {
    for (let i = 0; i < length; i++) {
      const item = row[i];
      const element = typeof item === "number" ? item : toElement(item);
      if (!(values instanceof Float64Array)) {
        values[next++] =
          typeof element === "bigint" ? element : BigInt(Math.trunc(Number(element)));
      } else if (typeof element === "object") {
        values[next++] = element.re;
        values[next++] = element.im;
      } else {
        values[next] = Number(element);
        next += complex ? 2 : 1;
      }
    }
  });
}
