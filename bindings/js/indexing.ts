import { callInternal } from "./call.js";
import { defineOp } from "./op.js";
import type { Tensor } from "./tensor.js";

/** A position, a slice such as "1:-1" or "::-2", "..." for the other dims, or null for a new one. */
export type Index = number | bigint | string | null;

export interface IndexMethods {
  /**
   * Indexes as NumPy does, and returns a writable view.
   *
   * @example
   * pixels.get("...", ":3"); // drops the alpha channel
   */
  get(...index: Index[]): Tensor;
}

/** Indexes as NumPy does, like `input.get(...index)`. */
export const get = defineOp("get", 0, (args) =>
  callInternal("get", "get", [args[0], args.slice(1)]),
) as (input: Tensor, ...index: Index[]) => Tensor;
