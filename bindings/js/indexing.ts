import { callInternal } from "./call.js";
import { type TensorData, tensor } from "./creation.js";
import type { TypedArray } from "./elements.js";
import { internalFunctions } from "./generated/tables.js";
import { describe } from "./guard.js";
import { scope } from "./memory/scope.js";
import { forEachRow, isSequence, shapeOf } from "./nested.js";
import { defineOp, NO_METHOD, nativeOp } from "./op.js";
import { requireTensor } from "./read.js";
import type { Tensor } from "./tensor.js";
import type { Dims } from "./types.js";

/** Positions, or a mask. */
export type IndexArray = TypedArray | readonly (number | bigint | boolean | IndexArray)[];

/**
 * A position, a slice such as "1:-1" or "::-2", "..." for the other dims, null for a new one, or
 * positions or a mask in a tensor or an array.
 */
export type Index = number | bigint | string | null | boolean | Tensor | IndexArray;

export interface IndexMethods {
  /**
   * Indexes as NumPy does. Without tensors or arrays in the index, the result is a writable view.
   *
   * @example
   * pixels.get("...", ":3"); // drops the alpha channel
   */
  get<Name extends string>(this: Tensor<Name>, ...index: Index[]): Tensor<Name>;
  /**
   * Writes `value`, cast and broadcast, to what `get(...index)` selects, and returns this tensor.
   *
   * @example
   * x.set([x.lt(0)], 0);
   */
  set(index: readonly Index[], value: Tensor | TensorData): this;
}

function indexTensor(name: string, entry: IndexArray): Tensor {
  if (!Array.isArray(entry)) return tensor(entry);
  let isMask: boolean | undefined;
  forEachRow(entry, shapeOf(entry), (row, length) => {
    for (let i = 0; i < length; i++) {
      const item = row[i];
      isMask ??= typeof item === "boolean";
      if (isMask ? typeof item === "boolean" : Number.isInteger(item) || typeof item === "bigint")
        continue;
      throw new TypeError(
        `${name}: an array must hold only whole numbers or only booleans, got ${describe(item)}`,
      );
    }
  });
  return tensor(entry, { dtype: isMask ? "bool" : "int64" });
}

function withoutArrays(name: string, index: readonly unknown[]): unknown[] {
  return index.map((entry) => (isSequence(entry) ? indexTensor(name, entry as IndexArray) : entry));
}

/** Indexes as NumPy does, like `input.get(...index)`. */
export const get = defineOp("get", 0, (args) => {
  const index = args.slice(1);
  if (!index.some(isSequence)) return callInternal("get", "get", [args[0], index]);
  return scope(() => callInternal("get", "get", [args[0], withoutArrays("get", index)]));
}) as <Name extends string>(input: Tensor<Name>, ...index: Index[]) => Tensor<Name>;

/** Writes to the elements that an index selects, like `input.set(index, value)`. */
export const set = defineOp("set", 0, ([input, index, value, ...extra]) => {
  requireTensor("set", input);
  if (!Array.isArray(index))
    throw new TypeError(`set: the index must be an array, got ${describe(index)}`);
  scope(() => {
    const source = isSequence(value) ? tensor(value as TensorData, { dtype: input.dtype }) : value;
    callInternal("set", "set", [input, withoutArrays("set", index), source, ...extra]);
  });
  return input;
}) as <Input extends Tensor>(
  input: Input,
  index: readonly Index[],
  value: Tensor | TensorData,
) => Input;

/** The shape to which tensors of these shapes broadcast. */
export const broadcastShapes = nativeOp(
  "broadcastShapes",
  NO_METHOD,
  internalFunctions.broadcastShapes,
) as (...shapes: Dims[]) => number[];
