// Tensors in and out of ONNX Runtime Web, whose form Transformers.js shares.

import { copyIn, dtypeOfArray } from "./creation.js";
import { dtypeNamed } from "./dtype.js";
import { arrayTypes, type TypedArray } from "./elements.js";
import { describe } from "./guard.js";
import { defineMethod } from "./op.js";
import { copyBytes, requireTensor } from "./read.js";
import type { StoredArrayOf } from "./static-dtypes.js";
import type { Tensor } from "./tensor.js";

/** The dtypes that both libraries have. Their names agree. */
const ORT_TYPES = [
  "bool",
  "uint8",
  "int8",
  "uint16",
  "int16",
  "uint32",
  "int32",
  "uint64",
  "int64",
  "float16",
  "float32",
  "float64",
] as const;

/** The arguments of `new ort.Tensor(type, data, dims)`. */
export interface OrtTensor<Name extends string = string> {
  type: Name & (typeof ORT_TYPES)[number];
  /** Bools are bytes, and float16 elements are their bits in a `Uint16Array`. */
  data: StoredArrayOf<Name>;
  dims: number[];
}

/** A tensor of ONNX Runtime or Transformers.js, or anything with its fields. */
export interface OrtTensorLike {
  readonly type: string;
  readonly data: ArrayLike<unknown>;
  readonly dims: readonly number[];
}

export interface OrtMethods {
  /** A row-major copy in the form that ONNX Runtime Web and Transformers.js take. */
  toOrt<Name extends string>(this: Tensor<Name>): OrtTensor<Name>;
}

const findOrtType = (name: string) => ORT_TYPES.find((type) => type === name);

/** Copies a tensor of ONNX Runtime Web or Transformers.js. */
export function fromOrt(source: OrtTensorLike): Tensor {
  const { type, data, dims } = source ?? {};
  if (typeof type !== "string" || !Array.isArray(dims)) {
    throw new TypeError(`fromOrt: expected { type, data, dims }, got ${describe(source)}`);
  }
  const name = findOrtType(type);
  if (name === undefined) {
    throw new TypeError(
      `fromOrt: the type ${describe(type)} is not supported; expected one of ${ORT_TYPES.join(", ")}`,
    );
  }
  const dtype = dtypeNamed(name);
  const storage = new arrayTypes[name](0);
  const given = dtypeOfArray(data);
  if (given !== dtype && given !== dtypeOfArray(storage)) {
    const got = given === undefined ? describe(data) : `an array of ${given}`;
    throw new TypeError(
      `fromOrt: expected the data of ${name} in a ${storage[Symbol.toStringTag]}, got ${got}`,
    );
  }
  if (dims.includes(-1)) throw new RangeError(`fromOrt: dims [${dims.join(", ")}] are negative`);
  return copyIn("fromOrt", data as TypedArray, dtype, dims);
}

/**
 * A row-major copy in the form that ONNX Runtime Web and Transformers.js take.
 *
 * @example
 * const { type, data, dims } = x.toOrt();
 * const input = new ort.Tensor(type, data, dims);
 */
export function toOrt<Name extends string>(input: Tensor<Name>): OrtTensor<Name>;
export function toOrt(input: Tensor): OrtTensor {
  requireTensor("toOrt", input);
  const type = findOrtType(input.dtype.name);
  if (input.dtype.name === "string") {
    throw new TypeError("toOrt: for strings, give ONNX Runtime Web the result of toArray()");
  }
  if (type === undefined) {
    throw new TypeError(`toOrt: ONNX Runtime Web has no ${input.dtype}; convert with to() first`);
  }
  const { buffer } = copyBytes("toOrt", input);
  const result = {
    type,
    data: new arrayTypes[type](buffer, 0, input.numel),
    dims: [...input.shape],
  };
  // With this, `session.run` takes the object as it is.
  return Object.defineProperty(result, "location", { value: "cpu" });
}

defineMethod("toOrt", function () {
  return toOrt(this);
});
