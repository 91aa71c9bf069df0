// The types that generated signatures refer to by name.
import type { DType } from "./dtype.js";
import type { Scalar } from "./scalar.js";
import type { Tensor } from "./tensor.js";

export type { Device, DeviceLike } from "./device.js";
export type { DType, DTypeClass, DTypeLike, DTypeName } from "./dtype.js";
export type { MemoryFormat } from "./memory-format.js";
export type { Generator } from "./random.js";
export type { Element, Scalar } from "./scalar.js";

/** What an elementwise op takes. */
export type Operand = Tensor | Scalar;

/** A shape or a list of dims. A single number stands for a list of one. */
export type Dims = number | readonly number[];

/** A power, ±Infinity, or the Frobenius or nuclear norm of matrices. */
export type NormOrder = number | "fro" | "nuc";

/** Elements that were picked or sorted, and where each was. */
export interface ValuesAndIndices<Name extends string = string> {
  values: Tensor<Name>;
  indices: Tensor;
}

/** What `finfo` returns. */
export interface FloatInfo {
  bits: number;
  /** The distance from 1 to the next larger value. */
  eps: number;
  max: number;
  min: number;
  /** The same as `smallestNormal`. */
  tiny: number;
  smallestNormal: number;
  /** The decimal precision, as a power of ten. */
  resolution: number;
  dtype: DType;
}

/** What `iinfo` returns. The limits of a 64-bit dtype are bigints. */
export interface IntegerInfo {
  bits: number;
  max: number | bigint;
  min: number | bigint;
  dtype: DType;
}
