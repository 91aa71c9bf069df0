// Tensors from JavaScript data.

import { callInternal } from "./call.js";
import type { DeviceLike } from "./device.js";
import { type DType, type DTypeLike, type DTypeName, dtypeNamed } from "./dtype.js";
import { heapBytes, type TypedArray } from "./elements.js";
import { checkOptions } from "./guard.js";
import { scope } from "./memory/scope.js";
import {
  flattenInto,
  flattenStrings,
  forEachRow,
  isTypedArray,
  Survey,
  shapeOf,
} from "./nested.js";
import { Complex, FloatLiteral, type Scalar, TypedScalar } from "./scalar.js";
import type { DTypeOfData, Requested } from "./static-dtypes.js";
import { fromWords, requireRoom } from "./strings/words.js";
import { isTensor, type Tensor } from "./tensor.js";

/** What `tensor` copies. */
export type TensorData = Scalar | TypedArray | Uint8ClampedArray | readonly TensorData[];

/** The options of `tensor`. */
export interface TensorOptions<Given extends DTypeLike = DTypeLike> {
  dtype?: Given | undefined;
  /** Another shape for the same elements. One size may be -1. */
  shape?: readonly number[];
  device?: DeviceLike;
}

const typedArrayDTypes: Record<string, DTypeName | undefined> = {
  Uint8Array: "uint8",
  Uint8ClampedArray: "uint8",
  Int8Array: "int8",
  Uint16Array: "uint16",
  Int16Array: "int16",
  Uint32Array: "uint32",
  Int32Array: "int32",
  BigUint64Array: "uint64",
  BigInt64Array: "int64",
  Float16Array: "float16",
  Float32Array: "float32",
  Float64Array: "float64",
};

/** @internal The dtype of a typed array, also of one from another realm or a subclass such as `Buffer`. */
export function dtypeOfArray(value: unknown): DType | undefined {
  const name = isTypedArray(value) && typedArrayDTypes[(value as Uint8Array)[Symbol.toStringTag]];
  return name ? dtypeNamed(name) : undefined;
}

/** @internal A new tensor that holds a copy of these bytes. */
export function copyIn<Name extends string>(
  name: string,
  view: ArrayBufferView,
  dtype: DType<Name>,
  shape: unknown,
): Tensor<Name> {
  const bytes =
    view.byteLength === 0 ? [] : new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  if (bytes.length % dtype.itemsize !== 0) {
    throw new RangeError(
      `${name}: ${bytes.length} bytes are not a whole number of ${dtype} elements`,
    );
  }
  const count = bytes.length / dtype.itemsize;
  const tensor = callInternal("allocate", name, [shape ?? count, dtype, count]) as Tensor<Name>;
  heapBytes(name, tensor).set(bytes);
  if (dtype.name === "bool") callInternal("normalizeBools", name, [tensor]);
  return tensor;
}

/** @internal Converts a tensor that nothing else holds, and frees it unless it is the result. */
function convertOwned(name: string, owned: Tensor, dtype?: DType, device?: DeviceLike): Tensor {
  if ((dtype === undefined || dtype === owned.dtype) && device === undefined) return owned;
  try {
    return callInternal("to", name, [owned, device, dtype]) as Tensor;
  } finally {
    owned.dispose();
  }
}

function defaultDType(survey: Survey): DType {
  if (survey.bigints && (survey.numbers || survey.complex)) {
    throw new TypeError("tensor: the data mixes bigints with numbers; give a dtype");
  }
  if (survey.bigints) return dtypeNamed("int64");
  if (survey.booleans && !survey.numbers && !survey.complex) return dtypeNamed("bool");
  const example = survey.complex ? new Complex(0, 0) : new FloatLiteral(0);
  return callInternal("scalarDType", "tensor", [example]) as DType;
}

