// Tensors from raw bytes.

import { callInternal } from "./call.js";
import { copyIn } from "./creation.js";
import type { DType, DTypeLike } from "./dtype.js";
import { checkOptions, describe } from "./guard.js";
import type { NameOf } from "./static-dtypes.js";
import type { Tensor } from "./tensor.js";

/** @internal A built-in's class. Unlike `instanceof`, it also knows those of other realms. */
export const classOf = (value: unknown): string =>
  Object.prototype.toString.call(value).slice("[object ".length, -1);

/** @internal The bytes of a buffer or of any view of one, without a copy. */
export function bytesOf(value: unknown): Uint8Array | undefined {
  const isView = ArrayBuffer.isView(value);
  if (!isView && !classOf(value).endsWith("ArrayBuffer")) return undefined;
  // A buffer that has been transferred is empty, and no view can be made of it.
  if ((value as ArrayBuffer).byteLength === 0) return new Uint8Array();
  if (isView) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return new Uint8Array(value as ArrayBuffer);
}

/**
 * Copies raw elements in row-major order. They are little-endian, unless `dtype` is a big-endian
 * NumPy code such as ">i2". Without a shape, the result is a vector.
 */
export function fromBytes<Given extends DTypeLike>(
  bytes: ArrayBufferView | ArrayBufferLike,
  options: { dtype: Given; shape?: readonly number[] },
): Tensor<NameOf<Given>>;
export function fromBytes(
  bytes: ArrayBufferView | ArrayBufferLike,
  options: { dtype: DTypeLike; shape?: readonly number[] },
): Tensor {
  checkOptions("fromBytes", options, ["dtype", "shape"]);
  const view = bytesOf(bytes);
  if (view === undefined) {
    throw new TypeError(
      `fromBytes: expected a typed array or an ArrayBuffer, got ${describe(bytes)}`,
    );
  }
  const given = options.dtype;
  const dtype = callInternal("dtype", "fromBytes", [given]) as DType;
  const tensor = copyIn("fromBytes", view, dtype, options.shape);
  if (typeof given === "string" && given.startsWith(">")) {
    callInternal("decodeStored", "fromBytes", [tensor, true]);
  }
  return tensor;
}
