// Reading a tensor's elements from JavaScript.

import { callInternal } from "./call.js";
import { core } from "./core.js";
import { heapBytes, heapElements, readerOf, type TypedArray } from "./elements.js";
import { block, describe, requireSyncFunction, requireSyncResult } from "./guard.js";
import { defineMethod } from "./op.js";
import type { Element } from "./scalar.js";
import type { ElementOf, StoredArrayOf, TypedArrayOf } from "./static-dtypes.js";
import { wordReader } from "./strings/words.js";
import { isTensor, type Tensor } from "./tensor.js";

/** One level of arrays for each dim. */
export type NestedArray<T> = T | NestedArray<T>[];

export interface ReadMethods {
  /** The only element. A 64-bit integer comes as a bigint. */
  item<Name extends string>(this: Tensor<Name>): ElementOf<Name>;
  /** A copy of the elements in nested arrays. */
  toArray<Name extends string>(this: Tensor<Name>): NestedArray<ElementOf<Name>>;
  /**
   * A flat, row-major copy. Half floats are widened to float32, registered dtypes decoded, and
   * complex parts interleaved.
   */
  toTypedArray<Name extends string>(this: Tensor<Name>): TypedArrayOf<Name>;
  /** A copy of the raw little-endian elements in row-major order. */
  toBytes(): Uint8Array<ArrayBuffer>;
  /**
   * Lends the memory of a contiguous tensor to `fn`, to read or write, without a copy. Half floats
   * come as their bits. The array must not be kept, and any `tl` call inside `fn` throws.
   */
  withData<T, Name extends string = string>(
    this: Tensor<Name>,
    fn: (data: StoredArrayOf<Name>) => T,
  ): T;
  /** The values as PyTorch shows them. A large tensor is summarized. */
  toString(): string;
  /** Throws, so that `JSON.stringify` cannot lose the elements. Use `toArray` or `tl.serialize`. */
  toJSON(): never;
}

/** Engines abort, rather than throw, when their own heap runs out. */
const MAX_NESTED_VALUES = 2 ** 26;

/** @internal Throws unless a method's receiver is a tensor. */
export function requireTensor(name: string, value: unknown): asserts value is Tensor {
  if (!isTensor(value)) throw new TypeError(`${name}: expected a tensor, got ${describe(value)}`);
}

/** @internal Runs `use` on the tensor's elements in row-major order, copied only if need be. */
export function withRowMajor<T>(
  name: string,
  tensor: Tensor,
  widenHalves: boolean,
  use: (contiguous: Tensor) => T,
): T {
  const contiguous = callInternal("readable", name, [tensor, widenHalves]) as Tensor;
  try {
    return use(contiguous);
  } finally {
    contiguous.dispose();
  }
}

/** Turns the engine's refusal of a buffer into an error that gives the size. */
function copyOut<T>(name: string, array: { byteLength: number; slice(): T }): T {
  try {
    return array.slice();
  } catch (cause) {
    throw new RangeError(`${name}: out of memory: cannot allocate ${array.byteLength} bytes`, {
      cause,
    });
  }
}

function elementReader(name: string, contiguous: Tensor): (index: number) => Element {
  const { dtype } = contiguous;
  if (dtype.name === "string") return wordReader(name, contiguous);
  return readerOf(dtype, heapElements(name, contiguous));
}

defineMethod("item", function () {
  requireTensor("item", this);
  if (this.numel !== 1) {
    throw new RangeError(`item: expected one element, got the shape [${this.shape.join(", ")}]`);
  }
  return withRowMajor("item", this, true, (contiguous) => elementReader("item", contiguous)(0));
});

defineMethod("toArray", function () {
  requireTensor("toArray", this);
  const { shape } = this;
  let level = 1;
  for (const size of shape) {
    level *= size;
    if (level <= MAX_NESTED_VALUES) continue;
    throw new RangeError(
      `toArray: [${shape.join(", ")}] is more than ${MAX_NESTED_VALUES} values; use toTypedArray()`,
    );
  }
  return withRowMajor("toArray", this, true, (contiguous) => {
    const elementAt = elementReader("toArray", contiguous);
    let next = 0;
    const build = (dim: number): NestedArray<Element> => {
      if (dim === shape.length) return elementAt(next++);
      const items: NestedArray<Element>[] = [];
      for (let i = 0; i < shape[dim]; i++) items.push(build(dim + 1));
      return items;
    };
    return build(0);
  });
});

defineMethod("toTypedArray", function () {
  return withRowMajor("toTypedArray", this, true, (contiguous) =>
    copyOut<TypedArray>("toTypedArray", heapElements("toTypedArray", contiguous)),
  );
});

/** @internal `toBytes`, on behalf of the public function `name`. */
export function copyBytes(name: string, tensor: Tensor): Uint8Array<ArrayBuffer> {
  return withRowMajor(name, tensor, false, (contiguous) =>
    copyOut(name, heapBytes(name, contiguous)),
  );
}

defineMethod("toBytes", function () {
  return copyBytes("toBytes", this);
});

defineMethod("withData", function (fn: (data: TypedArray) => unknown) {
  requireSyncFunction("withData", fn);
  callInternal("requireLendable", "withData", [this]);
  const data = heapElements("withData", this);
  block("inside withData, since it could move the memory that is lent");
  try {
    const result = requireSyncResult("withData", fn(data));
    const isLent = ArrayBuffer.isView(result) && result.buffer === core.HEAPU8.buffer;
    return isLent && !(result instanceof DataView) ? (result as TypedArray).slice() : result;
  } finally {
    block(null);
    callInternal("normalizeBools", "withData", [this]);
  }
});
