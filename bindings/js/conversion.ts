// `to()` and `parseTo`, whose arguments one C++ parser interprets.
import type { Device, DeviceLike } from "./device.js";
import type { DType, DTypeLike } from "./dtype.js";
import { internalFunctions } from "./generated/tables.js";
import type { MemoryFormat } from "./memory-format.js";
import { NO_METHOD, nativeOp } from "./op.js";
import type { Tensor } from "./tensor.js";

/** A dtype, or `Number`, `BigInt` or `Boolean` for Python's `float`, `int` and `bool`. */
export type PositionalDType = DType | NumberConstructor | BigIntConstructor | BooleanConstructor;

export interface ToOptions {
  device?: DeviceLike | null;
  dtype?: DTypeLike | PositionalDType | null;
  tensor?: Tensor;
  /** Accepted for PyTorch's sake. Every conversion is synchronous. */
  nonBlocking?: boolean;
  /** Makes a new tensor even if there is nothing to change. */
  copy?: boolean;
  memoryFormat?: MemoryFormat | null;
}

type Flags =
  | [options?: ToOptions]
  | [nonBlocking: boolean | undefined, options?: ToOptions]
  | [nonBlocking: boolean | undefined, copy: boolean | undefined, options?: ToOptions];

/** PyTorch's three forms: by device, by dtype, or like another tensor. */
export type ToArguments =
  | [options?: ToOptions]
  | [device: DeviceLike | null | undefined, options?: ToOptions]
  | [device: DeviceLike | null | undefined, dtype: PositionalDType | null | undefined, ...Flags]
  | [dtype: PositionalDType, ...Flags]
  | [tensor: Tensor | number | boolean, ...Flags];

export interface ParsedTo {
  device: Device | null;
  dtype: DType | null;
  nonBlocking: boolean;
  memoryFormat: MemoryFormat | null;
}

export interface ConversionMethods {
  /**
   * Converts to another dtype, device or memory format, by PyTorch's argument rules. With nothing
   * to change, it returns this same object with one more owner.
   *
   * @example
   * x.to(tl.float16, { memoryFormat: tl.contiguousFormat });
   */
  to(...args: ToArguments): Tensor;
}

/** Converts to another dtype, device or memory format, as `input.to(...)` does. */
export const to = nativeOp("to", 0, internalFunctions.to) as (
  input: Tensor,
  ...args: ToArguments
) => Tensor;

/** Tells what `to(...args)` asks for, without converting anything. It refuses `copy`. */
export const parseTo = nativeOp("parseTo", NO_METHOD, internalFunctions.parseTo) as (
  ...args: ToArguments
) => ParsedTo;