/** The dtype that holds the elements exactly on their way to `dtype`. */
function stagingDType(survey: Survey, dtype: DType): "complex128" | "int64" | "uint64" | "float64" {
  if (survey.complex) return "complex128";
  if (!survey.bigints) return "float64";
  if (dtype.name === "int64") return "int64";
  if (dtype.name === "uint64") return "uint64";
  if (survey.fits64Bits(true)) return "int64";
  return survey.fits64Bits(false) ? "uint64" : "float64";
}

function fromNested(data: unknown, wanted: DType | undefined, options: TensorOptions): Tensor {
  const isScalar = !Array.isArray(data);
  const rows = isScalar ? [data] : data;
  const shape = shapeOf(rows);
  const resultShape = options.shape ?? (isScalar ? [] : shape);
  const first = shape.reduce((item: unknown) => (item as unknown[] | undefined)?.[0], rows);
  if (wanted === undefined ? typeof first === "string" : wanted.name === "string") {
    requireRoom(
      "tensor",
      shape.reduce((a, b) => a * b),
    );
    const strings = fromWords("tensor", flattenStrings(rows, shape), resultShape);
    return convertOwned("tensor", strings, undefined, options.device);
  }
  const survey = new Survey();
  const rowDTypes = new Set<DType | undefined>();
  forEachRow(rows, shape, (row, length) => {
    survey.add(row, length);
    rowDTypes.add(dtypeOfArray(row));
  });
  const [rowDType] = rowDTypes.size === 1 ? rowDTypes : [];
  const dtype = wanted ?? rowDType ?? defaultDType(survey);
  survey.requireFits(dtype);

  const staging = stagingDType(survey, dtype);
  const count = shape.reduce((a, b) => a * b, survey.complex ? 2 : 1);
  const values = staging.endsWith("int64") ? new BigInt64Array(count) : new Float64Array(count);
  flattenInto(values, rows, shape, survey.complex);
  const exact = copyIn("tensor", values, dtypeNamed(staging), resultShape);
  return convertOwned("tensor", exact, dtype, options.device);
}

function fromTypedArray(
  data: ArrayBufferView & ArrayLike<unknown>,
  own: DType,
  wanted: DType | undefined,
  options: TensorOptions,
): Tensor {
  if (wanted !== undefined && wanted !== own && wanted.is("integer")) {
    const survey = new Survey();
    survey.add(data, data.length);
    survey.requireFits(wanted);
  }
  return convertOwned("tensor", copyIn("tensor", data, own, options.shape), wanted, options.device);
}

function fromTensor(source: Tensor, dtype: DType | undefined, options: TensorOptions): Tensor {
  const copy = callInternal("to", "tensor", [source, options.device, dtype, false, true]) as Tensor;
  return options.shape === undefined ? copy : copy.reshape(options.shape);
}

/**
 * Copies nested arrays, a scalar, a typed array or a tensor. Numbers give the default float dtype,
 * bigints int64, booleans bool and strings string; everything else keeps its own.
 *
 * @example
 * tl.tensor([[1, 2], [3, 4]], { dtype: tl.int32 });
 */
export function tensor<Data extends TensorData | Tensor, Given extends DTypeLike = never>(
  data: Data,
  options?: TensorOptions<Given>,
): Tensor<Requested<DTypeOfData<Data>, Given>>;
export function tensor(data: TensorData | Tensor, options: TensorOptions = {}): Tensor {
  checkOptions("tensor", options, ["dtype", "shape", "device"]);
  const dtype =
    options.dtype == null ? undefined : (callInternal("dtype", "tensor", [options.dtype]) as DType);
  if (isTensor(data)) return scope(() => fromTensor(data, dtype, options));
  if (data instanceof TypedScalar && dtype === undefined) {
    const scalar = () => callInternal("scalarTensor", "tensor", [data]) as Tensor;
    return scope(() => fromTensor(scalar(), undefined, options));
  }
  const own = dtypeOfArray(data);
  if (own !== undefined && isTypedArray(data)) return fromTypedArray(data, own, dtype, options);
  return fromNested(data, dtype, options);
}
