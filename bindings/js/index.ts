// The public API.
/// <reference lib="esnext.disposable" preserve="true" />
import "./read.js";
import "./format.js";
import * as api from "./index.js";
import { named } from "./op.js";
import { seedUnpredictably } from "./random.js";
import { enableThreads } from "./threads/index.js";

export { fromBytes } from "./bytes.js";
export { compile } from "./compile.js";
export { type ParsedTo, parseTo, type ToArguments, type ToOptions, to } from "./conversion.js";
export { type TensorData, type TensorOptions, tensor } from "./creation.js";
export type { TypedArray } from "./elements.js";
export * from "./files/index.js";
export * from "./generated/dtypes.js";
export * from "./generated/exports.js";
export { hash, tuple } from "./hash.js";
export { fromImageData, type Pixels } from "./image.js";
export { broadcastShapes, get, type Index, type IndexArray, set } from "./indexing.js";
export { keep, type MemoryUsage, memory, scope } from "./memory/scope.js";
export { channelsLast, channelsLast3d, contiguousFormat, preserveFormat } from "./memory-format.js";
export { type ModeHandler, NotImplemented, type Op, withMode } from "./modes.js";
/** Modules and layers, for inference. */
export * as nn from "./nn/index.js";
export {
  getSwapModuleParamsOnConversion,
  hasCompatibleShallowCopyType,
  setSwapModuleParamsOnConversion,
} from "./nn/parameter.js";
export { fromOrt, type OrtTensor, type OrtTensorLike, toOrt } from "./ort.js";
export { Generator, manualSeed } from "./random.js";
export type { NestedArray } from "./read.js";
export { type DTypeDefinition, registerDType } from "./registry.js";
export {
  Complex,
  canonicalize,
  setX64,
  TypedComplex,
  TypedFloat,
  TypedInt,
  withX64,
} from "./scalar.js";
export { deserialize, type Serialized, serialize } from "./serialize.js";
/** The types that work out result dtypes. Generic code needs them only to have a name for its own. */
export type * as dtypeRules from "./static-dtypes.js";
export type { DTypeOf, ElementOf, StoredArrayOf, TypedArrayOf } from "./static-dtypes.js";
export { Tensor } from "./tensor.js";
export { getNumThreads, setNumThreads } from "./threads/index.js";
export {
  type Graph,
  type GraphNode,
  infer,
  type Size,
  type Spec,
  type Specs,
  spec,
  trace,
} from "./trace.js";
export type * from "./types.js";

// The bundle is minified, but users see these names in consoles and stack traces.
for (const [name, value] of [api, api.nn].flatMap(Object.entries)) {
  if (typeof value === "function") named(name, value);
}

seedUnpredictably();
enableThreads();
