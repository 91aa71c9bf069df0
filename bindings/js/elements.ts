// Typed arrays on the wasm heap.
import { enter, resident } from "./call.js";
import { core, storageAddress } from "./core.js";
import { type DType, KnownDType } from "./dtype.js";
import { OFFSET } from "./memory/natives.js";
import { layoutOf } from "./memory/residency.js";
import { Complex, type Numeric } from "./scalar.js";
import { handleOf, type Tensor } from "./tensor.js";

/** An array that holds the elements of some dtype. */
export type TypedArray<Memory extends ArrayBufferLike = ArrayBufferLike> =
  | Uint8Array<Memory>
  | Int8Array<Memory>
  | Uint16Array<Memory>
  | Int16Array<Memory>
  | Uint32Array<Memory>
  | Int32Array<Memory>
  | BigUint64Array<Memory>
  | BigInt64Array<Memory>
  | Float32Array<Memory>
  | Float64Array<Memory>;

/** @internal */
export interface TypedArrayType {
  new (length: number): TypedArray;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): TypedArray;
  readonly BYTES_PER_ELEMENT: number;
}

/** @internal How each built-in dtype is stored: half floats as their bits, complex numbers as pairs. */
export const arrayTypes: Record<string, TypedArrayType> = {
  bool: Uint8Array,
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  uint64: BigUint64Array,
  int64: BigInt64Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
};

/** @internal */
export const arrayTypeOf = (dtype: DType): TypedArrayType =>
  arrayTypes[dtype.name] ?? arrayTypes[KnownDType.storageOf(dtype).name];

/** @internal Reads the elements of a built-in dtype other than the half floats. */
export function readerOf({ name }: DType, values: TypedArray): (index: number) => Numeric {
  if (name === "bool") return (index) => values[index] !== 0;
  if (!name.startsWith("complex")) return (index) => values[index];
  return (index) => new Complex(values[2 * index] as number, values[2 * index + 1] as number);
}

/** @internal The memory of a contiguous cpu tensor. It is valid only until the next call. */
export function heapBytes(name: string, tensor: Tensor): Uint8Array<ArrayBuffer> {
  enter(name);
  if (tensor.dtype.name === "string") {
    throw new TypeError(`${name}: a string tensor has no raw elements; use tl.tensor and toArray`);
  }
  const handle = handleOf(tensor);
  const storage = storageAddress(resident(name, handle));
  const start = storage + layoutOf(handle)[OFFSET] * tensor.dtype.itemsize;
  return new Uint8Array(core.HEAPU8.buffer, start, tensor.nbytes);
}

/** @internal As `heapBytes`, in the array type of the tensor's dtype. */
export function heapElements(name: string, tensor: Tensor): TypedArray {
  const { buffer, byteOffset, length } = heapBytes(name, tensor);
  const type = arrayTypeOf(tensor.dtype);
  return new type(buffer, byteOffset, length / type.BYTES_PER_ELEMENT);
}
