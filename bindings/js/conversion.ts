// `to()` and `parseTo`, whose arguments one C++ parser interprets.

import type { Device, DeviceLike } from "./device.js";
import type { DType, DTypeLike } from "./dtype.js";
import { internalFunctions } from "./generated/tables.js";
import type { MemoryFormat } from "./memory-format.js";
import { NO_METHOD, nativeOp } from "./op.js";
import type { NameOf, Requested } from "./static-dtypes.js";
import type { Tensor } from "./tensor.js";

/** A dtype, or `Number`, `BigInt` or `Boolean` for Python's `float`, `int` and `bool`. */
export type PositionalDType = DType | NumberConstructor | BigIntConstructor | BooleanConstructor;

type NamedDType = DTypeLike | PositionalDType;

/** The arguments of `to` by name. */
export interface ToOptions<Given extends NamedDType = NamedDType, Like extends Tensor = Tensor> {
  device?: DeviceLike | null;
  dtype?: Given | null;
  /** Takes the dtype and the device from this tensor. */
  tensor?: Like;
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

/** What `parseTo` returns, with null for what was not asked for. */
export interface ParsedTo {
  device: Device | null;
  dtype: DType | null;
  nonBlocking: boolean;
  memoryFormat: MemoryFormat | null;
}

type ByName<Options> = [options?: Options] | [device: DeviceLike, options?: Options];

export interface ConversionMethods {
  /**
   * Converts to another dtype, device or memory format, by PyTorch's argument rules. With nothing
   * to change, it returns this same object with one more owner.
   *
   * @example
   * x.to(tl.float16, { memoryFormat: tl.contiguousFormat });
   */
  to<Given extends PositionalDType>(dtype: Given, ...flags: Flags): Tensor<NameOf<Given>>;
  /** Converts to a device and a dtype. */
  to<Given extends PositionalDType>(
    device: DeviceLike | null | undefined,
    dtype: Given,
    ...flags: Flags
  ): Tensor<NameOf<Given>>;
  /** Converts to the device and the dtype of another tensor. */
  to<Name extends string>(tensor: Tensor<Name>, ...flags: Flags): Tensor<Name>;
  /** Converts to what the options name. */
  to<Name extends string, Given extends NamedDType = never, Like extends Tensor = never>(
    this: Tensor<Name>,
    ...args: ByName<ToOptions<Given, Like>>
  ): Tensor<Requested<Name, Given, Like>>;
  /** Converts by any of the forms. */
  to(...args: ToArguments): Tensor;
}

/** Converts to another dtype, device or memory format, as `input.to(...)` does. */
export const to = nativeOp("to", 0, internalFunctions.to) as {
  <Given extends PositionalDType>(
    input: Tensor,
    dtype: Given,
    ...flags: Flags
  ): Tensor<NameOf<Given>>;
  <Given extends PositionalDType>(
    input: Tensor,
    device: DeviceLike | null | undefined,
    dtype: Given,
    ...flags: Flags
  ): Tensor<NameOf<Given>>;
  <Name extends string>(input: Tensor, tensor: Tensor<Name>, ...flags: Flags): Tensor<Name>;
  <Name extends string, Given extends NamedDType = never, Like extends Tensor = never>(
    input: Tensor<Name>,
    ...args: ByName<ToOptions<Given, Like>>
  ): Tensor<Requested<Name, Given, Like>>;
  (input: Tensor, ...args: ToArguments): Tensor;
};

/** Tells what `to(...args)` asks for, without converting anything. It refuses `copy`. */
export const parseTo = nativeOp("parseTo", NO_METHOD, internalFunctions.parseTo) as (
  ...args: ToArguments
) => ParsedTo;
